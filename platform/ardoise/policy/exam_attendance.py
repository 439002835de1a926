"""The row that says that a student is at an exam."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.policy.access import CourseContext
from ardoise.policy.rules import Phase, phase
from ardoise.storage.models.deadlines import SittingRow
from ardoise_graders.items.course import Assignment, Mode


def is_sitting(context: CourseContext, assignment: Assignment) -> bool:
    """Whether it is an exam, open to this student now. Staff sit none."""
    rules = context.rules_of(assignment)
    return rules.mode is Mode.EXAM and phase(rules, context.now) is Phase.OPEN


def attend(session: Session, context: CourseContext, exam: Assignment) -> SittingRow:
    """Starts the student's clock if need be, and schedules the collection of their drafts."""
    key = {
        "course_id": context.course.id,
        "account_id": context.member.account.id,
        "assignment_id": exam.id,
    }
    row = session.scalar(select(SittingRow).filter_by(**key))
    row = row or SittingRow(**key, started_at=context.now)
    row.collected_at = None
    session.add(row)
    return row
