"""The row that says that a student is at an exam."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.access import Seat
from ardoise.assignments.rules import Phase, phase
from ardoise.models.terms import SittingRow
from ardoise_graders.items.course import Assignment, Mode


def is_sitting(seat: Seat, assignment: Assignment) -> bool:
    """Whether it is an exam, open to this student now. Staff sit none."""
    rules = seat.rules_of(assignment)
    return rules.mode is Mode.EXAM and phase(rules, seat.now) is Phase.OPEN


def attend(session: Session, seat: Seat, exam: Assignment) -> SittingRow:
    """Starts the student's clock, unless it has started, and has the bell take their drafts."""
    key = {
        "course_id": seat.course.id,
        "account_id": seat.member.account.id,
        "assignment_id": exam.id,
    }
    row = session.scalar(select(SittingRow).filter_by(**key))
    row = row or SittingRow(**key, started_at=seat.now)
    row.collected_at = None
    session.add(row)
    return row
