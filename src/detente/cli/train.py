"""`train`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from detente import SetupError, create
from detente.base.progress import progress_bar
from detente.base.wording import count, how_to_install
from detente.bots.arena import runners
from detente.bots.arena.entrants import RESPONSE, WEIGHTS
from detente.bots.search import network
from detente.cli.terminal import INTERRUPTED, MapName, chosen_map, note, say


def train(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Keeps each generation's games and weights.")],
    variant: Annotated[str, typer.Option(help="intimate, duel or standard.")] = "intimate",
    map: MapName = None,
    generations: Annotated[int, typer.Option(min=1, metavar="N", help="Stop after this one.")] = 10,
    games: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="In each generation.")] = 300,
    iterations: Annotated[int, typer.Option(min=1, metavar="N", help="The search's budget for a decision.")] = 2,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Seeds the games and the fitting.")] = 0,
    start: Annotated[Path | None, typer.Option(metavar="FILE", help="Go on from these weights.")] = None,
    response: Annotated[
        bool, typer.Option("--response", help="Train a best response to search, in place of playing itself.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Games played at once.", show_default="all cores")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
) -> None:
    """Train a value network for the bot `search` by self-play.

    The same command resumes a run that was interrupted, and with more --generations extends it.
    """
    if not all(find_spec(module) for module in ("jax", "optax", "pettingzoo")):
        raise SetupError(f"Training needs JAX, Optax and the batch simulator's packages: {how_to_install('training')}.")
    from detente.bots.training import run

    board = create(map=chosen_map(map)).map
    first = network.load(start) if start else None
    training = run.Training(variant, board, games, iterations, seed, first, response).checked()
    if done := run.open_run(training, folder):
        note(f"{count(done, 'generation')} found in {folder}.")
    try:
        for generation in range(done + 1, generations + 1):
            words = f"Generation {generation} of {generations}"
            with progress_bar(games) as show:
                for played in run.play_generation(training, folder, generation, jobs or runners.cores(), scheduler):
                    show(played, words)
                show(games, f"{words}: fitting")
                made = run.fit_generation(training, folder, generation)
            note(
                f"{words}: {made.positions:,} positions. The last network foresaw {made.foreseen:.0%} of their values."
            )
    except KeyboardInterrupt:
        note("Interrupted. The same command resumes after the last whole generation.")
        raise typer.Exit(INTERRUPTED) from None
    weights = run.weights_file(folder, generations)
    say(f"To try it: detente arena --variant {variant} --bots {RESPONSE if response else WEIGHTS}{weights},search")
