"""Where one person stands in a course."""

from collections.abc import Mapping
from dataclasses import dataclass

from ardoise import access
from ardoise.access import Seat
from ardoise.accounts.people import Account
from ardoise.assignments.rules import Phase
from ardoise.catalog.course import Item
from ardoise.gradebook.marks import Marks
from ardoise.gradebook.own import own_marks
from ardoise.site import Site


@dataclass(frozen=True)
class Progress:
    seat: Seat
    marks: Marks
    """For a student, an assignment that they may not read yet lists no items."""
    phases: Mapping[str, Phase]
    """By assignment id, as students have them."""
    unpublished: tuple[Item, ...]
    """For staff only. Their place has `UNPUBLISHED` for an assignment id."""


def progress(site: Site, viewer: Account, course_id: str) -> Progress:
    with site.database.reading() as session:
        seat = access.enter_course(site, session, viewer, course_id)
        marks = own_marks(session, seat)
    course = seat.course
    return Progress(
        seat=seat,
        marks=marks,
        phases={each.id: seat.phase_of(each) for each in course.outline.assignments},
        unpublished=course.items_of(course.unpublished) if seat.member.is_staff else (),
    )
