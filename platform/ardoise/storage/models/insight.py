"""Wrong answers that behave alike, and what teachers say of them."""

import json
from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import (
    Delete,
    ForeignKey,
    Insert,
    Text,
    UniqueConstraint,
    bindparam,
    delete,
    event,
    insert,
    select,
)
from sqlalchemy.orm import Mapped, Session, mapped_column

from ardoise.storage.models.base import Base
from ardoise.storage.models.summaries import FORGET_SUMMARY
from ardoise.storage.models.work import ResultRow, SubmissionRow


class BehaviourRow(Base):
    """A cache of what is wrong in each submission's latest result, so that none is unpacked."""

    __tablename__ = "behaviours"

    work_id: Mapped[int] = mapped_column(ForeignKey("work.id"), primary_key=True)
    behaviour: Mapped[str] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(
        ForeignKey("submissions.id"), primary_key=True, index=True
    )


_FORGET = delete(BehaviourRow).where(BehaviourRow.submission_id == bindparam("sent"))
_NOTE = insert(BehaviourRow).values(
    work_id=select(SubmissionRow.work_id).filter_by(id=bindparam("sent")).scalar_subquery(),
    submission_id=bindparam("sent"),
    behaviour=bindparam("name"),
)


@event.listens_for(Session, "after_flush")
def _note_those_added(session: Session, _flush: object) -> None:
    """In the results' own transaction, so that no grader, regrade or marker can forget it."""
    added = [row for row in session.new if isinstance(row, ResultRow)]
    for statement, values in behaviour_writes(added):
        session.connection().execute(statement, values)


def behaviour_writes(
    written: list[ResultRow],
) -> Iterator[tuple[Delete | Insert, list[dict[str, object]]]]:
    """Whoever inserts results without `session.add` must run these."""
    results = sorted(written, key=lambda result: result.number)
    if replaced := [each.submission_id for each in results if each.number > 1]:
        for forget in (_FORGET, FORGET_SUMMARY):
            yield forget, [{"sent": sent} for sent in replaced]
    latest = {result.submission_id: result for result in results}
    if found := [(sent, name) for sent in latest for name in _names_in(latest[sent])]:
        yield _NOTE, [{"sent": sent, "name": name} for sent, name in found]


def _names_in(result: ResultRow) -> set[str]:
    parts = json.loads(result.content).get("parts", ())
    return {part["behaviour"] for part in parts if part.get("behaviour")}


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
    """A student has dismissed the notice of a remark's current text."""

    __tablename__ = "remark_readings"

    remark_id: Mapped[int] = mapped_column(ForeignKey("remarks.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), primary_key=True, index=True)
