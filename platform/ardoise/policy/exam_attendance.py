"""The row that says that a student is at an exam."""

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from ardoise.policy.access import CourseContext
from ardoise.policy.rules import Phase, phase
from ardoise.storage.models.deadlines import SittingRow
from ardoise.storage.statements import execute, new_id, parameters
from ardoise_graders.items.course import Assignment, Mode

_FIND = select(SittingRow.id, SittingRow.collected_at).filter_by(
    **parameters("course_id", "account_id", "assignment_id")
)
_START = insert(SittingRow)


def is_sitting(context: CourseContext, assignment: Assignment) -> bool:
    """Whether it is an exam, open to this student now. Staff sit none."""
    rules = context.rules_of(assignment)
    return rules.mode is Mode.EXAM and phase(rules, context.now) is Phase.OPEN


def attend(session: Session, context: CourseContext, exam: Assignment) -> int:
    """Starts the student's clock if need be, and schedules the collection of their drafts.

    Returns the sitting's id.
    """
    key = {
        "course_id": context.course.id,
        "account_id": context.member.account.id,
        "assignment_id": exam.id,
    }
    if (row := execute(session, _FIND, **key).first()) is None:
        return new_id(session, _START, {**key, "started_at": context.now})
    if row.collected_at:
        session.get_one(SittingRow, row.id).collected_at = None
    return int(row.id)
