"""Why the marks on a page or in a file may not be final."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from ardoise.access import Seat
from ardoise.gradebook.inputs import WHOLE
from ardoise.gradebook.scope import is_seen_by
from ardoise.models.marks import CachedMarkRow
from ardoise_graders.items.course import Assignment


@dataclass(frozen=True)
class Caveats:
    pending: int
    """How many of the viewer's students have an answer that awaits its score."""
    being_sat: tuple[Assignment, ...]
    """Exams whose drafts have not all been collected."""
    unreleased: tuple[Assignment, ...]


def caveats(session: Session, seat: Seat, assignment_id: str = WHOLE) -> Caveats:
    """From the cache, for one assignment or the whole course."""
    listed = [one for one in seat.course.outline.assignments if assignment_id in (WHOLE, one.id)]
    pending = select(func.count()).where(
        *awaits_score(seat.course.id, assignment_id),
        is_seen_by(seat.member, CachedMarkRow.enrolment_id),
    )
    return Caveats(
        pending=session.scalars(pending).one(),
        being_sat=tuple(each for each in listed if each.id in seat.terms.uncollected),
        unreleased=tuple(each for each in listed if not seat.terms.is_released(each)),
    )


def awaits_score(course_id: str, assignment_id: str) -> list[ColumnElement[bool]]:
    return [
        CachedMarkRow.course_id == course_id,
        CachedMarkRow.assignment_id == assignment_id,
        CachedMarkRow.item_id == WHOLE,
        CachedMarkRow.is_pending.is_(True),
    ]
