"""Marks as they come out: exact, and rounded only when they are read."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache

from ardoise.policy.marks.inputs import Cancellation, Fact, Override
from ardoise.runtime.course import Item
from ardoise_graders.items.course import Assignment

ON_TIME = Fraction(1)


class MarkStatus(StrEnum):
    MARKED = "marked"
    """Perhaps zero."""
    NOT_SENT = "not_sent"
    """Earns nothing, and stays in the denominator."""
    PENDING = "pending"
    """Something was sent, and there is no score to show for it yet."""
    EXCUSED = "excused"
    EXEMPT = "exempt"
    CANCELLED = "cancelled"

    @property
    def is_left_out(self) -> bool:
        """Of the denominator."""
        return self in _LEFT_OUT


_LEFT_OUT = frozenset({MarkStatus.EXCUSED, MarkStatus.EXEMPT, MarkStatus.CANCELLED})


@dataclass(frozen=True, slots=True)
class ItemMark:
    item: Item
    sent: int
    """How many readable answers."""
    standing: MarkStatus
    score: Fraction | None = None
    """The best or the last, before any penalty. None if nothing is graded, or if it is withheld."""
    exact: Fraction | None = None
    is_pending: bool = False
    """An answer awaits its score, so the mark may yet change."""
    counted: Fact | None = None
    """The answer that makes the mark, or would without the override."""
    late_factor: Fraction = ON_TIME
    """The share of that answer's points left after the late penalty."""
    override: Override | None = None
    cancellation: Cancellation | None = None
    is_dropped: bool = False
    """It is not among the assignment's `best`."""
    to_review: Fact | None = None
    """The code whose rubric staff have yet to fill in. Until then, the mark is pending."""

    @property
    def is_solved(self) -> bool:
        """For code, by its tests alone."""
        return self.score == 1

    @property
    def points(self) -> Decimal | None:
        return None if self.exact is None else rounded(self.exact)

    @property
    def out_of(self) -> Decimal:
        return Decimal(0) if self.standing in _LEFT_OUT else self.item.points

    @property
    def is_late(self) -> bool:
        return self.late_factor != 1 and self.override is None and self.cancellation is None

    @property
    def is_overridden(self) -> bool:
        return self.override is not None and self.exact is not None

    @property
    def has_override_in_force(self) -> bool:
        """A question that counts for nobody sets its override aside, until it counts again."""
        return self.override is not None and self.standing is not MarkStatus.CANCELLED


@dataclass(frozen=True, slots=True)
class AssignmentMark:
    assignment: Assignment
    items: tuple[ItemMark, ...]
    standing: MarkStatus
    exact: Fraction | None
    """None if nothing is graded, if it is left out, or if it is withheld."""
    out_of: Decimal
    """For this student."""
    is_withheld: bool = False
    is_pending: bool = False
    is_late: bool = False
    is_overridden: bool = False
    """It, or one of its items."""
    override: Override | None = None
    is_dropped: bool = False
    """From the total, as one of the lowest."""

    @property
    def points(self) -> Decimal | None:
        return None if self.exact is None else rounded(self.exact)

    @property
    def share(self) -> Fraction | None:
        return _share(self.exact, self.out_of)

    @property
    def has_override_in_force(self) -> bool:
        """Its own. A mark that was set is set aside once none of the work counts."""
        if self.override is None:
            return False
        return self.override.share is None or not self.standing.is_left_out

    @property
    def counted_items(self) -> list[ItemMark]:
        return [each for each in self.items if not each.is_dropped]

    def item(self, item_id: str) -> ItemMark | None:
        return next((each for each in self.items if each.item.id == item_id), None)


@dataclass(frozen=True)
class Marks:
    assignments: tuple[AssignmentMark, ...]
    standing: MarkStatus
    exact: Fraction | None
    """Without what is withheld. None on a scale, when nothing is left to count."""
    out_of: Decimal

    @property
    def total(self) -> Decimal | None:
        """Rounded once, so it is no sum of rounded marks. None for someone excused from it all."""
        return None if self.exact is None or self.standing.is_left_out else rounded(self.exact)

    @property
    def share(self) -> Fraction | None:
        return _share(self.exact, self.out_of)

    @property
    def is_pending(self) -> bool:
        return any(each.is_pending for each in self.assignments)

    def assignment(self, assignment_id: str) -> AssignmentMark | None:
        return next((one for one in self.assignments if one.assignment.id == assignment_id), None)


def rounded(points: Fraction) -> Decimal:
    """To the hundredth, half up, and with no trailing zero."""
    return _rounded(*points.as_integer_ratio())


@lru_cache(4096)
def _rounded(numerator: int, denominator: int) -> Decimal:
    return Decimal((200 * numerator + denominator) // (2 * denominator)) / 100


def points_on(mark: AssignmentMark | Marks, worth: Decimal) -> Decimal | None:
    """For a file or a script, where a column has one maximum: a mark out of less is scaled up."""
    if mark.exact is None or mark.standing.is_left_out:
        return None
    if worth == mark.out_of or not mark.out_of:
        return rounded(mark.exact)
    (a, b), (c, d) = mark.exact.as_integer_ratio(), mark.out_of.as_integer_ratio()
    top, bottom = worth.as_integer_ratio()
    return _rounded(a * d * top, b * c * bottom)


def _share(exact: Fraction | None, out_of: Decimal) -> Fraction | None:
    return exact / Fraction(out_of) if exact is not None and out_of else None
