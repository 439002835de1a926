"""Answers whose code is alike. It is evidence for staff: no mark depends on it."""

from datetime import datetime

from sqlalchemy import Double, ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base


class AnalysisRow(Base):
    """One item of one assignment: what staff have asked for, and what was last found."""

    __tablename__ = "similarity_analyses"
    __table_args__ = (UniqueConstraint("course_id", "assignment_id", "item_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"))
    assignment_id: Mapped[str]
    item_id: Mapped[str]
    other_courses: Mapped[str] = mapped_column(Text)
    """The ids of the other years to include, as a JSON list."""
    requested_at: Mapped[datetime | None] = mapped_column(index=True)
    """Set until it is done, or given up."""
    tries: Mapped[int]
    """Since it was requested. Back to zero once one succeeds."""
    claim: Mapped[str | None]
    """Drawn at random by the process that is working on it."""
    claimed_until: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    stamp: Mapped[str] = mapped_column(default="")
    """Of the answers as they were then."""
    is_too_short: Mapped[bool] = mapped_column(default=False)
    is_truncated: Mapped[bool] = mapped_column(default=False)
    answers: Mapped[int] = mapped_column(default=0)
    """How many the class had sent, one for each student or team."""
    unread: Mapped[int] = mapped_column(default=0)
    """How many of them could not be compared."""


class SimilarPairRow(Base):
    __tablename__ = "similar_pairs"
    __table_args__ = ({"info": {"cache": True}},)

    analysis_id: Mapped[int] = mapped_column(ForeignKey("similarity_analyses.id"), primary_key=True)
    first_id: Mapped[int] = mapped_column(
        ForeignKey("submissions.id"), primary_key=True, index=True
    )
    second_id: Mapped[int] = mapped_column(
        ForeignKey("submissions.id"), primary_key=True, index=True
    )
    likeness: Mapped[float] = mapped_column(Double)
    evidence: Mapped[str] = mapped_column(Text)


class DismissedPairRow(Base):
    """By work, the lower id first, so that it outlasts new answers and new analyses."""

    __tablename__ = "dismissed_pairs"
    __table_args__ = ({"info": {"names_another": True}},)

    lower_work_id: Mapped[int] = mapped_column(ForeignKey("work.id"), primary_key=True)
    higher_work_id: Mapped[int] = mapped_column(ForeignKey("work.id"), primary_key=True, index=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    dismissed_at: Mapped[datetime]
