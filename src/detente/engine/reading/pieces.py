"""Cutting a sentence into the orders it holds, and saying what is wrong with a piece that is none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from detente.engine.errors import Refusal
from detente.engine.orders.base import Order
from detente.engine.reading.forms import Form
from detente.engine.reading.sentence import Match, Sentence
from detente.engine.view import View
from detente.engine.wording import quoted, series

Forms = Sequence[tuple[type[Order], Form]]

_WANTED = {
    "unit": "a unit",
    "place": "a province",
    "leg": "a province",
    "power": "a power",
    "rank": "a power",
    "seat": "a power",
    "number": "a number",
    "retreat": "a province or D",
    "builds": "a unit or WAIVE",
    "disbands": "a unit",
}


class Way(NamedTuple):
    kind: type[Order]
    form: Form
    match: Match


class Piece(NamedTuple):
    """Some of a sentence's words, and each way to read them as an order: none if they are not one."""

    start: int
    end: int
    ways: Sequence[Way]


class Cutter:
    def __init__(self, sentence: Sentence, forms: Forms) -> None:
        self.sentence = sentence
        self.forms = [(kind, form) for kind, form in forms if sentence.may_match(form)]
        self._ways: dict[tuple[int, str], dict[int, list[Way]]] = {}

    def whole(self, start: int = 0) -> list[Way]:
        return self.ways_from(start).get(len(self.sentence), [])

    def ways_from(self, start: int, verb: str = "") -> dict[int, list[Way]]:
        """End to the ways of reading up to it. A `verb` is carried over, as in "Build A Par, F Bre"."""
        if (start, verb) not in self._ways:
            by_end: dict[int, list[Way]] = {}
            for kind, form in self.forms:
                if not verb or (kind.shares_verb and verb in form.elements[0].phrases):
                    for match in self.sentence.match(form, start, skip=bool(verb)):
                        by_end.setdefault(match.end, []).append(Way(kind, form, match))
            self._ways[start, verb] = {**self.ways_from(start), **by_end} if verb else by_end
        return self._ways[start, verb]

    def pieces(self, start: int = 0) -> list[Piece]:
        """The best cut, or the whole as one unread piece if cutting would be a guess."""
        cut = self.best_cut(start)
        ways = [way for piece in cut for way in piece.ways]
        # Half a list would be worse than none, and what follows a list might be meant as more of it.
        lists = [any(way.form.is_list for way in piece.ways) for piece in cut]
        runs_on = (any(lists) and not all(piece.ways for piece in cut)) or lists != sorted(lists)
        if cut[1:] and (not ways or runs_on or any(way.kind.weighty for way in ways)):
            return [Piece(start, len(self.sentence), ())]
        return cut

    def best_cut(self, start: int) -> list[Piece]:
        """The one with the fewest words unread, then the fewest cuts without punctuation, then the fewest pieces."""
        length = len(self.sentence)
        # Position to the verb in force there, to the best cost and cut that reach it.
        best: dict[int, dict[str, tuple[tuple[int, int, int], list[Piece]]]] = {start: {"": ((0, 0, 0), [])}}
        for at in range(start, length):
            for verb, ((unread, bare, number), cut) in best.get(at, {}).items():
                onward = [Piece(at, end, ways) for end, ways in self.ways_from(at, verb).items()]
                if at == start or self._is_stop(at):
                    onward.append(Piece(at, next(end for end in range(at + 1, length + 1) if self._is_stop(end)), ()))
                else:
                    onward = [piece for piece in onward if self._may_follow(cut[-1], piece, verb)]
                for piece in onward:
                    skipped = (not piece.ways) * (piece.end - at)
                    cost = (unread + skipped, bare + (not self._is_stop(piece.end)), number + 1)
                    reached = best.setdefault(piece.end, {})
                    carried = self._verb(piece, verb)
                    if carried not in reached or cost < reached[carried][0]:
                        reached[carried] = cost, [*cut, piece]
        return min(best[length].values(), key=lambda pair: pair[0])[1]

    def _is_stop(self, at: int) -> bool:
        return at == len(self.sentence) or self.sentence.words[at].after in (",", ".")

    def _may_follow(self, last: Piece, piece: Piece, verb: str) -> bool:
        """With no punctuation before it, an order needs a verb, or to be one of a row: "Waive A Mos" builds nothing."""
        way = piece.ways[0]
        in_a_row = (
            way.kind is last.ways[0].kind and self.sentence.texts[piece.start] in self.sentence.vocabulary.keywords
        )
        return _takes_verb(way, verb) or in_a_row or not all(one.form.is_bare for one in piece.ways)

    def _verb(self, piece: Piece, verb: str) -> str:
        first = self.sentence.texts[piece.start]
        return first if any(_takes_verb(way, first) for way in piece.ways) else verb


def _takes_verb(way: Way, verb: str) -> bool:
    return way.kind.shares_verb and verb in way.form.elements[0].phrases


def out_of_phase(text: str, view: View) -> Refusal | None:
    """The refusal for words that would be orders in another phase."""
    sentence = Sentence(text, view.rules)
    others = [(kind, form) for kind, form in sentence.vocabulary.forms if kind.closed(view) and not form.is_bare]
    cut = Cutter(sentence, others).pieces()
    return Refusal(cut[0].ways[0].kind.closed(view) or "") if cut and all(piece.ways for piece in cut) else None


def diagnose(text: str, view: View, open_forms: Forms) -> Refusal:
    """Why some words are no order that the seat can send now."""
    if refusal := out_of_phase(text, view):
        return refusal
    sentence = Sentence(text, view.rules)
    if sentence.texts and all(piece.ways for piece in Cutter(sentence, open_forms).best_cut(0)):
        return Refusal("It is not plain where one order ends. Give a list or a vote its own line, or a semicolon.")
    sentence = Sentence(text, view.rules)
    for _, form in open_forms:
        sentence.match(form, 0)
    at, example = sentence.furthest, view.rules.step(view.state.phase).example
    wanted = series(dict.fromkeys(_WANTED[part] for part in _WANTED if part in sentence.wanted), "or")
    if at == 0:
        return Refusal(f"This is not an order. One for this phase looks like {example}.")
    if at == len(sentence):
        return Refusal(f"The order is incomplete: it needs {'to say what to do' if '' in sentence.wanted else wanted}.")
    word = quoted(sentence.text[sentence.words[at].start : sentence.words[at].end])
    a_power = len(sentence.texts[at]) > 3 and sentence.part("power", at)
    if sentence.is_known(at) and not (a_power and "place" in sentence.wanted):
        return Refusal(f"{word} is out of place here. An order for this phase looks like {example}.")
    if sentence.wanted & {"unit", "place", "leg", "retreat", "builds", "disbands"}:
        return Refusal(f"{word} is not the name of a province.")
    if sentence.wanted & {"power", "rank", "seat"}:
        return Refusal(f"{word} is not the name of a power.")
    return Refusal(f"{word} is not understood. An order for this phase looks like {example}.")
