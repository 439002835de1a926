"""What each student has sent to each item of an assignment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from ardoise.accounts.people import Member
from ardoise.policy.marks.calculation import assignment_mark
from ardoise.policy.marks.inputs import Fact
from ardoise.policy.marks.records import records_of
from ardoise.policy.marks.values import ItemMark
from ardoise.policy.teams.membership import load_teams
from ardoise.runtime.course import Course
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Assignment


@dataclass(frozen=True)
class HandedIn:
    student: Member
    team_number: int | None
    item_id: str
    attempts: Sequence[Fact]
    """In the order of receipt, with those that could not be read."""
    final: Fact
    """The one that makes the mark. While that may change, or if none does, the latest."""


def handed_in(
    session: Session,
    course: Course,
    assignment: Assignment,
    students: Sequence[Member],
    item_id: str = "",
) -> Iterator[HandedIn]:
    """In the order of `students`. Checks no right."""
    records = records_of(session, course, students, assignment_id=assignment.id)
    teams = load_teams(session, course.outline, None, assignment.id)
    for student in students:
        record = records[student.account.id]
        if not record.facts:
            continue
        mark = assignment_mark(course, assignment, record)
        team = teams.of(student.account.id, assignment.id)
        for each in [item_id] if item_id else assignment.items:
            if attempts := record.facts.get((assignment.id, each)):
                final = _final(attempts, mark.item(each))
                yield HandedIn(student, team.number if team else None, each, attempts, final)


def _final(attempts: Sequence[Fact], mark: ItemMark | None) -> Fact:
    if mark and mark.counted and not mark.is_pending:
        return mark.counted
    return ([each for each in attempts if each.status is not Status.INVALID] or attempts)[-1]
