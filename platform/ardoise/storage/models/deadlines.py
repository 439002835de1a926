"""What staff grant and release, and exams as they are sat."""

from datetime import datetime

from sqlalchemy import ForeignKey, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ardoise.storage.models.base import Base


class ExtensionRow(Base):
    """Later dates for one student or one group. A revoked one stays, as a record."""

    __tablename__ = "extensions"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), index=True)
    assignment_id: Mapped[str]
    account_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"))
    group_name: Mapped[str | None]
    due: Mapped[datetime]
    closes: Mapped[datetime]
    reason: Mapped[str] = mapped_column(Text)
    granted_by: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    granted_at: Mapped[datetime]
    revoked_by: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"))
    revoked_at: Mapped[datetime | None]


class ExtraTimeRow(Base):
    """A student's allowance in every exam of a course. Their latest row counts."""

    __tablename__ = "extra_times"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), index=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    share: Mapped[str]
    """Of an exam's length, as an exact fraction: `1/3`, or `0` once taken away."""
    granted_by: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    granted_at: Mapped[datetime]


class AddedTimeRow(Base):
    __tablename__ = "added_times"

    id: Mapped[int] = mapped_column(primary_key=True)
    sitting_id: Mapped[int] = mapped_column(ForeignKey("sittings.id"), index=True)
    minutes: Mapped[int]
    granted_by: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    granted_at: Mapped[datetime]


class SittingRow(Base):
    """One student at one exam. Their end is computed, since the rules may yet change."""

    __tablename__ = "sittings"
    __table_args__ = (
        UniqueConstraint("course_id", "account_id", "assignment_id"),
        Index(None, "collected_at", "course_id", "assignment_id"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"))
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    assignment_id: Mapped[str]
    started_at: Mapped[datetime]
    handed_in_at: Mapped[datetime | None]
    collected_at: Mapped[datetime | None]
    """None while a draft may still need collecting."""
    kept_until: Mapped[datetime | None]
    """The end that they keep, less extra and added time, as their rules changed at `kept_at`."""
    kept_at: Mapped[datetime | None]

    added_times: Mapped[list[AddedTimeRow]] = relationship(order_by=AddedTimeRow.id)


class ReleaseRow(Base):
    """An exam's marks are shown to students. One that is taken back stays, as a record."""

    __tablename__ = "releases"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), index=True)
    assignment_id: Mapped[str]
    granted_by: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    granted_at: Mapped[datetime]
    revoked_by: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"))
    revoked_at: Mapped[datetime | None]
