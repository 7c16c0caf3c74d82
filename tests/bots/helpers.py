"""Short ways to ask a bot, and to let bots play."""

from pathlib import Path

from detente import bots
from detente.bots.search import network
from tests.helpers import FRANCE_GERMANY, at

PACKAGED = sorted(Path(network.__file__).with_name("weights").glob("*.weights"))
NAMES = ["random", "greedy", "search"]


def decide(game, seat, name="search", seed=1, iterations=6):
    return bots.create(name, seed=seed, iterations=iterations).decide(game.views(seat))


def submit(game, seat, name="search", seed=1, iterations=6):
    """Send a bot's orders, all of which must stand as they are."""
    lines = decide(game, seat, name, seed, iterations)
    receipt = game.submit(seat, lines, replace=True)
    assert receipt.ok, (name, game.phase, str(receipt))
    assert sorted(receipt.orders) == sorted(lines)
    return lines


def play_out(game, names, seed=1, until=None):
    """The bots take the seats in turn, and must leave nothing undecided. Returns every submission."""
    sent = []
    while not game.result and game.phase != until:
        for number, seat in enumerate(game.seats):
            sent.append(submit(game, seat, names[number % len(names)], seed, iterations=1))
        assert not game.missing(), game.phase
        game.resolve()
    return sent


def france_germany(variant, phase, units, centers=None, **position):
    centers = centers or {"FRANCE": "BRE, MAR, PAR", "GERMANY": "BER, KIE, MUN"}
    return at(phase, units, variant, FRANCE_GERMANY, centers=centers, **position)


def bids(lines):
    return {words[1]: int(words[2]) for words in map(str.split, lines) if words[0] == "BID"}
