"""Why the marks on a page or in a file may not be final."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from ardoise.policy.access import CourseContext
from ardoise.policy.marks.inputs import WHOLE
from ardoise.storage.models.marks import CachedMarkRow
from ardoise.teaching.gradebook.scope import is_seen_by
from ardoise_graders.items.course import Assignment


@dataclass(frozen=True)
class Caveats:
    pending: int
    """How many of the viewer's students have an answer that awaits its score."""
    being_sat: tuple[Assignment, ...]
    """Exams whose drafts have not all been collected."""
    unreleased: tuple[Assignment, ...]


def caveats(session: Session, context: CourseContext, assignment_id: str = WHOLE) -> Caveats:
    """From the cache, for one assignment or the whole course."""
    listed = [one for one in context.course.outline.assignments if assignment_id in (WHOLE, one.id)]
    pending = select(func.count()).where(
        *awaits_score(context.course.id, assignment_id),
        is_seen_by(context.member, CachedMarkRow.enrolment_id),
    )
    return Caveats(
        pending=session.scalars(pending).one(),
        being_sat=tuple(each for each in listed if each.id in context.terms.uncollected),
        unreleased=tuple(each for each in listed if not context.terms.is_released(each)),
    )


def awaits_score(course_id: str, assignment_id: str) -> list[ColumnElement[bool]]:
    return [
        CachedMarkRow.course_id == course_id,
        CachedMarkRow.assignment_id == assignment_id,
        CachedMarkRow.is_pending.is_(True),
    ]
