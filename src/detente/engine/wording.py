"""Small helpers for the sentences in receipts and reports."""

import difflib
from collections.abc import Iterable


def series(items: Iterable[str], last: str = "and") -> str:
    """ "A", "A and B", "A, B and C"."""
    *head, tail = list(items) or ["none"]
    return f"{', '.join(head)} {last} {tail}" if head else tail


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def title(name: str) -> str:
    """A power or seat as it is written in a sentence: France, P1."""
    return name.capitalize()


def quoted(value: object, most: int = 40) -> str:
    """Something a user typed, cut short and made safe to print."""
    text = "".join(char if char.isprintable() else " " for char in str(value)[: most + 1])
    return f"'{text[:most]}...'" if len(text) > most else f"'{text}'"


def choose_from(typed: object, known: Iterable[str]) -> str:
    """What to say after an unknown name: the nearest known one, or all of them."""
    by_lower = {name.lower(): name for name in known}
    near = difflib.get_close_matches(str(typed)[:40].lower(), by_lower, n=1, cutoff=0.75)
    return f"Did you mean {by_lower[near[0]]}?" if near else f"Choose from {', '.join(by_lower.values())}."
