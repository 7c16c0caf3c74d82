"""The legal movement orders of a view, as canonical text. Bots and researchers ask for these most, so it is lean."""

from detente.engine.units import Unit
from detente.engine.view import View


class Traffic:
    """Every move that the units of a position could make. Seats that see the same units share it."""

    def __init__(self, view: View) -> None:
        state, board, seas = view.state, view.board, view.convoy_seas
        fleet_letters = view.rules.fleet_letters
        #: Province to the text of each thing that could be supported there, with the unit that does it.
        self.into: dict[str, list[tuple[Unit, str]]] = {code: [] for code in board.provinces}
        #: Province to the same for convoyed moves, with the fleets that every route needs.
        self.by_sea: dict[str, list[tuple[str, frozenset[str]]]] = {}
        #: Sea to the text of each move that a fleet there could convoy.
        self.through: dict[str, list[str]] = {sea: [] for sea in seas}
        self.landings: dict[Unit, list[str]] = {}
        into = self.into
        for unit in dict.fromkeys((*state.units, *_unseen(view))):
            name, is_fleet = f"{unit.kind} {unit.place}", unit.kind in fleet_letters
            moves = board.fleet[unit.place] if is_fleet else board.army.get(unit.place, ())
            fights = view.rules.all_fight or state.fights(unit)
            if fights:
                into[unit.place[:3]].append((unit, name))
                for place in moves:
                    if len(place) > 3 and (bare := (unit, f"{name} - {place[:3]}")) not in into[place[:3]]:
                        into[place[:3]].append(bare)
                    into[place[:3]].append((unit, f"{name} - {place}"))
            if is_fleet or seas.isdisjoint(board.offshore[unit.place]):
                continue
            routes = board.convoy_routes(unit.place, seas)
            self.landings[unit] = landings = sorted(routes)
            for landing in landings:
                text, chains = f"{name} - {landing}", routes[landing]
                for sea in chains[0] if len(chains) == 1 else {sea for chain in chains for sea in chain}:
                    self.through[sea].append(text)
                if fights and landing not in moves:
                    self.by_sea.setdefault(landing, []).append((text, frozenset(chains[0]).intersection(*chains[1:])))

    @classmethod
    def of(cls, view: View) -> "Traffic":
        memo = vars(view.state.units)
        key = (view.board, view.visible)
        if memo.get("traffic", (None,))[0] != key:
            memo["traffic"] = key, cls(view)
        traffic: Traffic = memo["traffic"][1]
        return traffic


def _unseen(view: View) -> list[Unit]:
    """The ordinary units that could be standing where the seat cannot see."""
    if view.visible is None:
        return []
    board = view.board
    places = [("A", place) for place in board.army] + [("F", place) for place in board.fleet]
    return [Unit("", kind, place) for kind, place in places if place[:3] not in view.visible]


def _own(view: View) -> list[Unit]:
    return list(dict.fromkeys(view.state.units.of(*view.powers)))


def holds(view: View) -> list[str]:
    return [f"{unit.kind} {unit.place} H" for unit in _own(view)]


def moves(view: View) -> list[str]:
    landings = Traffic.of(view).landings
    orders = []
    for unit in _own(view):
        start = f"{unit.kind} {unit.place} - "
        orders += [start + place for place in view.state.moves(unit)]
        if unit in landings:
            orders += [f"{start}{place} VIA" for place in landings[unit]]
    return orders


def supports(view: View) -> list[str]:
    traffic, state = Traffic.of(view), view.state
    orders = []
    for unit in _own(view):
        if not state.fights(unit):
            continue
        start = f"{unit.kind} {unit.place} S "
        alone = view.rules.stack_limit == 1 or state.units.count(unit) == 1
        busy = unit.place if alone else None
        for province in dict.fromkeys([place[:3] for place in state.moves(unit)]):
            orders += [start + text for aided, text in traffic.into[province] if aided != unit or not alone]
            if province in traffic.by_sea:
                orders += [start + text for text, needed in traffic.by_sea[province] if busy not in needed]
    return orders


def convoys(view: View) -> list[str]:
    through = Traffic.of(view).through
    return [f"{unit.kind} {unit.place} C {text}" for unit in _own(view) for text in through.get(unit.place, ())]
