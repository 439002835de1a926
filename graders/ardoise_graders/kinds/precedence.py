"""How far a sequence is from the nearest order that precedence constraints allow.

The measure is that of Proof Blocks (arXiv:2204.04196): the fewest deletions and insertions.
"""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import TopologicalSorter

Constraint = tuple[str, str]
"""The first step comes before the second."""

Ancestors = Mapping[str, frozenset[str]]
"""For each step, all those that must come before it."""


def an_order(steps: Iterable[str], constraints: Iterable[Constraint]) -> list[str]:
    """One order that the constraints allow, or `graphlib.CycleError`."""
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(steps, ()))
    for first, then in constraints:
        sorter.add(then, first)
    return list(sorter.static_order())


def ancestors_of(steps: Iterable[str], constraints: Sequence[Constraint]) -> Ancestors:
    ancestors: dict[str, frozenset[str]] = {}
    for step in an_order(steps, constraints):
        parents = [first for first, then in constraints if then == step]
        ancestors[step] = frozenset(parents).union(*(ancestors[parent] for parent in parents))
    return ancestors


def edit_distance(sequence: Sequence[str], ancestors: Ancestors) -> int:
    """Whatever is not a key of `ancestors` is a distractor, and has to be deleted."""
    steps = [step for step in sequence if step in ancestors]
    too_late = {
        step: [later for later in steps[place + 1 :] if later in ancestors[step]]
        for place, step in enumerate(steps)
    }
    # "Placed before a step that it needs" is a partial order, and the steps that can stay are
    # an antichain of it. By Dilworth's theorem, a maximum matching counts those that cannot.
    kept = len(steps) - _maximum_matching(too_late)
    return (len(sequence) - kept) + (len(ancestors) - kept)


def _maximum_matching(edges: Mapping[str, Sequence[str]]) -> int:
    partners: dict[str, str] = {}

    def augment(left: str, visited: set[str]) -> bool:
        for right in edges[left]:
            if right not in visited:
                visited.add(right)
                if right not in partners or augment(partners[right], visited):
                    partners[right] = left
                    return True
        return False

    return sum(augment(left, set()) for left in edges)
