"""Finding the installed variants, and combining them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib import metadata
from itertools import combinations

from detente.engine.errors import SetupError
from detente.engine.options import Option
from detente.engine.rule import Rule, Variant
from detente.engine.ruleset import RuleSet
from detente.engine.wording import choose_from, quoted

GROUP = "detente.variants"
#: The variant that every other one amends.
BASE = "standard"


@cache
def _entry_points() -> Mapping[str, metadata.EntryPoint]:
    return {entry.name: entry for entry in metadata.entry_points(group=GROUP)}


def names() -> list[str]:
    return sorted(_entry_points(), key=lambda name: (name != BASE, name))


@cache
def find(name: str) -> Variant:
    entry = _entry_points().get(name)
    if entry is None:
        raise SetupError(f"There is no variant {quoted(name)}. {choose_from(name, names())}")
    try:
        variant = entry.load()
    except Exception as error:  # Another package's code, which may fail in any way.
        raise SetupError(f"The variant {name} ({entry.value}) failed to load: {error}") from error
    if not isinstance(variant, Variant):
        raise SetupError(f"The entry point {name} ({entry.value}) is not a Variant.")
    return variant


def parts(name: str) -> list[Variant]:
    """The base, then the variants of `a+b` in one fixed order."""
    if not isinstance(name, str):
        raise SetupError(f"The variant must be a name such as 'intimate+blind', not {quoted(name)}.")
    wanted = {part.strip().lower() for part in name.split("+")}
    return [find(part) for part in (BASE, *sorted(wanted - {BASE}))]


def conflict(one: Variant, other: Variant) -> str | None:
    """Why two variants cannot be played together."""
    for feature in _replaced([one]):
        if feature in _replaced([other]):
            return f"each decides {feature}"
    for needer, replacer in ((one, other), (other, one)):
        for feature in (feature for rule in needer.rules for feature in rule.needs):
            if feature in _replaced([replacer]):
                return f"{needer.name} needs {feature}, which {replacer.name} does away with"
    return None


def require_compatible(variants: Sequence[Variant]) -> None:
    for one, other in combinations(variants, 2):
        if reason := conflict(one, other):
            raise SetupError(f"{one.name} and {other.name} cannot be combined: {reason}.")


def options(variants: Sequence[Variant]) -> dict[str, Option]:
    """The options of a combination, with the defaults that it gives them."""
    defaults = {name: value for variant in variants for name, value in variant.defaults.items()}
    every = (option for rule in _rules(variants) for option in rule.options())
    return {option.name: option._replace(default=defaults.get(option.name, option.default)) for option in every}


def combine(name: str, given: Mapping[str, object] | None = None) -> RuleSet:
    """The rules of one game."""
    variants = parts(name)
    require_compatible(variants)
    name = "+".join(variant.name for variant in variants[1:]) or BASE
    offered = options(variants)
    values = {option.name: option.default for option in offered.values()}
    if not isinstance(given, Mapping | None):
        raise SetupError(f"The options must map names to values, not be {quoted(given)}.")
    for key, value in (given or {}).items():
        if key not in offered:
            raise SetupError(f"{name} has no option {quoted(key)}. {choose_from(key, offered)}")
        values[key] = offered[key].read(value)
    return _rule_set(name, json.dumps(values))


@lru_cache(maxsize=256)
def _rule_set(name: str, options_as_json: str) -> RuleSet:
    """Games with the same rules share them, and all that is worked out from them."""
    variants, values = parts(name), json.loads(options_as_json)
    rules = [rule(**{option.name: values[option.name] for option in rule.options()}) for rule in _rules(variants)]
    return RuleSet(name, values, sorted(rules, key=lambda rule: rule.rank))


def _replaced(variants: Sequence[Variant]) -> list[str]:
    return [feature for variant in variants for rule in variant.rules for feature in rule.replaces]


def _rules(variants: Sequence[Variant]) -> Iterator[type[Rule]]:
    replaced = _replaced(variants)
    return (rule for variant in variants for rule in variant.rules if rule.provides not in replaced)
