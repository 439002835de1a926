"""What would become of each submission, once its preview meets the result that counts now."""

from dataclasses import dataclass, replace

from sqlalchemy import case, or_
from sqlalchemy.orm import Session

from ardoise.catalog.library import Library
from ardoise.marking.records import is_latest_marking, unpack_marking
from ardoise.marking.rubrics import written_parts
from ardoise.marking.scoring import marked_result, score_so_far
from ardoise.models import ResultRow, SubmissionRow
from ardoise.models.regrades import Fate, MarkingRow, PreviewRow, RegradeRow
from ardoise.regrading.scope import covered
from ardoise.submissions.results import read_result
from ardoise_graders.kinds.base import Question
from ardoise_graders.results import Result, Status

_SETBACKS = {Status.INVALID: Fate.MISFIT, Status.ERROR: Fate.FAULT}


@dataclass(frozen=True)
class Change:
    submission_id: int
    account_id: int
    result_number: int
    """Of the result that counts now; 0 if there is none."""
    was_a_fault: bool
    fate: Fate
    status: Status
    score: float | None
    marked: Result | None = None
    """The new result, where staff's marking makes it differ from the preview's."""
    costs_later: bool = False
    """The answer has no score yet, and would get a lower one from the same marking."""


def changes_of(session: Session, library: Library, regrade: RegradeRow) -> list[Change]:
    """For a preview that has nothing left to grade."""
    # Only answers that staff mark need their results unpacked.
    is_written = or_(
        ResultRow.status == Status.PENDING,
        PreviewRow.status == Status.PENDING,
        MarkingRow.number.is_not(None),
    )
    rows = session.execute(
        covered(regrade)
        .add_columns(SubmissionRow.account_id, ResultRow.number, ResultRow.status)
        .add_columns(PreviewRow.status, PreviewRow.score, ResultRow.version_id)
        .add_columns(*(case((is_written, row.content)) for row in (ResultRow, PreviewRow)))
        .add_columns(MarkingRow.content)
        .outerjoin(MarkingRow, is_latest_marking())
        .where(PreviewRow.status.is_not(None))
        .order_by(SubmissionRow.id)
    )
    changes, question = [], _layout(library, regrade.version_id)
    for sent_id, account_id, number, was, status, score, graded_on, old, new, marking in rows:
        fate = _SETBACKS.get(status, Fate.REGRADED)
        change = Change(sent_id, account_id, number or 0, was is Status.ERROR, fate, status, score)
        if new and fate is Fate.REGRADED:
            change = _with_marking(change, question, read_result(new), marking)
            if was is Status.PENDING:
                secured = score_so_far(_layout(library, graded_on), read_result(old))
                left = score_so_far(question, change.marked or read_result(new))
                change = replace(change, costs_later=left < secured)
        changes.append(change)
    return changes


def _layout(library: Library, version_id: str) -> Question:
    """Parts have the same ids, labels and weights in every variant."""
    return library.version(version_id).variants[0].question


def _with_marking(change: Change, question: Question, new: Result, content: str | None) -> Change:
    if content is None:
        return change
    marking = unpack_marking(content)
    if not marking.parts.keys() <= written_parts(question).keys():
        return replace(change, fate=Fate.MISFIT)
    marked = marked_result(question, new, marking)
    return replace(change, status=marked.status, score=marked.score, marked=marked)
