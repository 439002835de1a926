"""Markings in the database. They are appended, and a submission's latest one counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from sqlalchemy import ColumnElement, and_, func, select
from sqlalchemy.orm import Session, aliased

from ardoise.runtime.grading.answers import unpack
from ardoise.storage.models import AccountRow, SubmissionRow
from ardoise.storage.models.regrades import MarkingRow
from ardoise.teaching.marking.rubrics import Marking, WrittenPart


@dataclass(frozen=True)
class PastMarking:
    marker: str
    marked_at: datetime
    marking: Marking


@cache
def is_latest_marking() -> ColumnElement[bool]:
    """The condition that joins a submission to the marking that counts."""
    other = aliased(MarkingRow)
    highest = select(func.max(other.number)).where(other.submission_id == SubmissionRow.id)
    return and_(
        MarkingRow.submission_id == SubmissionRow.id,
        MarkingRow.number == highest.correlate(SubmissionRow).scalar_subquery(),
    )


def markings_of(session: Session, submission_id: int) -> tuple[PastMarking, ...]:
    """Newest first."""
    rows = session.execute(
        select(AccountRow.name, MarkingRow.marked_at, MarkingRow.content)
        .join_from(MarkingRow, AccountRow)
        .where(MarkingRow.submission_id == submission_id)
        .order_by(MarkingRow.number.desc())
    )
    return tuple(
        PastMarking(name, at, Marking.model_validate_json(content)) for name, at, content in rows
    )


def precedent_for(session: Session, sent: SubmissionRow, parts: Sequence[WrittenPart]) -> Marking:
    """A student who corrects a number sends the written parts again as they were."""
    others = session.execute(
        select(SubmissionRow.answer, MarkingRow.content)
        .join(MarkingRow, is_latest_marking())
        .where(SubmissionRow.work_id == sent.work_id, SubmissionRow.id != sent.id)
        .order_by(SubmissionRow.id)
    )
    answer, found = unpack(sent.answer), {}
    for other, content in others:
        marked = Marking.model_validate_json(content).parts
        for part in parts:
            if part.id in marked and part.answer_in(unpack(other)) == part.answer_in(answer):
                found[part.id] = marked[part.id]
    return Marking(parts=found)
