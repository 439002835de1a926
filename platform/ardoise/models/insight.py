"""Wrong answers that behave alike, and what teachers say of them."""

import json
from datetime import datetime

from sqlalchemy import Connection, ForeignKey, Text, UniqueConstraint, delete, event, insert, select
from sqlalchemy.orm import Mapped, mapped_column

from ardoise.models.base import Base
from ardoise.models.work import ResultRow, SubmissionRow


class BehaviourRow(Base):
    """A cache of what is wrong in each submission's latest result, so that none is unpacked."""

    __tablename__ = "behaviours"

    work_id: Mapped[int] = mapped_column(ForeignKey("work.id"), primary_key=True)
    behaviour: Mapped[str] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(
        ForeignKey("submissions.id"), primary_key=True, index=True
    )


@event.listens_for(ResultRow, "after_insert")
def _note_behaviours(_mapper: object, connection: Connection, result: ResultRow) -> None:
    """In the result's own transaction, so that no grader, regrade or marker can forget it."""
    submission_id = result.submission_id
    if result.number > 1:
        connection.execute(delete(BehaviourRow).filter_by(submission_id=submission_id))
    parts = json.loads(result.content).get("parts", ())
    if names := {part["behaviour"] for part in parts if part.get("behaviour")}:
        work_id = select(SubmissionRow.work_id).filter_by(id=submission_id).scalar_subquery()
        note = insert(BehaviourRow).values(work_id=work_id, submission_id=submission_id)
        connection.execute(note, [{"behaviour": name} for name in names])


class RemarkRow(Base):
    """A teacher's message to all who make one mistake on an item, in whichever assignment."""

    __tablename__ = "remarks"
    __table_args__ = (UniqueConstraint("course_id", "item_id", "behaviour"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(ForeignKey("courses.id"))
    item_id: Mapped[str]
    behaviour: Mapped[str]
    text: Mapped[str] = mapped_column(Text)
    written_at: Mapped[datetime]


class RemarkReadingRow(Base):
    """A student has put away the news of a remark, as it now reads."""

    __tablename__ = "remark_readings"

    remark_id: Mapped[int] = mapped_column(ForeignKey("remarks.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True, index=True)
