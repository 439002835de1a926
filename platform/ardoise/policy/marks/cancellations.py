"""Takes a question out of everyone's mark, or gives everyone its points. Checks no right."""

from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ardoise.policy.marks.inputs import Cancellation, Column
from ardoise.runtime.course import ItemRef
from ardoise.storage.models.marks import CancellationRow
from ardoise.storage.statements import execute

_IN_FORCE = select(
    CancellationRow.assignment_id, CancellationRow.item_id, CancellationRow.gives_full_marks
).filter_by(course_id=bindparam("course_id"), restored_at=None)


def cancel(
    session: Session,
    place: ItemRef,
    author_id: int | None,
    now: datetime,
    *,
    full_marks: bool = False,
) -> None:
    """It replaces an earlier cancellation."""
    restore(session, place, author_id, now)
    row = CancellationRow(**vars(place), cancelled_by=author_id, cancelled_at=now)
    row.gives_full_marks = full_marks
    session.add(row)


def restore(session: Session, place: ItemRef, author_id: int | None, now: datetime) -> None:
    for row in session.scalars(select(CancellationRow).filter_by(**vars(place), restored_at=None)):
        row.restored_by, row.restored_at = author_id, now


def cancellations(session: Session, course_id: str) -> dict[Column, Cancellation]:
    rows = execute(session, _IN_FORCE, course_id=course_id)
    return {(row.assignment_id, row.item_id): Cancellation.of(row.gives_full_marks) for row in rows}
