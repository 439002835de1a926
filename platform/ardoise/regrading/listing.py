"""A course's answered items, those that changed since their answers were graded first."""

from dataclasses import dataclass

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from ardoise import access
from ardoise.access import Entry, Seat
from ardoise.accounts.people import Account
from ardoise.gradebook.cancelling import cancelled_in
from ardoise.gradebook.inputs import Column
from ardoise.models import PublicationRow, PublishedItemRow, ResultRow, SubmissionRow, WorkRow
from ardoise.models.regrades import Fate, RegradedSubmissionRow, RegradeRow
from ardoise.regrading.reports import Regrade, confirmed_regrades
from ardoise.regrading.scope import is_a_students, is_an_attempt
from ardoise.site import Site
from ardoise.submissions.results import is_latest_result

_COLUMN = (WorkRow.assignment_id, WorkRow.item_id)


@dataclass(frozen=True)
class Line:
    entry: Entry
    students: int
    outdated: int
    """How many answers were graded on another version than the live one."""
    preview_id: int | None
    is_cancelled: bool

    @property
    def needs_attention(self) -> bool:
        return bool(self.outdated or self.preview_id)


@dataclass(frozen=True)
class Listing:
    seat: Seat
    lines: tuple[Line, ...]
    past: tuple[Regrade, ...]


def open_listing(site: Site, viewer: Account, course_id: str) -> Listing:
    with site.database.reading() as session:
        seat = access.enter_course(site, session, viewer, course_id)
        access.require_teacher(seat.member)
        students, outdated = _students(session, seat), _outdated(session, seat)
        previews, cancelled = _previews(session, seat), cancelled_in(session, course_id)
        past = confirmed_regrades(session, RegradeRow.course_id == course_id)
    lines = (
        Line(
            seat.at(assignment, item_id),
            students.get(column, 0),
            outdated.get(column, 0),
            previews.get(column),
            column in cancelled,
        )
        for assignment in seat.course.outline.assignments
        for item_id in assignment.items
        if (column := (assignment.id, item_id)) in students or column in cancelled
    )
    return Listing(seat, tuple(lines), tuple(past))


def count_to_regrade(site: Site, seat: Seat) -> int:
    """How many items need the teacher. It reads only the answers to superseded versions."""
    access.require_teacher(seat.member)
    with site.database.reading() as session:
        found = _outdated(session, seat).keys() | _previews(session, seat).keys()
    assignments = seat.course.outline.assignments
    return sum((each.id, item_id) in found for each in assignments for item_id in each.items)


def _students(session: Session, seat: Seat) -> dict[Column, int]:
    has_answered = exists().where(SubmissionRow.work_id == WorkRow.id)
    counts = (
        select(*_COLUMN, func.count())
        .where(WorkRow.course_id == seat.course.id, is_a_students(), has_answered)
        .group_by(*_COLUMN)
    )
    return {(assignment_id, item_id): n for assignment_id, item_id, n in session.execute(counts)}


def _outdated(session: Session, seat: Seat) -> dict[Column, int]:
    live = [item.version_id for item in seat.course.items.values()]
    published = select(PublishedItemRow.version_id).join(PublicationRow).distinct()
    superseded = set(session.scalars(published.filter_by(course_id=seat.course.id))) - set(live)
    if not superseded:
        return {}
    # A result that a regrade left on purpose is not offered again. One that it failed on is.
    was_settled = exists().where(
        RegradedSubmissionRow.submission_id == SubmissionRow.id,
        RegradedSubmissionRow.fate.in_((Fate.SPARED, Fate.MISFIT)),
        RegradedSubmissionRow.regrade_id == RegradeRow.id,
        RegradeRow.version_id.in_(live),
    )
    counts = (
        select(*_COLUMN, func.count())
        .select_from(ResultRow)
        .join(SubmissionRow, is_latest_result())
        .join(WorkRow)
        .where(ResultRow.version_id.in_(superseded), WorkRow.course_id == seat.course.id)
        .where(is_a_students(), is_an_attempt(), ~was_settled)
        .group_by(*_COLUMN)
    )
    return {(assignment_id, item_id): n for assignment_id, item_id, n in session.execute(counts)}


def _previews(session: Session, seat: Seat) -> dict[Column, int]:
    rows = session.scalars(
        select(RegradeRow).filter_by(course_id=seat.course.id, confirmed_at=None)
    )
    return {(row.assignment_id, row.item_id): row.id for row in rows}
