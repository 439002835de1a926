"""Every mark of a class, computed afresh: for exports, the API and commands."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member, students_in
from ardoise.policy import access
from ardoise.policy.courses import students_seen
from ardoise.policy.marks.class_marks import class_marks
from ardoise.policy.marks.records import blank_marks
from ardoise.policy.marks.values import Marks, points_on
from ardoise.policy.marks.visible import own_marks
from ardoise.runtime.course import Course
from ardoise.runtime.site import Site
from ardoise.teaching.gradebook.scope import enter_as_staff


@dataclass(frozen=True)
class GridRow:
    student: Member
    marks: Marks
    """Each assignment and each of its items, in order, those that take no answer included."""


@dataclass(frozen=True)
class Grid:
    course: Course
    rows: tuple[GridRow, ...]
    """By login. Staff and withdrawn students have none."""
    blank: Marks
    """What each column is out of."""

    def points_of(self, row: GridRow) -> dict[str, Decimal | None]:
        """By assignment id, each out of its column's maximum."""
        pairs = zip(row.marks.assignments, self.blank.assignments, strict=True)
        return {mark.assignment.id: points_on(mark, blank.out_of) for mark, blank in pairs}

    def total_of(self, row: GridRow) -> Decimal | None:
        return points_on(row.marks, self.blank.out_of)


def staff_grid(site: Site, viewer: Account, course_id: str, group: str = "") -> Grid:
    """The viewer's students, or those of them in a group. Raises `Forbidden` for a student."""
    with site.database.reading() as session:
        context = enter_as_staff(site, session, viewer, course_id)
        students = [
            each for each in students_seen(session, context) if not group or group in each.groups
        ]
        return _grid(session, context.course, students)


def visible_grid(site: Site, viewer: Account, course_id: str) -> Grid:
    """The same, except that a student gets their own row."""
    with site.database.reading() as session:
        context = access.enter_course(site, session, viewer, course_id)
        if not context.member.is_staff:
            row = GridRow(context.member, own_marks(session, context))
            return Grid(
                context.course, (row,), blank_marks(session, context.course, context.sees_scores)
            )
        return _grid(session, context.course, students_seen(session, context))


def whole_grid(session: Session, course: Course) -> Grid:
    """Every student and mark, unchecked: commands have access to all the data anyway."""
    return _grid(session, course, students_in(session, course.id))


def _grid(session: Session, course: Course, students: Sequence[Member]) -> Grid:
    rows = tuple(map(GridRow, students, class_marks(session, course, students)))
    return Grid(course, rows, blank_marks(session, course))
