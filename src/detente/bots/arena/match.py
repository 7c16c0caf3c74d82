"""A match, and the playing of one of its games."""

import hashlib
import json
import traceback
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import combinations, cycle
from random import Random
from typing import Any, NamedTuple

from detente import game as games
from detente.base.errors import PlayError
from detente.base.wording import one_line
from detente.bots.arena import entrants
from detente.bots.arena.outside_bot import OutsideBot
from detente.bots.base import Bot
from detente.bots.search import SearchBot
from detente.plugin import Map, SetupError, count

#: The years after which a game is decided on centres, unless the match sets `last_year`.
YEARS = 15


class Match(NamedTuple):
    """All that decides how a match's games are played. Game `n` is the same however many are asked for."""

    variant: str
    bots: Sequence[str]
    options: Mapping[str, Any]
    seconds: float = 0.2
    iterations: int | None = None
    seed: int = 0
    map: Map | None = None
    position: Mapping[str, Any] | str | bytes | None = None
    #: The bots that came as objects, by their names in `bots`.
    given: Mapping[str, entrants.Contender] | None = None

    def to_json(self) -> dict[str, Any]:
        """The standard map goes unsaid. A designer's has a digest, as a position has, to tell a changed one."""
        fields = {key: value for key, value in self._asdict().items() if key not in ("map", "position", "given")}
        if (map := self.map) and not (map.is_built_in and map.name == "standard"):
            fields["map"] = map.name if map.is_built_in else f"{map.name} ({_digest(map.source)})"
        if self.position is not None:
            game = self.game(self.options)
            fields["position"] = f"{game.phase} ({_digest(game.to_json()['position'])})"
        return fields

    def game(self, options: Mapping[str, Any], seed: int = 0, players: Mapping[str, str] | None = None) -> games.Game:
        return games.create(
            self.variant, map=self.map, options=options, seed=seed, position=self.position, players=players
        )

    def bot(self, name: str, seed: int | None = None) -> Bot:
        return entrants.create((self.given or {}).get(name, name), self.seconds, self.iterations, seed)

    def checked(self) -> "Match":
        """The match in canonical form, with its games' years capped. Raises `SetupError` if it cannot be played."""
        game = self.game(self.options)
        if not self.bots:
            raise SetupError("Name at least one bot, as in --bots search,greedy.")
        if len(self.bots) > len(game.seats):
            raise SetupError(f"{game.variant} has {count(len(game.seats), 'seat')}, too few for {len(self.bots)} bots.")
        for name in self.bots:
            if isinstance(bot := self.bot(name), OutsideBot | SearchBot):
                bot.require_playable(game.public_view().known.state)
        if game.result:
            raise SetupError("The game is already over in that position.")
        options = {name: game.options[name] for name in sorted(self.options)}
        options["last_year"] = options.get("last_year") or game.master_view().known.state.phase.year + YEARS - 1
        return self._replace(variant=game.variant, bots=list(self.bots), options=options)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


class Seat(NamedTuple):
    bot: str
    #: The home power; the seat's name where that changes from year to year.
    power: str
    #: Centres at the end, or what the variant counts in their place.
    score: int
    #: Whether it won or shares the draw.
    winner: bool
    refused: int
    #: The phases for which a DAIDE client did not send all its orders.
    missed: int = 0


class Played(NamedTuple):
    number: int
    seats: Mapping[str, Seat]
    #: The last phase, and why the game ended there.
    ended: str
    reason: str

    @property
    def victor(self) -> str | None:
        """The bot that won alone, or None after a draw."""
        winners = [seat.bot for seat in self.seats.values() if seat.winner]
        return winners[0] if len(winners) == 1 else None


def seating(match: Match, seats: Sequence[str], number: int) -> dict[str, str]:
    """The first bot takes each seat in turn, and the others fill the seats that follow it."""
    others = cycle(match.bots[1:] or match.bots)
    order = [match.bots[0], *(next(others) for _ in seats[1:])]
    return {seat: order[(place - number) % len(seats)] for place, seat in enumerate(seats)}


def begin(match: Match, number: int) -> games.Game:
    """The games of one turn of the seating share their seed and, in the two-player games, their home powers."""
    blank = match.game(match.options)
    options, round_ = dict(match.options), number // len(blank.seats)
    if blank.options.get("home_powers", True) is None and match.position is None:
        pairs = list(combinations(blank.map.powers, 2))
        Random(match.seed).shuffle(pairs)
        lap, pair = divmod(round_, len(pairs))
        options["home_powers"] = dict(zip(blank.seats, pairs[pair][:: -1 if lap % 2 else 1], strict=True))
    seed = Random(f"{match.seed} {round_}").getrandbits(63)
    # A DAIDE client's command may be longer than a player's name.
    players = {seat: one_line(name)[:80] for seat, name in seating(match, blank.seats, number).items()}
    return match.game(options, seed, players)


def play(match: Match, number: int, keep: bool = False) -> tuple[Played, dict[str, Any] | None]:
    """Play game `number`, counted from 0. With `keep`, the content of its game file comes too."""
    game = begin(match, number)
    names = seating(match, game.seats, number)
    seed = Random(f"{match.seed} bots {number}").getrandbits(63)
    bots = {seat: match.bot(name, seed) for seat, name in names.items()}
    refused = dict.fromkeys(game.seats, 0)
    homes: dict[str, set[str | None]] = {seat: set() for seat in game.seats}
    outside = {seat: bot for seat, bot in bots.items() if isinstance(bot, OutsideBot)}
    with ExitStack() as stack:
        for seat in outside:
            stack.callback(lambda seat: outside[seat].close(game.views(seat)), seat)
        while not (result := game.result):
            phase = game.phase
            for seat in game.missing():
                try:
                    lines = bots[seat].decide(game.views(seat))
                    refused[seat] += len(game.submit(seat, lines, replace=True).refused)
                except Exception as error:  # Another package's code, which may fail in any way.
                    where = f"{seat} in {phase} of game {number + 1}"
                    # As text, since a traceback does not cross from a worker's process.
                    trace = "".join(traceback.format_exception(error)).rstrip()
                    raise PlayError(f"The bot {names[seat]} failed as {where}: {error!r}\n\n{trace}") from None
            state = game.resolve().known.state
            for seat in game.seats:
                homes[seat].add(state.home_power(seat))
    seats = {}
    for seat, name in names.items():
        power, *more = [power for power in homes[seat] if power] or [seat]
        score = state.rules.score(state, seat)
        seats[seat] = Seat(name, seat if more else power, score, seat in result.winners, refused[seat])
        if bot := outside.get(seat):
            seats[seat] = seats[seat]._replace(refused=refused[seat] + bot.refused, missed=bot.missed)
    return Played(number, seats, phase, result.reason), game.to_json() if keep else None
