"""A course's answered items, those that changed since their answers were graded first."""

from dataclasses import dataclass

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.policy import access
from ardoise.policy.access import CourseContext, ItemContext
from ardoise.policy.courses import teachers_context
from ardoise.policy.marks.cancellations import cancellations
from ardoise.policy.marks.inputs import Column
from ardoise.runtime.grading.results import is_latest_result
from ardoise.runtime.site import Site
from ardoise.storage.models import (
    PublicationRow,
    PublishedItemRow,
    ResultRow,
    SubmissionRow,
    WorkRow,
)
from ardoise.storage.models.regrades import RegradedSubmissionRow, RegradeOutcome, RegradeRow
from ardoise.teaching.regrading.reports import Regrade, confirmed_regrades
from ardoise.teaching.regrading.scope import is_a_students, is_an_attempt

_COLUMN = (WorkRow.assignment_id, WorkRow.item_id)


@dataclass(frozen=True)
class RegradeLine:
    entry: ItemContext
    students: int
    outdated: int
    """How many answers were graded on another version than the live one."""
    preview_id: int | None
    is_cancelled: bool

    @property
    def needs_attention(self) -> bool:
        return bool(self.outdated or self.preview_id)


@dataclass(frozen=True)
class RegradeList:
    context: CourseContext
    lines: tuple[RegradeLine, ...]
    past: tuple[Regrade, ...]


def open_listing(site: Site, viewer: Account, course_id: str) -> RegradeList:
    with site.database.reading() as session:
        context = teachers_context(site, session, viewer, course_id)
        students, outdated = _students(session, context), _outdated(session, context)
        previews, cancelled = _previews(session, context), cancellations(session, course_id)
        past = confirmed_regrades(session, RegradeRow.course_id == course_id)
    lines = (
        RegradeLine(
            context.at(assignment, item_id),
            students.get(column, 0),
            outdated.get(column, 0),
            previews.get(column),
            column in cancelled,
        )
        for assignment in context.course.outline.assignments
        for item_id in assignment.items
        if (column := (assignment.id, item_id)) in students or column in cancelled
    )
    return RegradeList(context, tuple(lines), tuple(past))


def count_to_regrade(site: Site, context: CourseContext) -> int:
    """How many items need the teacher. It reads only the answers to superseded versions."""
    access.require_teacher(context.member)
    with site.database.reading() as session:
        found = _outdated(session, context).keys() | _previews(session, context).keys()
    assignments = context.course.outline.assignments
    return sum((each.id, item_id) in found for each in assignments for item_id in each.items)


def _students(session: Session, context: CourseContext) -> dict[Column, int]:
    has_answered = exists().where(SubmissionRow.work_id == WorkRow.id)
    counts = (
        select(*_COLUMN, func.count())
        .where(WorkRow.course_id == context.course.id, is_a_students(), has_answered)
        .group_by(*_COLUMN)
    )
    return {(assignment_id, item_id): n for assignment_id, item_id, n in session.execute(counts)}


def _outdated(session: Session, context: CourseContext) -> dict[Column, int]:
    live = [item.version_id for item in context.course.items.values()]
    published = select(PublishedItemRow.version_id).join(PublicationRow).distinct()
    superseded = set(session.scalars(published.filter_by(course_id=context.course.id))) - set(live)
    if not superseded:
        return {}
    # A result that a regrade left on purpose is not offered again. One that it failed on is.
    was_settled = exists().where(
        RegradedSubmissionRow.submission_id == SubmissionRow.id,
        RegradedSubmissionRow.fate.in_((RegradeOutcome.SPARED, RegradeOutcome.MISFIT)),
        RegradedSubmissionRow.regrade_id == RegradeRow.id,
        RegradeRow.version_id.in_(live),
    )
    counts = (
        select(*_COLUMN, func.count())
        .select_from(ResultRow)
        .join(SubmissionRow, is_latest_result())
        .join(WorkRow)
        .where(ResultRow.version_id.in_(superseded), WorkRow.course_id == context.course.id)
        .where(is_a_students(), is_an_attempt(), ~was_settled)
        .group_by(*_COLUMN)
    )
    return {(assignment_id, item_id): n for assignment_id, item_id, n in session.execute(counts)}


def _previews(session: Session, context: CourseContext) -> dict[Column, int]:
    rows = session.scalars(
        select(RegradeRow).filter_by(course_id=context.course.id, confirmed_at=None)
    )
    return {(row.assignment_id, row.item_id): row.id for row in rows}
