"""The class by its items."""

from dataclasses import dataclass
from functools import partial

from sqlalchemy.orm import Session

from ardoise import access
from ardoise.access import Seat
from ardoise.accounts.people import Account, Member, members_of
from ardoise.catalog.course import Course
from ardoise.gradebook.facts import facts_of_course
from ardoise.gradebook.marks import Marks, course_marks
from ardoise.site import Site


@dataclass(frozen=True)
class Row:
    student: Member
    marks: Marks
    """Each assignment and each of its items, in order, those that take no answer included."""


@dataclass(frozen=True)
class Grid:
    course: Course
    rows: tuple[Row, ...]
    """By login. Staff have none."""


def staff_grid(site: Site, viewer: Account, course_id: str) -> Grid:
    """The viewer's students. Raises `Forbidden` for a student. `history` opens a cell."""
    with site.database.reading() as session:
        seat = access.enter_course(site, session, viewer, course_id)
        access.require_staff(seat.member)
        return _grid_for(session, seat)


def visible_grid(site: Site, viewer: Account, course_id: str) -> Grid:
    """The same, except that a student gets their own row."""
    with site.database.reading() as session:
        return _grid_for(session, access.enter_course(site, session, viewer, course_id))


def whole_grid(session: Session, course: Course) -> Grid:
    """Every student and every mark: for commands, which hold the data folder anyway."""
    facts = facts_of_course(session, course.id)
    students = [member for member in members_of(session, course.id) if not member.is_staff]
    rows = (Row(each, course_marks(course, facts.get(each.account.id, {}))) for each in students)
    return Grid(course, tuple(rows))


def own_marks(session: Session, seat: Seat) -> Marks:
    account_id = seat.member.account.id
    facts = facts_of_course(session, seat.course.id, account_id).get(account_id, {})
    return course_marks(seat.course, facts, partial(access.sees_scores, seat.member))


def _grid_for(session: Session, seat: Seat) -> Grid:
    if not seat.member.is_staff:
        return Grid(seat.course, (Row(seat.member, own_marks(session, seat)),))
    rows = whole_grid(session, seat.course).rows
    return Grid(
        seat.course, tuple(row for row in rows if access.sees_work_of(seat.member, row.student))
    )
