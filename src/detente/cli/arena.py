"""`arena`."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from detente.base.progress import progress_bar
from detente.base.wording import count
from detente.bots.arena import entrants, ledger, runners, summary
from detente.bots.arena import plot as picture
from detente.bots.arena.match import Match
from detente.bots.arena.run import MOST_GAMES, complete
from detente.cli.terminal import (
    INTERRUPTED,
    AsJson,
    MapName,
    Position,
    Settings,
    chosen_map,
    note,
    pairs,
    read_position,
    say,
    say_json,
)


def arena(
    variant: Annotated[str, typer.Option(help="A variant, or several joined by +.")] = "standard",
    map: MapName = None,
    bots: Annotated[
        str, typer.Option(metavar="A,B", help="The first takes each seat in turn, and the others fill the rest.")
    ] = "search,greedy",
    games: Annotated[int, typer.Option(min=1, max=MOST_GAMES, metavar="N", help="How many to play.")] = 20,
    seconds: Annotated[float, typer.Option(metavar="S", help="A bot's CPU time for one decision.")] = 0.2,
    iterations: Annotated[
        int | None, typer.Option(metavar="N", help="A budget in place of time, which makes the match reproducible.")
    ] = None,
    settings: Settings = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Seeds the games, the pairing of powers and the bots.")] = 0,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Games played at once.", show_default="all cores")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    results: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep each game's result here, and resume from it.")
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Keep each game's file here.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the results: .png, .svg or .pdf.")] = None,
    position: Position = None,
    as_json: AsJson = False,
) -> None:
    """Play bots against each other, to measure them or a variant's balance.

    A bot is an installed one's name or your own module:Class. Give it its own budget as in search@0.5s or search@20it.
    A DAIDE client is given by its command, as in 'daide=project20m {host}:{port}'.

    Games end after 15 years unless you set `last_year`. If a run is interrupted, the same command resumes it.
    """
    if ":" in bots:
        # As `python -m` would, so that a bot in this folder is found. Workers inherit it.
        sys.path.append(str(Path.cwd()))
    start = read_position(position) if position else None
    names, options = entrants.named(bots)[0], pairs(settings, "--set")
    match = Match(variant, names, options, seconds, iterations, seed, chosen_map(map), start).checked()
    if plot:
        picture.require_plottable(plot)
    path = results or ledger.default_path(match)
    with ledger.opened(path, match) as kept:
        if found := sum(number < games for number in kept.games):
            note(f"{count(found, 'game')} of {games} found in {path}.")
        try:
            with _progress(games) as show:
                totals = complete(
                    match, games, kept, show, jobs=jobs or runners.cores(), scheduler=scheduler, save=save
                )
        except KeyboardInterrupt:
            note(f"Interrupted with {count(len(kept.games), 'game')} kept in {path}. The same command resumes.")
            raise typer.Exit(INTERRUPTED) from None
    say_json(totals) if as_json else say(summary.as_text(totals))
    if plot:
        picture.draw(totals, plot)
    if not results:
        path.unlink(missing_ok=True)


def _progress(total: int) -> AbstractContextManager[Callable[[int, str], None]]:
    """A bar at a terminal, and elsewhere a line for each game. Both go to standard error."""
    if sys.stderr.isatty():
        return progress_bar(total)
    return nullcontext(lambda done, tally: note(f"{done}/{total}  {tally}"))
