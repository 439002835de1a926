"""What a teacher sees of the marks that go to an LMS, and can do about them."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, case, func, select, update
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, Member, students_in
from ardoise.base.errors import NotFound
from ardoise.base.ids import LARGEST_ID
from ardoise.lms.columns import delete_column
from ardoise.lms.links import CourseLink, own_link
from ardoise.lms.pending_scores import students_of
from ardoise.lms.registry import all_platforms
from ardoise.lms.scores import Score
from ardoise.policy.access import CourseContext
from ardoise.policy.courses import teachers_context
from ardoise.runtime.background_tasks import Task
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow
from ardoise.storage.models.lms import Fault, LmsColumnRow, LmsLinkRow, LmsMemberRow, LmsScoreRow
from ardoise_graders.items.course import Assignment


class DeliveryState(StrEnum):
    FAILED = "failed"
    WAITING = "waiting"
    SENT = "sent"


_STATE = case(
    (LmsScoreRow.sent_at.is_not(None), DeliveryState.SENT.value),
    (LmsScoreRow.due_at.is_not(None), DeliveryState.WAITING.value),
    else_=DeliveryState.FAILED.value,
).label("state")


@dataclass(frozen=True)
class Delivery:
    student: Account
    column_id: int
    score: Score
    state: DeliveryState
    at: datetime | None
    """When it was sent, or will next be tried."""
    fault: Fault | None
    detail: str


@dataclass(frozen=True)
class LmsColumn:
    id: int
    title: str
    assignment: Assignment | None
    """None if it is no longer published."""
    awaits_release: bool
    counts: Counter[str]
    """By state."""


@dataclass(frozen=True)
class LinkReport:
    link: CourseLink
    students: int
    members_listed_at: datetime | None
    columns: list[LmsColumn]
    troubles: list[Delivery]

    @property
    def titles(self) -> dict[int, str]:
        return {column.id: column.title for column in self.columns}


@dataclass(frozen=True)
class LmsReport:
    context: CourseContext
    has_lms: bool
    links: list[LinkReport]
    strangers: list[Account]
    """Students whom no linked course knows, and whose marks therefore go nowhere."""


@dataclass(frozen=True)
class ColumnReport:
    context: CourseContext
    link: CourseLink
    column: LmsColumn
    deliveries: list[Delivery]


def report(site: Site, viewer: Account, course_id: str) -> LmsReport:
    with site.database.reading() as session:
        context = teachers_context(site, session, viewer, course_id)
        rows = select(LmsLinkRow).filter_by(course_id=course_id).order_by(LmsLinkRow.id)
        links = [_link_report(session, context, row) for row in session.scalars(rows).all()]
        heard = select(LmsMemberRow.account_id).filter_by(has_left=False).join(LmsLinkRow)
        known = set(session.scalars(heard.filter_by(course_id=course_id)))
        students = [each.account for each in students_in(session, course_id)]
        strangers = [each for each in students if links and each.id not in known]
        return LmsReport(context, bool(all_platforms(session)), links, strangers)


def column_report(site: Site, viewer: Account, course_id: str, column_id: int) -> ColumnReport:
    with site.database.reading() as session:
        context = teachers_context(site, session, viewer, course_id)
        link = _link_with(site, session, viewer, course_id, column_id)
        shown = _worth_showing(students_of(session, link))
        column = next(
            each for each in _columns(session, context, link, shown) if each.id == column_id
        )
        deliveries = _deliveries(session, link, shown & (LmsScoreRow.column_id == column_id))
        return ColumnReport(context, link, column, deliveries)


def send_again(
    site: Site, viewer: Account, course_id: str, link_id: int, column_id: int | None = None
) -> int:
    """All of a column's scores, or else those of the link that met a fault. Returns how many."""
    with site.database.writing() as session:
        link = own_link(site, session, viewer, course_id, link_id)
        columns = select(LmsColumnRow.id).filter_by(link_id=link.id)
        which: ColumnElement[bool] = LmsScoreRow.fault.is_not(None)
        if column_id is not None:
            _link_with(site, session, viewer, course_id, column_id)
            which = LmsScoreRow.column_id == column_id
        students = [each.account.id for each in students_of(session, link)]
        chosen = (LmsScoreRow.column_id.in_(columns), LmsScoreRow.account_id.in_(students), which)
        count = session.scalar(select(func.count()).select_from(LmsScoreRow).where(*chosen))
        afresh = {"tries": 0, "sent_at": None, "fault": None, "fault_detail": ""}
        session.execute(update(LmsScoreRow).where(*chosen).values(due_at=site.clock(), **afresh))
    site.tasks.wake(Task.SEND_MARKS)
    return count or 0


def forget_column(site: Site, viewer: Account, course_id: str, column_id: int) -> None:
    """For an activity that was deleted. One that still exists is found again."""
    with site.database.writing() as session:
        link = _link_with(site, session, viewer, course_id, column_id)
        delete_column(session, column_id)
        session.get_one(LmsLinkRow, link.id).revision += 1


def _link_with(
    site: Site, session: Session, viewer: Account, course_id: str, column_id: int
) -> CourseLink:
    column = session.get(LmsColumnRow, column_id) if column_id <= LARGEST_ID else None
    if column is None:
        raise NotFound
    return own_link(site, session, viewer, course_id, column.link_id)


def _link_report(session: Session, context: CourseContext, row: LmsLinkRow) -> LinkReport:
    link = CourseLink.of(session, row)
    students = students_of(session, link)
    shown = _worth_showing(students)
    troubles = _deliveries(session, link, shown & LmsScoreRow.fault.is_not(None))
    columns = _columns(session, context, link, shown)
    return LinkReport(link, len(students), row.members_listed_at, columns, troubles)


def _worth_showing(students: list[Member]) -> ColumnElement[bool]:
    """The failure of someone who has left cannot be sent again, so it would stay for ever."""
    is_theirs = LmsScoreRow.account_id.in_([each.account.id for each in students])
    return is_theirs | LmsScoreRow.sent_at.is_not(None)


def _columns(
    session: Session, context: CourseContext, link: CourseLink, which: ColumnElement[bool]
) -> list[LmsColumn]:
    states = select(LmsScoreRow.column_id, _STATE).join(LmsColumnRow).filter_by(link_id=link.id)
    listed = states.where(which).subquery()
    keys = (listed.c.column_id, listed.c.state)
    tally = session.execute(select(*keys, func.count()).group_by(*keys)).all()
    assignments = {each.id: each for each in context.course.outline.assignments}
    rows = select(LmsColumnRow).filter_by(link_id=link.id).order_by(LmsColumnRow.id)
    columns = []
    for row in session.scalars(rows):
        assignment = assignments.get(row.assignment_id)
        title = row.title or (assignment.title if assignment else row.assignment_id)
        awaits_release = assignment is not None and not context.terms.is_released(assignment)
        counts = Counter({state: count for column_id, state, count in tally if column_id == row.id})
        columns.append(LmsColumn(row.id, title, assignment, awaits_release, counts))
    places = {assignment_id: place for place, assignment_id in enumerate(assignments)}
    return sorted(columns, key=lambda c: places[c.assignment.id] if c.assignment else len(places))


def _deliveries(session: Session, link: CourseLink, which: ColumnElement[bool]) -> list[Delivery]:
    query = (
        select(LmsScoreRow, AccountRow, _STATE)
        .join_from(LmsScoreRow, AccountRow)
        .join(LmsColumnRow)
        .where(LmsColumnRow.link_id == link.id, which)
        .order_by(LmsScoreRow.column_id, AccountRow.family_name, AccountRow.name, AccountRow.id)
    )
    return [
        Delivery(
            *(Account.of(account), row.column_id, Score.of(row), DeliveryState(state)),
            *(row.sent_at or row.due_at, row.fault, row.fault_detail),
        )
        for row, account, state in session.execute(query)
    ]
