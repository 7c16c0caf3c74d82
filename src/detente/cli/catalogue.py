"""`variants` and `rules`."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from detente import SetupError
from detente.cli.terminal import AsJson, complain, say, say_json
from detente.engine import catalogue
from detente.engine.options import Option
from detente.engine.rule import Variant
from detente.present.report import rows, wrap


def variants(as_json: AsJson = False) -> None:
    """List the variants, their options and what combines."""
    found = []
    for name in catalogue.names():
        try:
            found.append(catalogue.find(name))
        except SetupError as error:
            complain(str(error))
    described = [_describe(variant, found) for variant in found]
    if as_json:
        say_json(described)
        return
    for one in described:
        lines = [one["name"], "-" * len(one["name"]), *wrap(one["summary"])]
        lines += rows(
            (_setting(name, own["default"]), f"{own['help']} Takes {own['values']}.")
            for name, own in one["options"].items()
        )
        if one["name"] == catalogue.BASE:
            lines += wrap("Every variant has these options too.")
        else:
            lines += wrap(f"Combines with: {', '.join(one['combines_with']) or 'none'}", "", "  ")
            lines += [
                line
                for other, why in one["refused_with"].items()
                for line in wrap(f"Not with {other}: {why}.", "", "  ")
            ]
        say("\n".join(lines))
        say("")
    say("Combine them with +, as in --variant intimate+blind. `detente rules NAME` prints the rules.")


def _setting(name: str, default: object) -> str:
    return name if default is None else f"{name}={json.dumps(default).strip(chr(34))}"


def _describe(variant: Variant, everyone: list[Variant]) -> dict[str, Any]:
    others = [other for other in everyone if other is not variant and catalogue.BASE not in (other.name, variant.name)]
    conflicts = {other.name: catalogue.conflict(variant, other) for other in others}
    offered = catalogue.options(catalogue.parts(variant.name))
    own: list[Option] = [offered[name] for name in (*(option.name for option in variant.options()), *variant.defaults)]
    return {
        "name": variant.name,
        "summary": variant.summary,
        "options": {
            one.name: {"default": one.default, "values": one.values.description, "help": one.help} for one in own
        },
        "combines_with": [name for name, why in conflicts.items() if not why],
        "refused_with": {name: why for name, why in conflicts.items() if why},
    }


def rules(name: Annotated[str, typer.Argument(metavar="NAME", help="A variant, or several joined by +.")]) -> None:
    """Print a variant's rules, and which points are our rulings."""
    base, *others = catalogue.parts(name)
    catalogue.require_compatible(others)
    for variant in others or [base]:
        manual = variant.manual
        text = (
            manual.read_text("utf-8")
            if isinstance(manual, Path)
            else manual or f"# {variant.name}\n\n{variant.summary}"
        )
        text = re.sub(r"(?m)^!\[.*\n+", "", text)
        if sys.stdout.isatty():
            from rich.console import Console
            from rich.markdown import Markdown

            Console(width=min(100, Console().width)).print(Markdown(text, hyperlinks=False))
        else:
            say(text)
