"""What students are told of a regrade, and never before they may see their scores."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import and_, select, update

from ardoise.accounts.people import Account
from ardoise.coursework.history import view_submission
from ardoise.policy import access
from ardoise.policy.access import CourseContext
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow
from ardoise.storage.models.regrades import (
    RegradedMarkRow,
    RegradedSubmissionRow,
    RegradeOutcome,
    RegradeRow,
)
from ardoise.teaching.regrading.reports import Regrade, Shift, confirmed_regrades
from ardoise_graders.items.course import Assignment


@dataclass(frozen=True)
class Notice:
    regrade: Regrade
    shift: Shift | None
    """None if the earlier mark was never shown."""


@dataclass(frozen=True)
class Note:
    """What the latest regrade did to one submission."""

    regrade: Regrade
    assignment: Assignment | None
    timezone: str
    is_kept: bool
    score_before: float | None
    """None if it had none, or if its author never saw it."""


def unread_notices(site: Site, context: CourseContext) -> list[Notice]:
    """Newest first."""
    unread = select(RegradedMarkRow).filter_by(account_id=context.member.account.id, read_at=None)
    with site.database.reading() as session:
        rows = {row.regrade_id: row for row in session.scalars(unread)}
        wanted = (RegradeRow.id.in_(rows), RegradeRow.course_id == context.course.id)
        regrades = confirmed_regrades(session, *wanted) if rows else []
    return [
        Notice(regrade, None if rows[regrade.id].was_withheld else Shift.of(rows[regrade.id]))
        for regrade in regrades
        if _may_be_told(context, regrade)
    ]


def dismiss(site: Site, viewer: Account, course_id: str, regrade_id: int) -> None:
    """Says nothing of whether there was such a notice, and leaves one that is still withheld."""
    with site.database.writing() as session:
        context = access.enter_course(site, session, viewer, course_id)
        wanted = (RegradeRow.id == regrade_id, RegradeRow.course_id == course_id)
        if any(_may_be_told(context, each) for each in confirmed_regrades(session, *wanted)):
            own = update(RegradedMarkRow).filter_by(regrade_id=regrade_id, account_id=viewer.id)
            session.execute(own.values(read_at=context.now))


def regraded_among(site: Site, submission_ids: Collection[int]) -> set[int]:
    """Only these can have a note. Checks no right."""
    column = RegradedSubmissionRow.submission_id
    with site.database.reading() as session:
        return set(session.scalars(select(column).where(column.in_(submission_ids))))


def note_on(site: Site, viewer: Account, submission_id: int) -> Note | None:
    """For whoever may see the submission's result."""
    was = and_(
        ResultRow.submission_id == submission_id,
        ResultRow.number == RegradedSubmissionRow.result_number,
    )
    latest = (
        select(RegradeRow.id, RegradedSubmissionRow.fate, ResultRow.score)
        .join_from(RegradedSubmissionRow, RegradeRow)
        .outerjoin(ResultRow, was)
        .where(RegradedSubmissionRow.submission_id == submission_id)
        .order_by(RegradeRow.confirmed_at.desc(), RegradeRow.id.desc())
    )
    with site.database.reading() as session:
        if (found := session.execute(latest).first()) is None:
            return None
        regrade_id, fate, score = found
        [regrade] = confirmed_regrades(session, RegradeRow.id == regrade_id)
        own = session.get(RegradedMarkRow, (regrade_id, viewer.id))
    context = view_submission(site, viewer, submission_id).context
    if not _may_be_told(context, regrade):
        return None
    score_before = None if own and own.was_withheld else score
    assignment = context.course.assignment(regrade.place.assignment_id)
    zone = context.course.outline.timezone
    return Note(regrade, assignment, zone, fate is not RegradeOutcome.REGRADED, score_before)


def _may_be_told(context: CourseContext, regrade: Regrade) -> bool:
    assignment = context.course.assignment(regrade.place.assignment_id)
    return (
        assignment is not None
        and context.sees_items(assignment)
        and context.sees_scores(assignment)
    )
