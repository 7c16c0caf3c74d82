"""Finding the installed bots."""

from collections.abc import Mapping
from functools import cache
from importlib import metadata

from detente.bots.base import Bot
from detente.engine.errors import SetupError
from detente.engine.wording import choose_from, quoted

GROUP = "detente.bots"


@cache
def _entry_points() -> Mapping[str, metadata.EntryPoint]:
    return {entry.name: entry for entry in metadata.entry_points(group=GROUP)}


def names() -> list[str]:
    """The names of the installed bots."""
    return sorted(_entry_points())


def create(name: str, *, seconds: float = 1.0, iterations: int | None = None, seed: int | None = None) -> Bot:
    """A bot by name. With a `seed` and `iterations` its decisions are reproducible."""
    entry = _entry_points().get(name)
    if entry is None:
        raise SetupError(f"There is no bot {quoted(name)}. {choose_from(name, names())}")
    try:
        kind = entry.load()
    except Exception as error:  # Another package's code, which may fail in any way.
        raise SetupError(f"The bot {name} ({entry.value}) failed to load: {error}") from error
    if not (isinstance(kind, type) and issubclass(kind, Bot)):
        raise SetupError(f"The entry point {name} ({entry.value}) is not a subclass of Bot.")
    return kind(seconds=seconds, iterations=iterations, seed=seed)
