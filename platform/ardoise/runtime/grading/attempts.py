"""Spending and giving back attempts. Only an answer that can earn a score holds one."""

from collections.abc import Mapping
from itertools import count

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select
from sqlalchemy.orm import Session

from ardoise.storage.models import AttemptRow, SubmissionRow, WorkRow
from ardoise.storage.statements import execute

_OF_WORK = AttemptRow.work_id == bindparam("work_id")
_COUNT = select(func.count()).where(_OF_WORK)
_HELD = select(AttemptRow.number).where(_OF_WORK)
_ANY = select(AttemptRow.number).where(_OF_WORK).limit(1)
_HIGHEST_AND_OWN = select(
    select(func.max(AttemptRow.number)).where(_OF_WORK).scalar_subquery(),
    select(AttemptRow.number).filter_by(submission_id=bindparam("id")).scalar_subquery(),
)
_SPEND = insert(AttemptRow)


def spent(session: Session, work_id: int) -> int:
    return int(execute(session, _COUNT, work_id=work_id).scalar_one())


def has_spent_any(session: Session, work_id: int) -> bool:
    return bool(execute(session, _ANY, work_id=work_id).all())


def spent_by_item(
    session: Session, course_id: str, is_theirs: ColumnElement[bool]
) -> Mapping[tuple[str, str], int]:
    """By assignment id and item id. After a regrade, it may be fewer than were sent."""
    place = (WorkRow.assignment_id, WorkRow.item_id)
    counts = (
        select(*place, func.count())
        .join_from(WorkRow, AttemptRow)
        .where(WorkRow.course_id == course_id, is_theirs)
        .group_by(*place)
    )
    return {(assignment_id, item_id): n for assignment_id, item_id, n in session.execute(counts)}


def hold(session: Session, submission: SubmissionRow) -> bool:
    """Gives the submission an attempt, unless it has one. False if none is left."""
    work_id, limit = submission.work_id, submission.attempts_allowed
    highest, own = execute(session, _HIGHEST_AND_OWN, work_id=work_id, id=submission.id).one()
    if own is not None:
        return True
    number = (highest or 0) + 1
    if limit is not None and number > limit:
        # One that was given back has left a gap.
        held = set(execute(session, _HELD, work_id=work_id).scalars())
        if len(held) >= limit:
            return False
        number = next(number for number in count(1) if number not in held)
    execute(session, _SPEND, work_id=work_id, number=number, submission_id=submission.id)
    return True


def give_back(session: Session, submission: SubmissionRow) -> None:
    session.execute(delete(AttemptRow).filter_by(submission_id=submission.id))
