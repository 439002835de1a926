"""A cache that spares pages from reading every submission. See `policy/marks/summaries.py`."""

from sqlalchemy import ForeignKey, Text, bindparam, delete, select
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.storage.models.base import Base
from ardoise.storage.models.work import SubmissionRow


class WorkSummaryRow(Base):
    """Stands for a work's submissions up to one, each of which had a result. It may be deleted."""

    __tablename__ = "work_summaries"
    __table_args__ = ({"info": {"cache": True}},)

    work_id: Mapped[int] = mapped_column(
        ForeignKey("work.id", ondelete="CASCADE"), primary_key=True
    )
    last_submission_id: Mapped[int]
    submission_count: Mapped[int]
    basis: Mapped[str]
    """A hash of the rules under which it holds."""
    facts: Mapped[str] = mapped_column(Text)


_WORK = select(SubmissionRow.work_id).filter_by(id=bindparam("sent")).scalar_subquery()
FORGET_SUMMARY = delete(WorkSummaryRow).where(
    WorkSummaryRow.work_id == _WORK, WorkSummaryRow.last_submission_id >= bindparam("sent")
)
"""Run in the transaction that gives the submission `sent` another result."""
