"""Which of a student's attempts at a code exercise staff review. Their mark decides."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from ardoise.accounts.people import Member
from ardoise.policy.marks.calculation import item_mark, marking_rules
from ardoise.policy.marks.records import records_of
from ardoise.runtime.course import Course


def worth_reviewing(
    session: Session, course: Course, assignment_id: str, students: Iterable[Member]
) -> set[int]:
    """Ids of the submissions that await a review, or that count and have had theirs.

    Overrides are left aside, since they may be undone.
    """
    if (assignment := course.assignment(assignment_id)) is None:
        return set()
    items = [item for item in course.items_of(assignment) if item.kind == "code"]
    found = set()
    for record in records_of(session, course, students, assignment_id=assignment_id).values():
        rules = marking_rules(record, assignment)
        for item in items:
            mark = item_mark(item, record.facts.get((assignment_id, item.id), ()), rules)
            if mark.to_review:
                found.add(mark.to_review.submission_id)
            if mark.counted and mark.counted.rubric_score is not None:
                found.add(mark.counted.submission_id)
    return found
