"""`sandbox`."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from detente import InputError
from detente.cli.terminal import AsJson, complain, opened, say

if TYPE_CHECKING:
    from detente.sandbox import Playthrough


def sandbox(
    source: Annotated[
        str, typer.Argument(metavar="[FILE|-]", help="Scenarios, one a line; see docs/scenarios.md.")
    ] = "-",
    as_json: AsJson = False,
) -> None:
    """Play "what if" scenarios, each a position and some turns of orders, and print their reports.

    The exit status is 1 if a scenario could not be played through.
    """
    from detente.sandbox import play, read_scenarios

    errors = []
    with opened(source) as stream:
        for scenario in read_scenarios(stream):
            played = play(scenario)
            errors.append(played.error)
            if as_json:
                print(json.dumps(played.to_json()), flush=True)
            else:
                _print(played)
    if not errors:
        raise InputError("No scenario was given.")
    raise typer.Exit(int(any(errors)))


def _print(played: "Playthrough") -> None:
    if played.id is not None:
        say(f"### {played.id}")
        say("")
    for turn in played.turns:
        receipts = [str(receipt) for receipt in turn.receipts if receipt.refused or receipt.warnings]
        for text in (*receipts, turn.master.report, *(view.report for view in turn.views.values())):
            say(text)
            say("")
    if played.error:
        complain(played.error)
    elif not played.turns and played.opening:
        say(played.opening.report)
