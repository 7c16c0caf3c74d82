"""The bot `random`."""

from collections.abc import Sequence

from detente.bots.base import Bot
from detente.bots.draft import Draft
from detente.engine.submission import legal_orders
from detente.variants.two_player import Bid
from detente.view import View


class RandomBot(Bot):
    """Draws one of the legal orders for each unit, bid, build and so on. It never bids more than it has."""

    def decide(self, views: Sequence[View]) -> list[str]:
        view, dice = views[-1]._scene.view, self.dice(views)
        # An order's first two words name what it is for: A PAR, BID ITALY, SPY MUN.
        by_subject: dict[tuple[str, ...], list[str]] = {}
        for line in legal_orders(view):
            by_subject.setdefault(tuple(line.split()[:2]), []).append(line)
        draft = Draft(view)
        # Twice round, for twins.
        for lines in dice.sample(list(by_subject.values()), len(by_subject)) * view.rules.stack_limit:
            before = draft.sheet
            draft.add(dice.choice(lines))
            bids = draft.sheet.all(Bid)
            if bids and sum(bid.amount for bid in bids) > bids[0].most(view):
                draft.sheet = before
        draft.complete(dice)
        return draft.lines
