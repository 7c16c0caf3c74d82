"""Worlds that fit what a seat has seen."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from random import Random

from detente.engine.state import FIRST_YEAR, State
from detente.engine.units import Unit
from detente.variants.blind.fog import RANKING
from detente.variants.standard import opening
from detente.view import View

#: The views that are worth recalling. Older ones say little, and a decision should cost no more in a long game.
RECALL = 10
#: Tries at making the unseen centres' owners agree with the ranking.
REPAIRS = 300


class Memory:
    def __init__(self, views: Sequence[View]) -> None:
        self.view = view = views[-1]._scene.view
        #: Province to how many views ago it was last seen, and to the position then.
        self.last_seen: dict[str, tuple[int, State]] = {}
        if view.visible is not None:
            for age, past in enumerate(reversed(views[-RECALL:])):
                seen = past._scene.view
                for province in seen.visible or ():
                    self.last_seen.setdefault(province, (age, seen.state))

    def imagine(self, dice: Random) -> State:
        """The seat's position with the fog filled in. What it sees stays; the rest fits its memory and the ranking."""
        state, visible = self.view.state, self.view.visible
        if visible is None:
            return state
        state = state._replace(owners=self._owners(visible, dice))
        for power in state.rules.powers:
            if power not in state.control[self.view.seat]:
                state = state._replace(units=state.units.plus(*self._hidden_units(state, power, visible, dice)))
        return state

    def _owners(self, visible: frozenset[str], dice: Random) -> dict[str, str]:
        state, board = self.view.state, self.view.board
        others = [power for power in state.rules.powers if power not in state.control[self.view.seat]]
        unseen = sorted(board.centres - visible - set(state.owners))
        ranking, owners = state.get(RANKING), dict(state.owners)
        natives = {home: power for power, homes in state.homes.items() for home in homes}
        for centre in unseen:
            owner = self.last_seen[centre][1].owners.get(centre) if centre in self.last_seen else None
            if (owner := owner or natives.get(centre)) in others:
                owners[centre] = owner
        ranked = [power for rank in ranking for power in rank if power in others]
        if not ranking or not unseen:
            return owners
        counts = Counter(owners.values())
        misfit = _misfit(counts, ranking)
        for attempt in range(REPAIRS):
            if not misfit and attempt > len(unseen):
                break
            centre = dice.choice(unseen)
            near = [owners.get(far) for step in board.touching[centre] for far in (step, *board.touching[step])]
            heirs = [power for power in near if power in ranked] if dice.random() < 0.9 else ranked
            old, new = owners.get(centre, ""), dice.choice(heirs) if heirs and dice.random() < 0.9 else ""
            trial = counts - Counter([old]) + Counter([new])
            after = _misfit(trial, ranking)
            # Neutrals are soon taken, so a gift of one is kept even if it mends nothing.
            if after < misfit or (after == misfit and (not old or (misfit and dice.random() < 0.3))):
                owners[centre], counts, misfit = new, trial, after
        return {centre: owner for centre, owner in owners.items() if owner}

    def _hidden_units(self, state: State, power: str, visible: frozenset[str], dice: Random) -> Iterator[Unit]:
        """As many as the power's centres would keep, each within a move of where one was seen or of a centre."""
        board, taken = state.board, set(visible).union(state.units.by_province)
        recent = [
            unit
            for province, (age, then) in sorted(self.last_seen.items())
            if 0 < age <= 2
            for unit in then.units.at(province)
            if unit.power == power and unit.kind in ("A", "F")
        ]
        if state.phase.year == FIRST_YEAR:
            recent += opening(state).units.of(power)
        moved = state.phase.year > FIRST_YEAR or state.phase.season != state.rules.first_movement(FIRST_YEAR).season
        centres = state.centres(power)
        for centre in dice.sample(centres, len(centres)) * 3:
            berths = [berth for berth in board.provinces[centre].berths if berth in board.fleet]
            afloat = berths and dice.random() < (0.7 if power == "ENGLAND" else 0.4)
            recent.append(Unit(power, "F", dice.choice(berths)) if afloat else Unit(power, "A", centre))
        lacking = state.spare_centres(power)
        for unit in recent:
            places = [unit.place, *(state.moves(unit) if moved else ())]
            if lacking > 0 and (hidden := [place for place in places if place[:3] not in taken]):
                place = dice.choice(hidden)
                taken.add(place[:3])
                lacking -= 1
                yield unit.at(place)


def _misfit(counts: Mapping[str, int], ranking: Sequence[Sequence[str]]) -> int:
    """Roughly how many centres would have to change hands for the counts to give the ranking."""
    ranks = [[counts.get(power, 0) for power in rank] for rank in ranking]
    stray = sum(count for power, count in counts.items() if power) - sum(map(sum, ranks))
    unequal = sum(count - min(rank) for rank in ranks for count in rank)
    return 2 * stray + unequal + sum(max(0, max(low) + 1 - min(high)) for high, low in pairwise([*ranks, [0]]))
