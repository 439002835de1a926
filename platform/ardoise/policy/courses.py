"""The courses that a person is in."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import HAS_ACCESS, Account, Member, starts_courses, students_in
from ardoise.base.errors import CannotProceed, NotFound, Refused
from ardoise.policy import access
from ardoise.policy.access import CourseContext
from ardoise.runtime.course import Course, Item, ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models import CourseRow, EnrolmentRow, PublicationRow, PublishedItemRow
from ardoise_graders.base.messages import storable
from ardoise_graders.base.names import composed
from ardoise_graders.items.version import Asset, Download


def courses_of(site: Site, viewer: Account) -> tuple[CourseContext, ...]:
    """Each of the viewer's courses, with their role in it, by title."""
    enrolled = select(EnrolmentRow.course_id).filter_by(account_id=viewer.id).where(HAS_ACCESS)
    with site.database.reading() as session:
        course_ids = session.scalars(enrolled).all()
        contexts = [access.enter_course(site, session, viewer, each) for each in course_ids]
    return tuple(
        sorted(contexts, key=lambda context: (context.course.outline.title, context.course.id))
    )


def may_start_course(site: Site, viewer: Account) -> bool:
    with site.database.reading() as session:
        return starts_courses(session, viewer)


def open_course(site: Site, viewer: Account, course_id: str) -> CourseContext:
    """The live course and the viewer's role in it, or `NotFound`."""
    with site.database.reading() as session:
        return access.enter_course(site, session, viewer, course_id)


def own_items(site: Site, viewer: Account, course_id: str, assignment_id: str) -> tuple[Item, ...]:
    """In the viewer's order. Raises `Refused` while its page lists none."""
    context = open_course(site, viewer, course_id)
    assignment = context.published(assignment_id)
    if reason := context.barrier(assignment):
        raise Refused(reason)
    return context.course.items_of(assignment, context.item_ids(assignment))


def teachers_context(
    site: Site, session: Session, viewer: Account, course_id: str
) -> CourseContext:
    context = access.enter_course(site, session, viewer, course_id)
    access.require_teacher(context.member)
    return context


def students_seen(session: Session, context: CourseContext) -> list[Member]:
    """By login. For an assistant, those of their own groups."""
    students = students_in(session, context.course.id)
    return [each for each in students if access.sees_work_of(context.member, each)]


def read_asset(
    site: Site, viewer: Account, place: ItemRef, version_id: str, name: str
) -> Asset | Download:
    """A file of any version that the item has had, under the item's rule of access."""
    was_published = (
        select(PublishedItemRow)
        .filter_by(item_id=place.item_id, version_id=storable(version_id))
        .join(PublicationRow)
        .filter_by(course_id=place.course_id)
    )
    with site.database.reading() as session:
        access.enter_item(site, session, viewer, place)
        if not session.scalar(select(was_published.exists())):
            raise NotFound
    if asset := site.course_cache.version(version_id).served(name):
        return asset
    raise NotFound


def published_course(site: Site, session: Session, course_id: str) -> Course:
    if course := site.course_cache.course(session, composed(course_id)):
        return course
    known = ", ".join(sorted(session.scalars(select(CourseRow.id)))) or "none"
    raise CannotProceed(
        f"No course {course_id!r} is published in this data folder (it has: {known}). "
        "Check --data, or run `ardoise publish` first."
    )
