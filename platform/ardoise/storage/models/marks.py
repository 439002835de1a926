"""What staff decide about marks, and the gradebook's cache."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Double, ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base, enum_as_text


class Decision(StrEnum):
    SET = "set"
    EXCUSE = "excuse"
    EXEMPT = "exempt"
    UNDO = "undo"


class OverrideRow(Base):
    """Appended, never edited. The latest for a student and a place counts."""

    __tablename__ = "overrides"
    __table_args__ = (Index(None, "course_id", "account_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"))
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    assignment_id: Mapped[str]
    item_id: Mapped[str]
    """Empty for the whole assignment."""
    decision: Mapped[Decision] = mapped_column(enum_as_text(Decision))
    points: Mapped[str | None]
    """A decimal, as text, for `SET`."""
    out_of: Mapped[str | None]
    """What the work was worth then, so that the mark keeps its meaning if that changes."""
    reason: Mapped[str] = mapped_column(Text)
    author_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    decided_at: Mapped[datetime]


class CancellationRow(Base):
    """An item whose answers no longer count. One that is restored stays, as a record."""

    __tablename__ = "cancellations"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), index=True)
    assignment_id: Mapped[str]
    item_id: Mapped[str]
    gives_full_marks: Mapped[bool]
    """Otherwise it leaves the denominator."""
    cancelled_by: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"))
    cancelled_at: Mapped[datetime]
    restored_by: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"))
    restored_at: Mapped[datetime | None]


def _enrolment_key() -> Mapped[int]:
    return mapped_column(ForeignKey("enrolments.id", ondelete="CASCADE"), primary_key=True)


class CachedCourseRow(Base):
    """Deleting this row has the course's cache rebuilt."""

    __tablename__ = "cached_courses"
    __table_args__ = ({"info": {"cache": True}},)

    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    basis: Mapped[str]
    """A hash of the rules under which the marks were computed."""
    revision: Mapped[int]


class CachedStudentRow(Base):
    """One for each enrolled student, with text as it is sorted and searched."""

    __tablename__ = "cached_students"
    __table_args__ = ({"info": {"cache": True}},)

    enrolment_id: Mapped[int] = _enrolment_key()
    course_id: Mapped[str] = mapped_column(index=True)
    name_key: Mapped[str]
    group_key: Mapped[str]
    search_key: Mapped[str]


class CachedMarkRow(Base):
    """An assignment's mark; with no assignment id, the total."""

    __tablename__ = "cached_marks"
    __table_args__ = (
        Index(
            "ix_cached_marks_column",
            *("course_id", "assignment_id", "sort_key", "is_pending", "enrolment_id"),
        ),
        {"info": {"cache": True}},
    )

    enrolment_id: Mapped[int] = _enrolment_key()
    assignment_id: Mapped[str] = mapped_column(primary_key=True)
    course_id: Mapped[str]
    points: Mapped[str | None]
    out_of: Mapped[str]
    standing: Mapped[str]
    is_pending: Mapped[bool]
    is_late: Mapped[bool]
    is_overridden: Mapped[bool]
    is_dropped: Mapped[bool]
    sort_key: Mapped[float] = mapped_column(Double)
    item_cells: Mapped[str] = mapped_column(Text)
    """The marks of its items, as `gradebook/item_cells.py` writes them."""


class StaleMarkRow(Base):
    """A note that a student's cached marks may be wrong. `models/staleness.py` writes them."""

    __tablename__ = "stale_marks"
    __table_args__ = ({"info": {"cache": True}},)

    course_id: Mapped[str] = mapped_column(primary_key=True)
    enrolment_id: Mapped[int] = _enrolment_key()
    nonce: Mapped[str] = mapped_column(primary_key=True)
    """Distinguishes a note already read from a later one, without a shared counter."""
