"""A bot against `search` of an earlier commit, at equal time.

    python -m benchmarks.bots BASELINE [--variant V] [--bot B] [--games N] [--seconds S] [--seed N] [--results FILE]

BASELINE is a checkout in which scripts/install has run. Its bot plays in a process of its own, with its own judge, and
the two judges must agree. Seats and home powers are dealt, and results are kept, as in the arena.
"""

import argparse
import json
import subprocess
import time
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path
from typing import Any

from detente.bots.arena import ledger, runners, summary
from detente.bots.arena.match import Match, Played, Seat, begin, seating

RELEASED = "released"


@cache
def _process(baseline: Path) -> subprocess.Popen[str]:
    command = [baseline / ".venv/bin/python", "-I", Path(__file__).with_name("released_bot.py")]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _ask(baseline: Path, **request: object) -> Any:
    process = _process(baseline)
    print(json.dumps(request), file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


def play(baseline: Path, match: Match, number: int) -> Played:
    game, ask = begin(match, number), partial(_ask, baseline)
    names, seed = seating(match, game.seats, number), int(game.to_json()["seed"])
    options = {name: game.options[name] for name in ("last_year", "home_powers") if name in game.options}
    ask(variant=match.variant, options=options, seed=seed)
    bot, budget = match.bot(match.bots[0], seed), {"seconds": match.seconds, "seed": seed}
    while not (result := game.result):
        phase, orders = game.phase, {}
        for seat in game.missing():
            lines = ask(seat=seat, budget=budget) if names[seat] == RELEASED else bot.decide(game.views(seat))
            assert not game.submit(seat, lines).refused, lines
            orders[seat] = lines
        view = game.resolve()
        assert view.units == ask(orders=orders), f"The judges disagree on {phase} of game {number}."
    state, seats = view.known.state, {}
    for seat, name in names.items():
        seats[seat] = Seat(name, state.home_power(seat), state.rules.score(state, seat), seat in result.winners, 0)
    return Played(number, seats, phase, result.reason)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--variant", default="intimate")
    parser.add_argument("--bot", default="search", help="as in the arena")
    parser.add_argument("--games", type=int, default=420)
    parser.add_argument("--seconds", type=float, default=0.2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--results", type=Path, help="keeps the games, so that a match can be resumed or extended")
    parser.add_argument("--jobs", type=int, default=runners.cores())
    args, started = parser.parse_args(), time.monotonic()
    options = {"last_year": 1910 if args.variant == "standard" else 1915}
    match = Match(args.variant, [args.bot, RELEASED], options, args.seconds, None, args.seed)
    with ledger.opened(args.results, match) if args.results else nullcontext() as kept:
        games = dict(kept.games) if kept else {}
        due = [number for number in range(args.games) if number not in games]
        for game in runners.spread(partial(play, args.baseline.resolve(), match), due, args.jobs, None):
            games[game.number] = game
            if kept:
                kept.add(game)
    print(summary.as_text(summary.summarise(match, [games[number] for number in range(args.games)])))
    print(f"\n{time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
