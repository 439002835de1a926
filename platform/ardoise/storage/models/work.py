"""What students do. Submissions and results are appended, never edited."""

from datetime import datetime

from sqlalchemy import Double, ForeignKey, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ardoise.storage.models.base import Base, enum_as_text
from ardoise_graders.base.results import Status


class WorkRow(Base):
    """One person's state for one item of one assignment. It survives publications."""

    __tablename__ = "work"
    __table_args__ = (UniqueConstraint("course_id", "account_id", "assignment_id", "item_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"))
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    assignment_id: Mapped[str]
    item_id: Mapped[str]
    parameters: Mapped[bytes | None]
    """The student's numbers, by which their variant is found in any version."""
    hints_shown: Mapped[int] = mapped_column(default=0)
    solution_shown_at: Mapped[datetime | None]
    draft: Mapped[str | None] = mapped_column(Text)
    draft_saved_at: Mapped[datetime | None]
    draft_page: Mapped[int | None]
    """Drawn at random by the page that saved it, which can then tell its own drafts."""
    draft_number: Mapped[int | None]
    """Its place among the saves of that page."""


class SubmissionRow(Base):
    __tablename__ = "submissions"
    __table_args__ = (
        UniqueConstraint("account_id", "idempotency_key"),
        # With what a mark needs, so that reading a class's marks opens no answer.
        Index("ix_submissions_of_work", "work_id", "id", "received_at", "is_collected"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    work_id: Mapped[int] = mapped_column(ForeignKey("work.id"))
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    idempotency_key: Mapped[str | None]
    version_id: Mapped[str] = mapped_column(ForeignKey("versions.id"))
    variant_index: Mapped[int]
    attempts_allowed: Mapped[int | None]
    """The limit that held for its author on receipt."""
    received_at: Mapped[datetime]
    answer: Mapped[str] = mapped_column(Text)
    is_collected: Mapped[bool] = mapped_column(default=False)
    """A draft collected at an exam's end, dated when it was saved. It uses no attempt."""

    work: Mapped[WorkRow] = relationship()


class AttemptRow(Base):
    """A spent attempt. Numbers stop at the limit, so the key lets no race exceed it."""

    __tablename__ = "attempts"

    work_id: Mapped[int] = mapped_column(ForeignKey("work.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), unique=True)


class ResultRow(Base):
    """The highest number counts. The key lets only one of two racing graders record theirs."""

    __tablename__ = "results"
    __table_args__ = (
        # Likewise, so that it opens no result.
        Index("ix_results_scores", "submission_id", "number", "status", "score", "rubric_share"),
    )

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    version_id: Mapped[str] = mapped_column(ForeignKey("versions.id"), index=True)
    status: Mapped[Status] = mapped_column(enum_as_text(Status), index=True)
    score: Mapped[float | None] = mapped_column(Double)
    graded_at: Mapped[datetime]
    content: Mapped[str] = mapped_column(Text)
    # Repeated from the content like the score, so that marks never unpack it.
    rubric_share: Mapped[float | None] = mapped_column(Double)
    rubric_score: Mapped[float | None] = mapped_column(Double)


HAS_RUBRIC = ResultRow.rubric_share.is_not(None)
# Its migration limits it to those rows. Saying so here would load PostgreSQL's dialect each time.
Index("ix_results_with_rubric", ResultRow.rubric_share)
