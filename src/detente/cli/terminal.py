"""What the commands share: their common arguments, and printing."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from detente import InputError, Map, SetupError
from detente.base import storage
from detente.base.decoding import decode
from detente.base.wording import quoted, without_controls
from detente.board.files import open_map

GameFile = Annotated[Path, typer.Argument(metavar="GAME", help="The game file.", show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON for a script.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Set an option; `detente variants` lists them.")
]
Seat = Annotated[str | None, typer.Option("--seat", metavar="SEAT", help="Only what this seat knows.")]
MapName = Annotated[
    str | None, typer.Option("--map", metavar="NAME|FILE", help="One of `detente maps`, or a .json or .map file.")
]
Position = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Start from this position: JSON, or text as zines print it.")
]

#: The exit status after Ctrl-C, as in a shell.
INTERRUPTED = 130
MAX_POSITION = 1024 * 1024
#: "[Spring 1903]" is a heading.
_JSON = re.compile(r"\{|\[(?![A-Za-z])")

_STYLES = (
    (r"(?m)^\S.*\n[=-]+$|^(?:Next: |Game over|Receipt for ).*$", "bold"),
    (r"(?m)^  REFUSED.*$", "bold red"),
    (r"(?m)^  warning.*$", "yellow"),
    (r"(?m)^  ok\b", "green"),
)


def say(text: str) -> None:
    """Print text as it is, with a little colour at a terminal."""
    text = without_controls(text.rstrip("\n"), " ")
    if not sys.stdout.isatty():
        print(text)
        return
    from rich.console import Console
    from rich.text import Text

    styled = Text(text)
    for pattern, style in _STYLES:
        styled.highlight_regex(pattern, style)
    Console().print(styled, soft_wrap=True)


def say_json(value: Any) -> None:
    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None), flush=True)


def note(text: str) -> None:
    """A word to the person at the keyboard, kept out of the output that they may be piping into a mail."""
    print(without_controls(text, " "), file=sys.stderr)


def note_list(heading: str, items: Sequence[str]) -> None:
    if items:
        note("\n  ".join([heading, *items]))


def complain(text: str) -> None:
    note(f"Error: {text}")


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        note(f"Warning: {warning}")


def chosen_map(wanted: str | None) -> Map:
    """The map of a --map option, with its warnings told."""
    found = open_map(wanted)
    warn(found.warnings)
    return found


def pairs(items: Iterable[str] | None, flag: str) -> dict[str, Any]:
    """KEY=VALUE arguments. A value in braces or brackets is JSON."""
    found: dict[str, Any] = {}
    for item in items or ():
        key, equals, value = item.partition("=")
        if not equals or not key.strip():
            raise SetupError(f"{flag} takes a name, an equals sign and a value, not {quoted(item)}.")
        try:
            found[key.strip()] = json.loads(value) if value.lstrip().startswith(("{", "[")) else value.strip()
        except (ValueError, RecursionError):
            raise SetupError(f"The value of {key} starts like JSON, but is not: {quoted(value)}.") from None
    return found


@contextmanager
def opened(source: str) -> Iterator[BinaryIO]:
    """A file, or standard input for a dash."""
    if source == "-":
        yield sys.stdin.buffer
        return
    try:
        file = Path(source).open("rb")  # noqa: SIM115 (only a failure to open is the user's to mend)
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from None
    with file:
        yield file


def read_position(path: Path) -> Any:
    with opened(str(path)) as stream:
        data = stream.read(MAX_POSITION + 1)
    is_json = len(data) > MAX_POSITION or not data.strip() or _JSON.match(decode(data).lstrip())
    return storage.read_json(path, MAX_POSITION) if is_json else data
