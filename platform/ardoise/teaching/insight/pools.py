"""Whether what some students drew is much harder than what the others did."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, variance

from ardoise.runtime.course import Item
from ardoise_graders.items.course import Pool

FEWEST_ANSWERS = 5
SMALLEST_GAP = 0.25
STANDARD_ERRORS = 2

Points = Mapping[str, Mapping[int, float]]
"""By item id and account id."""


@dataclass(frozen=True)
class HardItem:
    items: tuple[Item, ...]
    """One, or the exercises of a group."""
    score: float
    rest: float
    """The mean score on the rest of its pool."""
    students: int


def hard_items(pool: Pool, items: Mapping[str, Item], points: Points) -> Iterator[HardItem]:
    """`items` are the exercises that count. Only answers are compared: a blank may be for time."""
    choices = [tuple(items[each] for each in choice if each in items) for choice in pool.choices]
    scores = [_scores(choice, points) for choice in choices]
    for choice, own in zip(choices, scores, strict=True):
        rest = [score for other in scores if other is not own for score in other]
        if _is_much_lower(own, rest):
            yield HardItem(choice, fmean(own), fmean(rest), len(own))


def _scores(choice: Sequence[Item], points: Points) -> list[float]:
    """Of each student, over those of the items that they answered."""
    return [
        sum(points[item.id].get(student, 0) for item in choice)
        / float(sum(item.points for item in choice if student in points[item.id]))
        for student in {student for item in choice for student in points[item.id]}
    ]


def _is_much_lower(own: Sequence[float], rest: Sequence[float]) -> bool:
    if min(len(own), len(rest)) < FEWEST_ANSWERS or fmean(rest) - fmean(own) < SMALLEST_GAP:
        return False
    # From the spread of both together: five zeros alone have none, and would seem certain.
    error = sqrt(variance([*own, *rest]) * (1 / len(own) + 1 / len(rest)))
    return fmean(rest) - fmean(own) > STANDARD_ERRORS * error
