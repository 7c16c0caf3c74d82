"""Points, play-offs and the order of the table (A16, E)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple

from detente.league.draw import round_robin
from detente.league.model import ROUNDS, Division, Fixture, Round, Season

#: "forfeited" covers a drop-out's games too. It scores 0 whatever a loss is worth.
Mark = Literal["won", "drawn", "lost", "forfeited"]
ATTEMPTS = 2


@dataclass(frozen=True)
class Row:
    rank: int
    player: str
    played: int
    won: int
    drawn: int
    lost: int
    points: int
    dropped: bool
    #: What set the player apart from others with as many points.
    tiebreak: str


class Playoff(NamedTuple):
    contenders: tuple[str, ...]
    attempt: int
    #: Those opened so far, and the pairings of those to come.
    rounds: list[Round]
    to_come: list[list[tuple[str, str]]]


def mark(division: Division, fixture: Fixture, player: str) -> Mark | None:
    result = fixture.result
    if result and result.how == "void":
        return None
    if division.is_walkover(fixture):
        return "forfeited" if player in division.dropped else "drawn"
    if result is None:
        return None
    if result.winner == player:
        return "won"
    return "forfeited" if result.how == "forfeit" else "lost" if result.winner else "drawn"


def worth(season: Season, earned: Mark | None) -> int:
    return {"won": season.settings.win, "drawn": season.settings.draw, "lost": season.settings.loss}.get(
        earned or "", 0
    )


def _points(season: Season, division: Division, fixtures: Iterable[Fixture], players: Sequence[str]) -> dict[str, int]:
    """From the games among these players."""
    points = dict.fromkeys(players, 0)
    for fixture in fixtures:
        if all(player in points for player in fixture.players):
            for player in fixture.players:
                points[player] += worth(season, mark(division, fixture, player))
    return points


def _games(rounds: Iterable[Round]) -> list[Fixture]:
    return [fixture for each in rounds for fixture in each.fixtures]


def is_complete(division: Division, rounds: Iterable[Round]) -> bool:
    return all(
        each.due and all(division.is_over(one) and division.is_settled(one) for one in each.fixtures) for each in rounds
    )


def playoffs(season: Season, division: Division) -> list[Playoff]:
    """Those that the results call for. One played for a tie that a later ruling undid is not among them."""
    rounds = division.rounds[:ROUNDS]
    level, found = division.players, list[Playoff]()
    while len(found) < ATTEMPTS and is_complete(division, rounds) and not (found and found[-1].to_come):
        points = _points(season, division, _games(rounds), level)
        best = max((points[player] for player in level if player not in division.dropped), default=0)
        level = [player for player in level if points[player] == best and player not in division.dropped]
        if len(level) < 2:
            break
        key = (tuple(level), len(found) + 1)
        rounds = [each for each in division.rounds if (each.contenders, each.attempt) == key]
        found.append(Playoff(*key, rounds, round_robin(level)[len(rounds) :]))
    return found


def is_decided(season: Season, division: Division) -> bool:
    return is_complete(division, division.rounds[:ROUNDS]) and all(
        not playoff.to_come and is_complete(division, playoff.rounds) for playoff in playoffs(season, division)
    )


def standings(season: Season, division: Division) -> list[Row]:
    """Until the division is decided no lot is drawn, and players who are level share a rank."""
    games = _games(division.rounds[:ROUNDS])
    marks = {
        player: [mark(division, game, player) for game in games if player in game.players]
        for player in division.players
    }
    points = _points(season, division, games, division.players)
    decided, extra = is_decided(season, division), playoffs(season, division)

    def by_lot(level: Sequence[str]) -> dict[str, int]:
        order = season.shuffled(f"division {division.number}: places", division.players)
        return {player: -order.index(player) for player in level}

    tests: list[tuple[str, Callable[[Sequence[str]], Mapping[str, int]]]] = [
        ("", lambda level: {player: -1 if player in division.dropped else points[player] for player in level}),
        *(("play-off", partial(_points, season, division, _games(playoff.rounds))) for playoff in extra),
        ("points among the tied", partial(_points, season, division, games)),
        ("wins", lambda level: {player: marks[player].count("won") for player in level}),
        *([("lot", by_lot)] if decided else []),
    ]
    # A tie for first waits for its play-off.
    waiting = extra[-1].contenders if extra and not decided else ()
    groups, reasons = [division.players], dict[str, str]()
    for reason, test in tests:
        parted = []
        for level in groups:
            held = reason not in ("", "play-off") and level[0] in waiting
            parts = [level] if held or len(level) == 1 else _split(level, test(level))
            if len(parts) > 1:
                reasons |= dict.fromkeys(level, reason)
            parted += parts
        groups = parted
    rows: list[Row] = []
    for level in groups:
        rank = len(rows) + 1
        for player in level:
            won, drawn = marks[player].count("won"), marks[player].count("drawn")
            played = sum(each is not None for each in marks[player])
            tally = (played, won, drawn, played - won - drawn, points[player])
            rows.append(Row(rank, player, *tally, player in division.dropped, reasons.get(player, "")))
    return rows


def _split(level: Sequence[str], scores: Mapping[str, int]) -> list[list[str]]:
    best_first = sorted(level, key=lambda player: -scores[player])
    return [list(equals) for _, equals in groupby(best_first, key=scores.__getitem__)]
