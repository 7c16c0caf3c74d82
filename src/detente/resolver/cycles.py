"""Finding the heart of a tangle of decisions that wait on each other."""

from collections.abc import Mapping, Sequence


def core(waits_on: Mapping[int, Sequence[int]]) -> list[int]:
    """A smallest group of decisions that wait only on each other."""
    smallest = min((_reachable(waits_on, node) for node in waits_on), key=len)
    return sorted(smallest)


def has_ring(leads_to: Mapping[int, Sequence[int]]) -> bool:
    return any(node in _reachable(leads_to, after) for node in leads_to for after in leads_to[node])


def _reachable(edges: Mapping[int, Sequence[int]], start: int) -> set[int]:
    seen, frontier = {start}, [start]
    while frontier:
        for node in edges.get(frontier.pop(), ()):
            if node not in seen:
                seen.add(node)
                frontier.append(node)
    return seen
