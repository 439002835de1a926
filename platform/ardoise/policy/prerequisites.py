"""Assignments that open once another is passed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from sqlalchemy import exists, select, union
from sqlalchemy.orm import Session

from ardoise.accounts.people import Member
from ardoise.policy.marks.calculation import assignment_mark
from ardoise.policy.marks.inputs import StudentRecord
from ardoise.policy.marks.records import records_of
from ardoise.runtime.course import Course
from ardoise.storage.models import WorkRow
from ardoise.storage.models.deadlines import SittingRow
from ardoise.storage.models.teams import TeamMemberRow
from ardoise_graders.items.course import Assignment

IsShown = Callable[[Assignment], bool]


def unlocked(
    session: Session,
    course: Course,
    student: Member,
    assignments: Sequence[Assignment],
    is_shown: IsShown,
) -> frozenset[str]:
    """The ids of those that the student has begun, or has passed all the requirements of."""
    begun = {assignment_id for _, assignment_id in begun_in(session, course.id, student.account.id)}
    if waiting := [each for each in assignments if each.id not in begun]:
        record = records_of(session, course, [student])[student.account.id]
        begun.update(each.id for each in waiting if qualifies(course, each, record, is_shown))
    return frozenset(begun)


def begun_in(
    session: Session, course_id: str, account_id: int | None = None
) -> set[tuple[int, str]]:
    """Account and assignment ids, wherever they or their team opened an item or an exam."""
    own = {} if account_id is None else {"account_id": account_id}
    in_a_team = select(TeamMemberRow.account_id, TeamMemberRow.assignment_id).filter_by(
        course_id=course_id, **own
    )
    has_work = exists().where(
        WorkRow.course_id == course_id, WorkRow.account_id == TeamMemberRow.team_id
    )
    queries = (
        select(table.account_id, table.assignment_id).filter_by(course_id=course_id, **own)
        for table in (WorkRow, SittingRow)
    )
    rows = session.execute(union(*queries, in_a_team.where(has_work)))
    return {(account, assignment) for account, assignment in rows}


def qualifies(
    course: Course, assignment: Assignment, record: StudentRecord, is_shown: IsShown
) -> bool:
    """A mark that the student cannot see passes nothing, or the opening would tell it."""
    required = filter(None, map(course.assignment, assignment.requires))
    return all(is_shown(each) and _has_passed(course, each, record) for each in required)


def _has_passed(course: Course, assignment: Assignment, record: StudentRecord) -> bool:
    mark = assignment_mark(course, assignment, record)
    # Nobody is locked out for want of a marker: until then, a rubric is scored like the tests.
    if awaited := [each.to_review for each in mark.items if each.to_review]:
        hoped = {each.submission_id: replace(each, rubric_score=each.score) for each in awaited}
        mark = assignment_mark(course, assignment, record.supposing(hoped))
    # The figure on the student's page passes too, if rounding brought it up to the pass mark.
    earned = max(mark.exact or Fraction(0), Fraction(mark.points or 0))
    return mark.standing.is_left_out or earned >= Fraction(mark.out_of * assignment.pass_mark)
