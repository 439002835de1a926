"""Whether those who do well on a question do well on the others: the corrected item-total
correlation, which is Pearson's between a question's score and the points earned on the rest."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import correlation

FEWEST_STUDENTS = 10
GOOD, FAIR = 0.3, 0.15
_DECIMALS = 9
"""Totals that differ only by the order of their additions must not pass for a spread."""


class DiscriminationLevel(StrEnum):
    TOO_FEW = "too_few"
    NO_SPREAD = "no_spread"
    """Everyone has the same score, here or on the rest."""
    GOOD = "good"
    FAIR = "fair"
    WEAK = "weak"
    REVERSED = "reversed"


@dataclass(frozen=True)
class Discrimination:
    students: int
    value: float | None

    @property
    def reading(self) -> DiscriminationLevel:
        if self.students < FEWEST_STUDENTS and self.value is None:
            return DiscriminationLevel.TOO_FEW
        if self.value is None:
            return DiscriminationLevel.NO_SPREAD
        # As it is shown, so that 0.30 never reads as fair.
        shown = round(self.value, 2)
        if shown >= FAIR:
            return DiscriminationLevel.GOOD if shown >= GOOD else DiscriminationLevel.FAIR
        return DiscriminationLevel.WEAK if shown >= 0 else DiscriminationLevel.REVERSED


def discriminations(points: Mapping[str, Mapping[int, float]]) -> dict[str, Discrimination]:
    """From points by item and student. Each is among the students who answered that item."""
    totals: defaultdict[int, float] = defaultdict(float)
    for earned in points.values():
        for student, each in earned.items():
            totals[student] += each
    return {
        item: _correlated(list(earned.values()), [totals[who] - earned[who] for who in earned])
        for item, earned in points.items()
    }


def _correlated(own: Sequence[float], rest: Sequence[float]) -> Discrimination:
    has_spread = all(len({round(each, _DECIMALS) for each in side}) > 1 for side in (own, rest))
    is_telling = has_spread and len(own) >= FEWEST_STUDENTS
    return Discrimination(len(own), correlation(own, rest) if is_telling else None)
