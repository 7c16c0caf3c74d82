"""An order and its outcome in words."""

import re

from detente.board import STANDARD
from detente.engine.events import Outcome, Reason, Source, Why

_CODE = re.compile(r"\b([A-Z]{3})(/[A-Z]{2})?\b")
_WORDS = {"STP": "StP", "SPY": "Spy", "VIA": "via convoy", "MAO": "MAO", "NAO": "NAO"}

_PLAIN = {
    "H": "holds",
    "-": "moves",
    "S": "support given",
    "C": "convoys",
    "R": "retreats",
    "D": "disbanded",
    "B": "built",
    "WAIVE": "waived",
    "CONVERT": "converted",
}
_CONTESTS = {
    Why.DISLODGES: "moves, dislodging {other}",
    Why.PREVAILS: "moves, beating {other}",
    Why.BOUNCED: "bounced with {other}",
    Why.REPELLED: "held off by {other}",
    Why.HEAD_TO_HEAD: "stopped head to head by {other}",
    Why.OWN_UNIT: "blocked by its own {other}",
    Why.TWIN: "bounced with its twin",
    Why.AGAINST_OWN: "support given, but never against its own {other}",
    Why.NO_CONVOY: "fails for want of a whole convoy",
    Why.DISRUPTED: "convoy broken: {other} is dislodged",
    Why.PARADOX: "fails in a paradox",
    Why.CLASH: "clashes with {other}",
    Why.UNMATCHED: "void: no such order was given",
}
_SOURCES = {
    Source.SENT: "",
    Source.LIST: " (from the list)",
    Source.DEFAULT: " (by default)",
    Source.DICE: " (by dice)",
}


def readable(text: str) -> str:
    """Canonical notation as the zines print it: "F StP/sc - Bot"."""

    def word(match: re.Match[str]) -> str:
        known = match[1] in STANDARD.names or match[1] in _WORDS
        return _WORDS.get(match[1], match[1].capitalize()) + (match[2] or "").lower() if known else match[0]

    return _CODE.sub(word, text)


def verb(order: str) -> str:
    """The word of a canonical order that says what it does."""
    words = order.split()
    return words[2] if len(words) > 2 else words[0]


def explain(outcome: Outcome) -> str:
    reason = outcome.reason
    parts = [_cause(reason, verb(outcome.order))]
    if reason.against:
        parts[0] += f", {reason.strength} against {reason.against}"
    if reason.dislodged or (reason.lost and (reason.dislodger or not reason.note)):
        fate = "dislodged" if reason.dislodged else "destroyed"
        parts = [] if parts == ["holds"] else parts
        parts.append(f"{fate} by {reason.dislodger}" if reason.dislodger else fate)
    unordered = reason.source is Source.DEFAULT and verb(outcome.order) == "H"
    text = readable("; ".join(parts))
    return f"no order; {text}" if unordered else text + _SOURCES[reason.source]


def _cause(reason: Reason, doing: str) -> str:
    if reason.note:
        return reason.note
    if reason.why is Why.DONE:
        return _PLAIN.get(doing, "done")
    if reason.why is Why.CUT:
        return f"support cut by {reason.other}" if reason.other else "support cut"
    return _CONTESTS.get(reason.why, "fails").format(other=reason.other)
