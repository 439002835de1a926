"""Where one person stands in a course."""

from dataclasses import dataclass

from ardoise.accounts.people import Account
from ardoise.policy import access
from ardoise.policy.access import CourseContext
from ardoise.policy.marks.inputs import StudentRecord
from ardoise.policy.marks.records import record_of
from ardoise.policy.marks.summaries import summarise
from ardoise.policy.marks.values import Marks
from ardoise.policy.marks.visible import seen_marks
from ardoise.runtime.course import Item
from ardoise.runtime.site import Site


@dataclass(frozen=True)
class Progress:
    context: CourseContext
    marks: Marks
    """For a student, an assignment that they may not read yet lists no items."""
    record: StudentRecord
    """It holds what is withheld too, so it is not for showing."""
    unpublished: tuple[Item, ...]
    """For staff only. Their place has `UNPUBLISHED` for an assignment id."""


def progress(site: Site, viewer: Account, course_id: str) -> Progress:
    with site.database.reading() as session:
        context = access.enter_course(site, session, viewer, course_id)
        record = record_of(session, context, context.member)
    summarise(site, record)
    course = context.course
    return Progress(
        context=context,
        marks=seen_marks(context, record),
        record=record,
        unpublished=course.items_of(course.unpublished) if context.member.is_staff else (),
    )
