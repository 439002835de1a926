"""Tells a student of the remarks written after they had made the mistake."""

from dataclasses import dataclass

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.policy import access
from ardoise.policy.access import CourseContext
from ardoise.runtime.course import Item
from ardoise.runtime.site import Site
from ardoise.storage.models import SubmissionRow, WorkRow
from ardoise.storage.models.insight import BehaviourRow, RemarkReadingRow, RemarkRow


@dataclass(frozen=True)
class News:
    remark_id: int
    text: str
    item: Item
    submission_id: int
    """The student's latest with that mistake."""


def news_for(site: Site, context: CourseContext) -> list[News]:
    """Newest first."""
    with site.database.reading() as session:
        return _unread(session, context)


def dismiss(site: Site, viewer: Account, course_id: str, remark_id: int) -> None:
    """The remark stays with the verdict. Does nothing if the viewer has no such notice."""
    with site.database.writing() as session:
        context = access.enter_course(site, session, viewer, course_id)
        if any(news.remark_id == remark_id for news in _unread(session, context)):
            session.add(RemarkReadingRow(remark_id=remark_id, account_id=viewer.id))


def _unread(session: Session, context: CourseContext) -> list[News]:
    course, account_id = context.course, context.member.account.id
    was_read = exists().where(
        RemarkReadingRow.remark_id == RemarkRow.id, RemarkReadingRow.account_id == account_id
    )
    key = (RemarkRow.id, RemarkRow.text, RemarkRow.item_id, WorkRow.assignment_id)
    query = (
        select(*key, func.max(SubmissionRow.id))
        .join_from(WorkRow, BehaviourRow)
        .join(SubmissionRow, SubmissionRow.id == BehaviourRow.submission_id)
        .join(RemarkRow, RemarkRow.behaviour == BehaviourRow.behaviour)
        .where(WorkRow.course_id == course.id, context.terms.teams.work_of(account_id), ~was_read)
        .where(RemarkRow.course_id == course.id, RemarkRow.item_id == WorkRow.item_id)
        .group_by(*key, RemarkRow.written_at)
        # Whoever has made the mistake since got the remark with their verdict.
        .having(func.max(SubmissionRow.received_at) <= RemarkRow.written_at)
        .order_by(RemarkRow.written_at.desc(), RemarkRow.id, WorkRow.assignment_id)
    )
    news = {
        remark_id: News(remark_id, text, course.items[item_id], submission_id)
        for remark_id, text, item_id, assignment_id, submission_id in session.execute(query)
        if item_id in course.items and context.sees_scores(course.assignment(assignment_id))
    }
    return list(news.values())
