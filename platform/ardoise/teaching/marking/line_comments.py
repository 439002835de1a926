"""Staff's comments on the lines of submitted code."""

from dataclasses import dataclass

from sqlalchemy import func, select

from ardoise.accounts.people import Account
from ardoise.base.errors import Forbidden
from ardoise.coursework.listing import LineComment
from ardoise.runtime.site import Site
from ardoise.storage.models import Role, SubmissionRow, WorkRow
from ardoise.storage.models.line_comments import LineCommentRow
from ardoise.teaching.marking.answers import WrittenAnswer

MAX_COMMENTS = 200
"""On one submission."""
MAX_OFFERED = 30


class TooManyComments(Exception):
    pass


@dataclass(frozen=True)
class TypedComment:
    line: int
    text: str
    replaces: int | None = None


def may_change(written: WrittenAnswer, comment: LineComment | LineCommentRow) -> bool:
    """An assistant changes their own comments, and a teacher anyone's."""
    member = written.pile.entry.member
    return member.role is Role.TEACHER or member.account.id == comment.marker_id


def save_comment(site: Site, written: WrittenAnswer, typed: TypedComment) -> None:
    """An edit of a comment that was deleted meanwhile brings it back."""
    with site.database.writing() as session:
        rows = session.scalars(
            select(LineCommentRow).filter_by(submission_id=written.submission_id)
        ).all()
        row = next((each for each in rows if each.id == typed.replaces), None)
        if row and not may_change(written, row):
            raise Forbidden
        if row is None:
            if len(rows) >= MAX_COMMENTS:
                raise TooManyComments
            row = LineCommentRow(submission_id=written.submission_id)
            session.add(row)
        elif row.text == typed.text:
            return
        row.line, row.text = typed.line, typed.text
        row.marker_id, row.written_at = written.pile.entry.member.account.id, site.clock()


def delete_comment(site: Site, written: WrittenAnswer, comment_id: int | None) -> None:
    with site.database.writing() as session:
        rows = session.scalars(
            select(LineCommentRow).filter_by(submission_id=written.submission_id)
        ).all()
        if row := next((each for each in rows if each.id == comment_id), None):
            if not may_change(written, row):
                raise Forbidden
            session.delete(row)


def earlier_comments(site: Site, marker: Account, written: WrittenAnswer) -> list[str]:
    """Their own in this course: those on this exercise first, then the most used."""
    place = written.pile.entry.place
    uses_here = func.count().filter(WorkRow.item_id == place.item_id)
    query = (
        select(LineCommentRow.text)
        .join_from(LineCommentRow, SubmissionRow)
        .join(WorkRow)
        .where(LineCommentRow.marker_id == marker.id, WorkRow.course_id == place.course_id)
        .group_by(LineCommentRow.text)
        .order_by(uses_here.desc(), func.count().desc(), func.max(LineCommentRow.id).desc())
        .limit(MAX_OFFERED)
    )
    with site.database.reading() as session:
        return list(session.scalars(query))
