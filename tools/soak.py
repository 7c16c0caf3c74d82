"""Plays many random games with invariants and exact replay: python -m tools.soak [GAMES [VARIANT...]]

By default, 200 of each variant and allowed pair.
"""

import sys
from importlib import import_module


def main(games: str = "200", *variants: str) -> None:
    helpers = import_module("tests.helpers")
    for variant in variants or (*helpers.EVERY_VARIANT, *helpers.allowed(2)):
        phases = early = 0
        for seed in range(1000, 1000 + int(games)):
            game = helpers.random_game(variant, seed, 1907 if variant == "nuclear" else 1904)
            helpers.check_replay(game)
            phases += len(game.history)
            early += "last year" not in game.result.reason
        print(f"{variant}: {games} games, {phases} phases, {early} ended by the variant's own victory", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
