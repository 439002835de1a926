"""The courses that a person is in."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise import access
from ardoise.access import Seat
from ardoise.accounts.people import HAS_ACCESS, Account, starts_courses
from ardoise.catalog.course import Place
from ardoise.errors import NotFound
from ardoise.models import EnrolmentRow, PublicationRow, PublishedItemRow
from ardoise.site import Site
from ardoise_graders.items.version import Asset
from ardoise_graders.messages import storable


def courses_of(site: Site, viewer: Account) -> tuple[Seat, ...]:
    """Each of the viewer's courses, with their role in it, by title."""
    enrolled = select(EnrolmentRow.course_id).filter_by(account_id=viewer.id).where(HAS_ACCESS)
    with site.database.reading() as session:
        course_ids = session.scalars(enrolled).all()
        seats = [access.enter_course(site, session, viewer, each) for each in course_ids]
    return tuple(sorted(seats, key=lambda seat: (seat.course.outline.title, seat.course.id)))


def may_start_course(site: Site, viewer: Account) -> bool:
    with site.database.reading() as session:
        return starts_courses(session, viewer)


def open_course(site: Site, viewer: Account, course_id: str) -> Seat:
    """The live course and the viewer's role in it, or `NotFound`."""
    with site.database.reading() as session:
        return access.enter_course(site, session, viewer, course_id)


def teachers_seat(site: Site, session: Session, viewer: Account, course_id: str) -> Seat:
    seat = access.enter_course(site, session, viewer, course_id)
    access.require_teacher(seat.member)
    return seat


def read_asset(site: Site, viewer: Account, place: Place, version_id: str, name: str) -> Asset:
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
    if asset := site.library.version(version_id).assets.get(name):
        return asset
    raise NotFound
