"""Where one person stands in a course."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ardoise import access
from ardoise.access import Seat
from ardoise.accounts.people import Account
from ardoise.assignments.rules import Phase, phase
from ardoise.catalog.course import Item
from ardoise.gradebook.grid import own_marks
from ardoise.gradebook.marks import AssignmentMark, Marks
from ardoise.site import Site


@dataclass(frozen=True)
class Progress:
    seat: Seat
    marks: Marks
    """For a student, an assignment that has not opened lists no items."""
    phases: Mapping[str, Phase]
    """By assignment id, as students have them."""
    unpublished: tuple[Item, ...]
    """For staff only. Their place has `UNPUBLISHED` for an assignment id."""


def progress(site: Site, viewer: Account, course_id: str) -> Progress:
    now = site.clock()
    with site.database.reading() as session:
        seat = access.enter_course(site, session, viewer, course_id)
        marks = own_marks(session, seat)

    def shown(mark: AssignmentMark) -> AssignmentMark:
        is_open = access.sees_items(seat.member, mark.assignment, now)
        return mark if is_open else replace(mark, items=())

    course = seat.course
    return Progress(
        seat=seat,
        marks=Marks(tuple(map(shown, marks.assignments))),
        phases={each.id: phase(each.rules, now) for each in course.outline.assignments},
        unpublished=course.items_of(course.unpublished) if seat.member.is_staff else (),
    )
