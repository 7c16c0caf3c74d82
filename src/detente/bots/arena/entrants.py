"""The bots of a match, as they are named there: `search`, `search@0.5s`, `search@20it`, `my_module:MyBot`
or `daide=COMMAND`.
"""

import copy
import pkgutil
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from detente.base.wording import quoted
from detente.bots import catalogue
from detente.bots.base import Bot
from detente.bots.search import SearchBot, network, response
from detente.plugin import SetupError

#: A name, a class or an instance, which brings its own budget.
Contender = str | type[Bot] | Bot

DAIDE = "daide="
#: With the network in a file, or with `none`: `search`, and the best response to `search`.
WEIGHTS, RESPONSE = "weights=", "response="
_BUDGET = re.compile(r"(?P<seconds>[0-9]{1,9}(?:\.[0-9]{1,9})?|\.[0-9]{1,9})s|(?P<iterations>[0-9]{1,9})it")


def named(bots: Iterable[Contender] | Mapping[str, Contender]) -> tuple[list[str], dict[str, Contender]]:
    """Their names in order, and those of them that the name alone would not find."""
    if isinstance(bots, Mapping):
        return list(bots), {name: bot for name, bot in bots.items() if bot != name}
    if isinstance(bots, str):
        return [name.strip() for name in bots.split(",") if name.strip()], {}
    names: list[str] = []
    found: dict[str, Contender] = {}
    for bot in bots:
        name = bot if isinstance(bot, str) else (bot if isinstance(bot, type) else type(bot)).__name__
        if found.setdefault(name, bot) != bot:
            raise SetupError(f"Two bots would be called {name}. Give a dict from a name to each bot.")
        names.append(name)
    return names, {name: bot for name, bot in found.items() if bot != name}


def create(bot: Contender, seconds: float, iterations: int | None, seed: int | None) -> Bot:
    """With the match's budget, unless it has its own."""
    if isinstance(bot, Bot):
        twin = copy.copy(bot)
        twin.seed = bot.seed if seed is None else seed
        return twin
    if isinstance(bot, str) and bot.startswith(DAIDE):
        return _daide_client(bot.removeprefix(DAIDE))
    if isinstance(bot, str):
        name, has_budget, budget = bot.partition("@")
        if has_budget:
            if not (own := _BUDGET.fullmatch(budget)):
                raise SetupError(f"A bot's budget is written as in search@0.5s or search@20it, not {quoted(bot)}.")
            seconds, iterations = (float(own["seconds"]), None) if own["seconds"] else (seconds, int(own["iterations"]))
        if name.startswith((WEIGHTS, RESPONSE)):
            return _with_weights(name, seconds, iterations, seed)
        bot = _imported(name) if ":" in name else catalogue.BOTS.find(name)
    if not (isinstance(bot, type) and issubclass(bot, Bot)):
        raise SetupError(f"{bot!r} is not a subclass of detente.bots.Bot.")
    try:
        return bot(seconds=seconds, iterations=iterations, seed=seed)
    except TypeError as error:
        raise SetupError(f"The bot {bot.__name__} cannot be made from seconds, iterations and seed: {error}") from error


def _with_weights(name: str, seconds: float, iterations: int | None, seed: int | None) -> Bot:
    file, kind = name.partition("=")[2], response.ResponseBot if name.startswith(RESPONSE) else SearchBot
    weights = False if file == "none" else network.load(Path(file))
    return kind(seconds=seconds, iterations=iterations, seed=seed, weights=weights)


def _daide_client(command: str) -> Bot:
    # Only here, as for `_imported`. Few matches have one, so the others do not load the protocol.
    from detente.bots.arena.daide_bot import DaideBot

    before, _, budget = command.rpartition("@")
    if not (before and (own := _BUDGET.fullmatch(budget))):
        return DaideBot(command)
    if not own["seconds"]:
        raise SetupError(f"A DAIDE client's budget is a deadline in seconds, as in @10s, not @{budget}.")
    return DaideBot(before, float(own["seconds"]))


def _imported(name: str) -> type[Bot]:
    # Only here: on a server, a bot's name comes from visitors.
    try:
        found: type[Bot] = pkgutil.resolve_name(name)
    except Exception as error:  # The user's own code, which may fail in any way.
        raise SetupError(f"The bot {name} failed to load: {error!r}") from error
    return found
