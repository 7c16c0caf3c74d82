"""A rule's options, and the checks for values that come as JSON or from a command line."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import field
from typing import Any, NamedTuple, TypeVar

from detente.engine.errors import SetupError
from detente.engine.wording import choose_from, quoted, series

T = TypeVar("T")


class Values(NamedTuple):
    """What an option accepts. `read` returns the value as plain JSON, or None for one it does not accept."""

    description: str
    read: Callable[[object], Any]


class Option(NamedTuple):
    name: str
    default: Any
    values: Values
    help: str

    def read(self, value: object) -> Any:
        if value is None and self.default is None:
            return None
        accepted = self.values.read(value)
        if accepted is None:
            raise SetupError(f"Option {self.name} must be {self.values.description}, not {quoted(value)}.")
        return accepted


def option(default: T, values: Values, help: str) -> T:
    """Declare a field of a rule as an option of the game."""
    return field(default=default, metadata={"values": values, "help": help})


def one_of(*choices: str) -> Values:
    return Values(series(choices, "or"), lambda value: text if (text := str(value).lower()) in choices else None)


def whole(least: int, most: int) -> Values:
    def read(value: object) -> int | None:
        text = str(value).strip()
        if text.isascii() and text.isdigit() and len(text) < 10 and least <= int(text) <= most:
            return int(text)
        return None

    return Values(f"a whole number from {least} to {most}", read)


_FLAGS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
FLAG = Values("true or false", lambda value: _FLAGS.get(str(value).lower()))


def known(value: object, names: Collection[str], what: str) -> str:
    """A name from a position, in capitals."""
    name = value.strip().upper() if isinstance(value, str) else ""
    if name not in names:
        hint = f" {choose_from(value, names)}" if len(names) < 20 else ""
        raise SetupError(f"{quoted(value)} is not {what}.{hint}")
    return name


def listing(value: object, what: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise SetupError(f"{what} must be a list, not {quoted(value)}.")
    return list(value)


def table(value: object, keys: Collection[str], what: str, key: str) -> dict[str, Any]:
    """A mapping from a position whose keys are all among `keys`."""
    if not isinstance(value, Mapping):
        raise SetupError(f"{what} must map each {key} to its value, not be {quoted(value)}.")
    return {known(name, keys, f"a {key} (in {what})"): entry for name, entry in value.items()}


def natural(value: object, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < 0:
        raise SetupError(f"{what} must be a whole number, not {quoted(value)}.")
    return value
