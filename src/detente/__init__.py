"""A judge for Diplomacy and its variants. What this module exports is the public API: see docs/library.md."""

from detente.engine.errors import DetenteError, GameFileError, InputError, PlayError, SetupError
from detente.engine.state import Result
from detente.engine.verification import Verification
from detente.engine.version import VERSION
from detente.game import Game, create, edit, load
from detente.present.receipt import Receipt
from detente.view import Outcome, View

__version__ = VERSION

__all__ = [
    "DetenteError",
    "Game",
    "GameFileError",
    "InputError",
    "Outcome",
    "PlayError",
    "Receipt",
    "Result",
    "SetupError",
    "Verification",
    "View",
    "create",
    "edit",
    "load",
]
