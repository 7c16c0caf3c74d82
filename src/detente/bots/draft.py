"""A submission in the making. Every line goes through the judge's own reader, so none that is kept will be refused."""

from collections.abc import Iterable
from random import Random

from detente.engine import submission
from detente.engine.sheet import Sheet
from detente.engine.view import View


class Draft:
    def __init__(self, view: View) -> None:
        self.view, self.sheet = view, Sheet(view)

    @property
    def lines(self) -> list[str]:
        return [str(order) for order in self.sheet.sent]

    def add(self, line: str) -> bool:
        """Keep a line, unless it is refused or would displace one that stands."""
        trial = self.sheet.copy()
        submission.submit(trial, [line])
        kept = len(trial.sent) > len(self.sheet.sent)
        if kept:
            self.sheet = trial
        return kept

    def extend(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.add(line)

    def missing(self) -> list[str]:
        return self.view.rules.missing(self.view.state, self.view.seat, self.sheet.orders)

    def complete(self, dice: Random) -> None:
        """Answer what is still asked from the legal orders: holds for units, and by lot what the bot does not know."""
        if not (missing := self.missing()):
            return
        lines = submission.legal_orders(self.view)
        dice.shuffle(lines)
        for line in sorted(lines, key=lambda line: not line.endswith(" H")):
            before = self.sheet
            while missing and self.add(line) and (left := self.missing()) != missing:
                before, missing = self.sheet, left
            self.sheet = before
            if not missing:
                return
