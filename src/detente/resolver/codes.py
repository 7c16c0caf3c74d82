"""The integers that go into the resolver and come out of it."""

from enum import IntEnum

#: power, province, place, action, source, target, goal, force, guard
#:
#: `target` is the province moved to or supported, and `goal` the place there: a support for no coast in particular
#: has NOBODY. `source` is where a supported or convoyed move starts. `force` counts for the action and `guard` in
#: defence. Fields that an action does not use hold the unit's own province.
Prepared = tuple[int, int, int, int, int, int, int, int, int]

HOLD = 0
SUPPORT_HOLD = 1
SUPPORT_MOVE = 2
CONVOY = 3
MOVE = 4
MOVE_BY_CONVOY = 5

#: No unit, no coast, or the place of a dislodged unit.
NOBODY = -1


class Cause(IntEnum):
    """What decided an order."""

    UNOPPOSED = 0
    DEFENDER = 1
    HEAD_TO_HEAD = 2
    RIVAL = 3
    OWN_UNIT = 4
    TWIN = 5
    NO_CONVOY = 6
    DISRUPTED = 7
    PARADOX = 8
    CUT = 9
    UNMATCHED = 10
