"""Why a submission has a later result: a regrade, or staff's marking of a written answer."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Double, ForeignKey, Text, false
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base, enum_as_text
from ardoise_graders.base.results import Status


class RegradeOutcome(StrEnum):
    """What a regrade does with one submission. All but the first leave its result as it was."""

    REGRADED = "regraded"
    SPARED = "spared"
    """Its author would have lost points."""
    MISFIT = "misfit"
    """It is no answer to the new version."""
    FAULT = "fault"


class Trend(StrEnum):
    DOWN = "down"
    UP = "up"
    LEVEL = "level"


class RegradeRow(Base):
    """One item of one assignment, against one version. It is a preview until it is confirmed."""

    __tablename__ = "regrades"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"), index=True)
    assignment_id: Mapped[str]
    item_id: Mapped[str]
    version_id: Mapped[str] = mapped_column(ForeignKey("versions.id"))
    started_at: Mapped[datetime]
    confirmed_at: Mapped[datetime | None]
    confirmer_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id"))
    nobody_loses: Mapped[bool] = mapped_column(default=False)
    gives_attempts_back: Mapped[bool] = mapped_column(default=False)
    cancels: Mapped[bool] = mapped_column(default=False)
    restores: Mapped[bool] = mapped_column(default=False)
    """It ended a cancellation."""
    is_graded: Mapped[bool] = mapped_column(server_default=false())
    """The background task found nothing left in this preview, and has stopped looking."""


class PreviewRow(Base):
    """A submission's previewed result. It never counts, and is erased afterwards."""

    __tablename__ = "regrade_previews"

    regrade_id: Mapped[int] = mapped_column(ForeignKey("regrades.id"), primary_key=True)
    submission_id: Mapped[int] = mapped_column(
        ForeignKey("submissions.id"), primary_key=True, index=True
    )
    status: Mapped[Status] = mapped_column(enum_as_text(Status))
    score: Mapped[float | None] = mapped_column(Double)
    content: Mapped[str] = mapped_column(Text)


class RegradedSubmissionRow(Base):
    __tablename__ = "regraded_submissions"

    regrade_id: Mapped[int] = mapped_column(ForeignKey("regrades.id"), primary_key=True)
    submission_id: Mapped[int] = mapped_column(
        ForeignKey("submissions.id"), primary_key=True, index=True
    )
    fate: Mapped[RegradeOutcome] = mapped_column(enum_as_text(RegradeOutcome))
    result_number: Mapped[int]
    """Of the result that counted until then; 0 if there was none."""


class RegradedMarkRow(Base):
    """What a confirmed regrade did to one student's mark on the day, and whether they know."""

    __tablename__ = "regraded_marks"

    regrade_id: Mapped[int] = mapped_column(ForeignKey("regrades.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True, index=True)
    points_before: Mapped[str | None]
    points_after: Mapped[str | None]
    """The item's, as decimals in text. None for no mark."""
    trend: Mapped[Trend] = mapped_column(enum_as_text(Trend))
    was_withheld: Mapped[bool]
    """The student had not seen the earlier mark, and is not told it."""
    read_at: Mapped[datetime | None]


class MarkingRow(Base):
    """The highest number counts. The key lets only one of two racing markers record theirs."""

    __tablename__ = "markings"

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    marker_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    marked_at: Mapped[datetime]
    content: Mapped[str] = mapped_column(Text)
