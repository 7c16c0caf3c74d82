"""Why the server refuses a request. Any other `DetenteError` means that the request itself is faulty."""

from detente.engine.errors import DetenteError


class NotSignedIn(DetenteError):
    """The request needs a player, and names none."""


class Forbidden(DetenteError):
    """The player may not do this."""


class NotFound(DetenteError):
    """There is no such thing, or none that the asker may know of."""


class Conflict(DetenteError):
    """The request does not fit how things now stand, as with orders for a phase that is over."""


class StorageError(DetenteError):
    """The database cannot be opened, or is too busy."""
