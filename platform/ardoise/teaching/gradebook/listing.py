"""One page of the grid. The database sorts and cuts the cache, so the class is never loaded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, SQLColumnExpression, and_, func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import MAX_FIELD_LENGTH, Account, Member, members_where, normal_text
from ardoise.base.errors import NotFound
from ardoise.base.paging import nearest_page
from ardoise.base.text import folded
from ardoise.policy.access import CourseContext
from ardoise.policy.marks.inputs import TOTAL, WHOLE, Column
from ardoise.policy.marks.records import blank_marks
from ardoise.policy.marks.values import Marks
from ardoise.runtime.course import Course
from ardoise.runtime.site import Site
from ardoise.storage.models import EnrolmentRow
from ardoise.storage.models.marks import CachedMarkRow, CachedStudentRow
from ardoise.teaching.gradebook.cache import refresh
from ardoise.teaching.gradebook.cells import STORED_COLUMNS, CachedMark
from ardoise.teaching.gradebook.item_cells import item_sort_key, read_item_cells
from ardoise.teaching.gradebook.scope import enter_as_staff, groups_seen, is_in, is_seen_by
from ardoise.teaching.gradebook.warnings import Caveats, awaits_score, caveats
from ardoise_graders.items.course import Assignment, Outline

PAGE_SIZE = 50


@dataclass(frozen=True)
class Heading:
    column: Column
    out_of: Decimal
    title: str = ""
    """Empty for the total."""

    @property
    def key(self) -> str:
        """What names it in an address."""
        return f"mark.{self.column[1] or self.column[0]}" if self.title else "total"


@dataclass(frozen=True)
class Query:
    search: str = ""
    group: str = ""
    only_pending: bool = False
    sort: str = "name"
    """`name`, `group`, or a heading's key."""
    is_descending: bool = False
    page: int = 1


@dataclass(frozen=True)
class StudentLine:
    student: Member
    cells: Mapping[Column, CachedMark]


@dataclass(frozen=True)
class GradebookPage:
    context: CourseContext
    assignment: Assignment | None
    query: Query
    """As it was understood."""
    headings: tuple[Heading, ...]
    lines: tuple[StudentLine, ...]
    count: int
    """On all pages."""
    pages: int
    groups: Sequence[str]
    caveats: Caveats


def listing(
    site: Site, viewer: Account, course_id: str, assignment_id: str | None, query: Query
) -> GradebookPage:
    """Students by one assignment's exercises, or by the course's assignments."""
    with site.database.reading() as session:
        context = enter_as_staff(site, session, viewer, course_id)
    refresh(site, course_id)
    shown = assignment_id or first_view(context.course.outline)
    with site.database.reading() as session:
        headings = headings_of(blank_marks(session, context.course), shown)
        conditions = _conditions(context, shown, query)
        count = session.scalars(select(func.count()).where(*conditions)).one()
        page, pages = nearest_page(query.page, count, PAGE_SIZE)
        query = replace(query, page=page)
        column = next((each.column for each in headings if each.key == query.sort), None)
        ids = _page_of_students(session, conditions, query, context.course, column)
        return GradebookPage(
            context=context,
            assignment=context.course.assignment(shown),
            query=query,
            headings=headings,
            lines=_lines(session, ids, context.course, shown),
            count=count,
            pages=pages,
            groups=groups_seen(session, context),
            caveats=caveats(session, context, shown),
        )


def _conditions(
    context: CourseContext, assignment_id: str, query: Query
) -> list[ColumnElement[bool]]:
    student = CachedStudentRow.enrolment_id
    conditions = [
        CachedStudentRow.course_id == context.course.id,
        is_seen_by(context.member, student),
    ]
    for word in folded(normal_text(query.search[:MAX_FIELD_LENGTH])).split():
        conditions.append(CachedStudentRow.search_key.contains(word, autoescape=True))
    if query.group:
        conditions.append(is_in((normal_text(query.group),), student))
    if query.only_pending:
        waiting = select(CachedMarkRow.enrolment_id)
        conditions.append(
            student.in_(waiting.where(*awaits_score(context.course.id, assignment_id)))
        )
    return conditions


def _page_of_students(
    session: Session,
    conditions: list[ColumnElement[bool]],
    query: Query,
    course: Course,
    column: Column | None,
) -> Sequence[int]:
    student = CachedStudentRow.enrolment_id
    students = select(student).where(*conditions)
    key: SQLColumnExpression[Any]
    key = CachedStudentRow.group_key if query.sort == "group" else CachedStudentRow.name_key
    if column:
        is_theirs = and_(
            CachedMarkRow.course_id == CachedStudentRow.course_id,
            CachedMarkRow.enrolment_id == student,
            CachedMarkRow.assignment_id == column[0],
        )
        students = students.join(CachedMarkRow, is_theirs)
        assignment = course.assignment(column[0]) if column[1] != WHOLE else None
        key = item_sort_key(assignment, column[1]) if assignment else CachedMarkRow.sort_key
    order = key.desc() if query.is_descending else key.asc()
    students = students.order_by(order, CachedStudentRow.name_key, student)
    return session.scalars(students.limit(PAGE_SIZE).offset((query.page - 1) * PAGE_SIZE)).all()


def _lines(
    session: Session, enrolment_ids: Sequence[int], course: Course, assignment_id: str
) -> tuple[StudentLine, ...]:
    row, assignment = CachedMarkRow, course.assignment(assignment_id)
    marks = select(row.enrolment_id, row.assignment_id, row.item_cells, *STORED_COLUMNS)
    marks = marks.where(row.enrolment_id.in_(enrolment_ids))
    if assignment:
        marks = marks.where(row.assignment_id == assignment_id)
    items = course.items_of(assignment) if assignment else ()
    cells: dict[int, dict[Column, CachedMark]] = {each: {} for each in enrolment_ids}
    for key, its_id, item_cells, *stored in session.execute(marks):
        cells[key][its_id, WHOLE] = CachedMark.unpack(stored)
        for item_id, cell in read_item_cells(item_cells, items):
            cells[key][its_id, item_id] = cell
    students = members_where(session, EnrolmentRow.id.in_(enrolment_ids))
    return tuple(
        StudentLine(students[each], cells[each]) for each in enrolment_ids if each in students
    )


def first_view(outline: Outline) -> str:
    """The course's own view adds nothing to a lone assignment's, unless it has a scale."""
    is_lone = len(outline.assignments) == 1 and outline.scale is None
    return outline.assignments[0].id if is_lone else WHOLE


def headings_of(blank: Marks, assignment_id: str) -> tuple[Heading, ...]:
    """Those of what is worth points, then the total."""
    if assignment_id == WHOLE:
        assignments = (
            Heading((each.assignment.id, WHOLE), each.out_of, each.assignment.title)
            for each in blank.assignments
            if any(one.item.points for one in each.items)
        )
        return (*assignments, Heading(TOTAL, blank.out_of))
    mark = blank.assignment(assignment_id)
    if mark is None:
        raise NotFound
    items = (
        Heading((assignment_id, each.item.id), each.out_of, each.item.title)
        for each in mark.items
        if each.item.points
    )
    return (*items, Heading((assignment_id, WHOLE), mark.out_of))
