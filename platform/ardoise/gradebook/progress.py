"""Where one person stands in a course."""

from collections.abc import Mapping
from dataclasses import dataclass

from ardoise import access
from ardoise.access import Seat
from ardoise.accounts.people import Account
from ardoise.assignments.rules import Phase
from ardoise.catalog.course import Item
from ardoise.gradebook.marks import Marks, Record
from ardoise.gradebook.own import seen_marks
from ardoise.gradebook.records import record_of
from ardoise.site import Site


@dataclass(frozen=True)
class Progress:
    seat: Seat
    marks: Marks
    """For a student, an assignment that they may not read yet lists no items."""
    record: Record
    """It holds what is withheld too, so it is not for showing."""
    phases: Mapping[str, Phase]
    """By assignment id, as students have them."""
    unpublished: tuple[Item, ...]
    """For staff only. Their place has `UNPUBLISHED` for an assignment id."""


def progress(site: Site, viewer: Account, course_id: str) -> Progress:
    with site.database.reading() as session:
        seat = access.enter_course(site, session, viewer, course_id)
        record = record_of(session, seat, seat.member)
    course = seat.course
    return Progress(
        seat=seat,
        marks=seen_marks(seat, record),
        record=record,
        phases={each.id: seat.phase_of(each) for each in course.outline.assignments},
        unpublished=course.items_of(course.unpublished) if seat.member.is_staff else (),
    )
