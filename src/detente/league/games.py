"""The game that a fixture calls for (B1)."""

from detente.league.model import Fixture
from detente.variants.two_player import PLAYERS

VARIANT = "intimate"
RULEBOOK = {"rulebook": "2000"}


def seats(fixture: Fixture) -> dict[str, str]:
    return dict(zip(PLAYERS, fixture.players, strict=True))


def options(fixture: Fixture) -> dict[str, object]:
    return {**RULEBOOK, "home_powers": {seat: fixture.played[player] for seat, player in seats(fixture).items()}}
