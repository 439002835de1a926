"""What would become of each submission, once its preview meets the result that counts now."""

from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, case, exists, or_
from sqlalchemy.orm import Session, aliased

from ardoise.catalog.library import Library
from ardoise.marking.records import is_latest_marking, unpack_marking
from ardoise.marking.reweighting import needs_marking_again, reweighted
from ardoise.marking.rubrics import written_parts
from ardoise.marking.scoring import marked_result, score_so_far
from ardoise.models import ResultRow, SubmissionRow
from ardoise.models.regrades import Fate, MarkingRow, PreviewRow, RegradedSubmissionRow, RegradeRow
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
    needs_marking_again: bool = False
    """The rubric has gained a line, so staff's marking stays on the earlier one."""
    loses_spared_points: bool = False
    """An earlier regrade spared its result, and this one gives it less."""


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
        .add_columns(MarkingRow.content, _is_still_spared(), ResultRow.score)
        .outerjoin(MarkingRow, is_latest_marking())
        .where(PreviewRow.status.is_not(None))
        .order_by(SubmissionRow.id)
    )
    changes, question = [], _layout(library, regrade.version_id)
    for sent_id, account_id, number, was, status, score, *rest in rows:
        graded_on, old, new, marking, is_spared, old_score = rest
        fate = _SETBACKS.get(status, Fate.REGRADED)
        change = Change(sent_id, account_id, number or 0, was is Status.ERROR, fate, status, score)
        if new and fate is Fate.REGRADED:
            change = _with_marking(change, question, read_result(new), marking)
            if was is Status.PENDING:
                secured = score_so_far(_layout(library, graded_on), read_result(old))
                left = score_so_far(question, change.marked or read_result(new))
                change = replace(change, costs_later=left < secured)
        if is_spared and change.fate is Fate.REGRADED:
            falls = change.costs_later or (change.score or 0) < (old_score or 0)
            change = replace(change, loses_spared_points=falls)
        changes.append(change)
    return changes


def _is_still_spared() -> ColumnElement[bool]:
    """Of a submission: a regrade spared it, and none has replaced its result since."""
    spared, later = RegradedSubmissionRow, aliased(RegradedSubmissionRow)
    was_replaced = exists().where(
        later.submission_id == spared.submission_id,
        later.fate == Fate.REGRADED,
        later.result_number >= spared.result_number,
    )
    return exists().where(
        spared.submission_id == SubmissionRow.id, spared.fate == Fate.SPARED, ~was_replaced
    )


def _layout(library: Library, version_id: str) -> Question:
    """Parts have the same ids, labels and weights in every variant."""
    return library.version(version_id).variants[0].question


def _with_marking(change: Change, question: Question, new: Result, content: str | None) -> Change:
    if content is None:
        return change
    marking, parts = unpack_marking(content), written_parts(question)
    if not marking.parts.keys() <= parts.keys():
        return replace(change, fate=Fate.MISFIT)
    marked = marked_result(question, new, reweighted(marking, parts))
    change = replace(change, needs_marking_again=needs_marking_again(marking, parts))
    return replace(change, status=marked.status, score=marked.score, marked=marked)
