"""Tells whether answers have changed since they were analysed."""

import hashlib

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from ardoise.runtime.course import ItemRef
from ardoise.storage.models import EnrolmentRow, ResultRow, Role, SubmissionRow, WorkRow
from ardoise.storage.models.teams import TeamMemberRow

_IS_BY_STAFF = exists().where(
    EnrolmentRow.course_id == WorkRow.course_id,
    EnrolmentRow.account_id == WorkRow.account_id,
    EnrolmentRow.role != Role.STUDENT,
)


def stamp_of(session: Session, place: ItemRef) -> str:
    """It counts results too, since a new one can change which answer makes the mark."""
    answers = (
        select(func.count(), func.count(ResultRow.number), func.max(SubmissionRow.id))
        .select_from(WorkRow)
        .where(WorkRow.course_id == place.course_id, WorkRow.assignment_id == place.assignment_id)
        .where(WorkRow.item_id == place.item_id, ~_IS_BY_STAFF)
        .join(SubmissionRow, SubmissionRow.work_id == WorkRow.id)
        .outerjoin(ResultRow, ResultRow.submission_id == SubmissionRow.id)
    )
    teams = select(TeamMemberRow.account_id, TeamMemberRow.team_id, TeamMemberRow.left_after)
    teams = teams.filter_by(course_id=place.course_id, assignment_id=place.assignment_id)
    facts = [sorted(map(tuple, session.execute(query))) for query in (answers, teams)]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
