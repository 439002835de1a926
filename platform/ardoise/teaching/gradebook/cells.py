"""Marks as the cache holds them. Call `cache.refresh` before reading."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.policy.marks.inputs import WHOLE
from ardoise.policy.marks.values import AssignmentMark, ItemMark, Marks, MarkStatus
from ardoise.storage.models import EnrolmentRow
from ardoise.storage.models.marks import CachedMarkRow

Stored = tuple[str | None, str, str, bool, bool, bool, bool]
STORED_COLUMNS = (
    CachedMarkRow.points,
    CachedMarkRow.out_of,
    CachedMarkRow.standing,
    CachedMarkRow.is_pending,
    CachedMarkRow.is_late,
    CachedMarkRow.is_overridden,
    CachedMarkRow.is_dropped,
)


class CachedMark(NamedTuple):
    points: Decimal | None
    out_of: Decimal
    standing: MarkStatus
    is_pending: bool
    is_late: bool = False
    is_overridden: bool = False
    is_dropped: bool = False

    @classmethod
    def of(cls, mark: ItemMark | AssignmentMark) -> "CachedMark":
        flags = (mark.is_pending, mark.is_late, mark.is_overridden, mark.is_dropped)
        return cls(mark.points, mark.out_of, mark.standing, *flags)

    @classmethod
    def of_total(cls, marks: Marks) -> "CachedMark":
        return cls(marks.total, marks.out_of, marks.standing, marks.is_pending)

    @classmethod
    def unpack(cls, stored: Sequence[Any]) -> "CachedMark":
        points, out_of, standing, *flags = stored
        return cls(
            Decimal(points) if points else None, Decimal(out_of), MarkStatus(standing), *flags
        )

    def pack(self) -> Stored:
        points = None if self.points is None else str(self.points)
        return (points, str(self.out_of), str(self.standing), *self[3:])

    @property
    def is_left_out(self) -> bool:
        return self.standing.is_left_out

    @property
    def sort_key(self) -> float:
        """Cells with no figure sort below zero, grouped by kind."""
        if self.points is None or self.is_left_out:
            return -1 - list(MarkStatus).index(self.standing)
        return float(self.points)


def class_cells(
    session: Session, course_id: str, assignment_id: str = WHOLE
) -> dict[int, CachedMark]:
    """One column, by account id, as staff see it. It checks no right."""
    query = (
        select(EnrolmentRow.account_id, *STORED_COLUMNS)
        .join_from(CachedMarkRow, EnrolmentRow)
        .where(CachedMarkRow.course_id == course_id)
        .where(CachedMarkRow.assignment_id == assignment_id)
        .order_by(EnrolmentRow.account_id)
    )
    return {account_id: CachedMark.unpack(stored) for account_id, *stored in session.execute(query)}
