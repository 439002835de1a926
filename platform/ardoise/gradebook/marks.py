"""From facts to marks: pure, exact, and the same for every page and export."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from ardoise.catalog.course import Course, Item
from ardoise_graders.items.course import Assignment
from ardoise_graders.results import Status


@dataclass(frozen=True)
class Fact:
    """A submission's latest result. It has no status until it is graded."""

    status: Status | None
    score: float | None


Facts = Mapping[tuple[str, str], Sequence[Fact]]
"""One person's, oldest first, by assignment id and item id."""


@dataclass(frozen=True)
class ItemMark:
    item: Item
    sent: int
    """How many readable answers."""
    score: Fraction | None
    """The best. None if nothing is graded, or if it is withheld."""
    is_pending: bool
    """An answer awaits its score, so the mark may yet rise."""

    @property
    def is_solved(self) -> bool:
        return self.score == 1

    @property
    def exact(self) -> Fraction | None:
        return None if self.score is None else self.score * Fraction(self.item.points)

    @property
    def points(self) -> Decimal | None:
        return _rounded_sum([self])


@dataclass(frozen=True)
class AssignmentMark:
    assignment: Assignment
    items: tuple[ItemMark, ...]
    is_withheld: bool

    @property
    def points(self) -> Decimal | None:
        """None if nothing is graded, or if it is withheld."""
        return _rounded_sum(self.items)

    @property
    def out_of(self) -> Decimal:
        return sum((mark.item.points for mark in self.items), Decimal(0))


@dataclass(frozen=True)
class Marks:
    assignments: tuple[AssignmentMark, ...]

    @property
    def total(self) -> Decimal:
        """Without what is withheld. It is rounded once, so it is no sum of rounded marks."""
        return _rounded_sum(mark for each in self.assignments for mark in each.items) or Decimal(0)

    @property
    def out_of(self) -> Decimal:
        return sum((each.out_of for each in self.assignments if not each.is_withheld), Decimal(0))

    @property
    def is_pending(self) -> bool:
        return any(mark.is_pending for each in self.assignments for mark in each.items)


def course_marks(
    course: Course, facts: Facts, is_shown: Callable[[Assignment], bool] = lambda _: True
) -> Marks:
    """One person's marks under the course's rules."""
    marks = []
    for assignment in course.outline.assignments:
        is_withheld = not is_shown(assignment)
        items = tuple(
            item_mark(item, facts.get((assignment.id, item.id), ()), is_withheld=is_withheld)
            for item in course.items_of(assignment)
        )
        marks.append(AssignmentMark(assignment, items, is_withheld))
    return Marks(tuple(marks))


def item_mark(item: Item, facts: Sequence[Fact], *, is_withheld: bool = False) -> ItemMark:
    """The best attempt counts. An unreadable answer and a fault of ours are no zero."""
    sent = [fact for fact in facts if fact.status is not Status.INVALID]
    if is_withheld or not sent:
        return ItemMark(item, len(sent), None, is_pending=False)
    scores = [fact.score for fact in sent if fact.score is not None]
    is_pending = sent[-1].status is Status.ERROR or any(
        fact.status in (None, Status.PENDING) for fact in sent
    )
    return ItemMark(item, len(sent), _exact(max(scores)) if scores else None, is_pending)


def rounded(points: Fraction) -> Decimal:
    """To the hundredth, half up, and with no trailing zero."""
    return Decimal(math.floor(points * 100 + Fraction(1, 2))) / 100


def _rounded_sum(marks: Iterable[ItemMark]) -> Decimal | None:
    earned = [points for mark in marks if (points := mark.exact) is not None]
    return rounded(sum(earned, Fraction(0))) if earned else None


@lru_cache(1024)
def _exact(score: float) -> Fraction:
    # A score of 0.333… stands for a third: three of them make a whole point.
    return Fraction(score).limit_denominator(1_000_000)
