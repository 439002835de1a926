"""Submitted code, line by line, with what staff wrote beside it. Checks no right."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.storage.models import AccountRow, SubmissionRow
from ardoise.storage.models.line_comments import LineCommentRow
from ardoise_graders.question import Answer, Question, Unreadable

COMMENT_COUNT = (
    select(func.count())
    .where(LineCommentRow.submission_id == SubmissionRow.id)
    .correlate(SubmissionRow)
    .scalar_subquery()
)


@dataclass(frozen=True)
class LineComment:
    id: int
    line: int
    text: str
    marker_id: int
    marker: str


@dataclass(frozen=True)
class Listing:
    source: str
    language: str
    comments: Sequence[LineComment] = ()

    @property
    def lines(self) -> list[str]:
        # As compilers count them: `splitlines` also breaks at a form feed.
        return re.split(r"\r\n?|\n", self.source.rstrip())


def listing_of(
    session: Session, submission_id: int, question: Question, answer: Answer
) -> Listing | None:
    """None for anything but code. A notebook gives the code that was graded."""
    if not question.can_run or not isinstance(answer, str):
        return None
    with suppress(Unreadable):
        answer = question.read(answer)
    comment = LineCommentRow
    rows = session.execute(
        select(comment.id, comment.line, comment.text, comment.marker_id, AccountRow.name)
        .join_from(comment, AccountRow)
        .where(comment.submission_id == submission_id)
        .order_by(comment.line, comment.id)
    )
    return Listing(answer, question.editor_language, [LineComment(*row) for row in rows])
