"""Compares previewed results with current ones."""

from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, case, exists, literal, or_
from sqlalchemy.orm import Session, aliased

from ardoise.policy.marks.calculation import overall_score
from ardoise.policy.marks.inputs import Fact
from ardoise.runtime.course_cache import CourseCache
from ardoise.runtime.grading.results import read_result
from ardoise.storage.models import ResultRow, SubmissionRow
from ardoise.storage.models.regrades import (
    MarkingRow,
    PreviewRow,
    RegradedSubmissionRow,
    RegradeOutcome,
    RegradeRow,
)
from ardoise.teaching.marking.records import is_latest_marking
from ardoise.teaching.marking.reweighting import needs_marking_again, reweighted
from ardoise.teaching.marking.rubrics import Marking, written_parts
from ardoise.teaching.marking.scoring import marked_result, score_so_far
from ardoise.teaching.regrading.scope import covered
from ardoise_graders.base.results import Result, Status
from ardoise_graders.question import Question

_SETBACKS = {Status.INVALID: RegradeOutcome.MISFIT, Status.ERROR: RegradeOutcome.FAULT}


@dataclass(frozen=True)
class ResultChange:
    submission_id: int
    result_number: int
    """Of the result that counts now; 0 if there is none."""
    was_a_fault: bool
    fate: RegradeOutcome
    status: Status
    score: float | None
    marked: Result | None = None
    """The new result, if it has a rubric or staff's marking."""
    costs_later: bool = False
    """The answer has no score yet, and would get a lower one from the same marking."""
    needs_marking_again: bool = False
    """The rubric has gained a line, so staff's marking stays on the earlier one."""
    loses_spared_points: bool = False
    """An earlier regrade spared its result, and this one gives it less."""

    @property
    def fact(self) -> Fact:
        fact = Fact(self.status, self.score)
        if self.marked and (rubric := self.marked.rubric):
            return replace(fact, rubric_share=rubric.share, rubric_score=rubric.score)
        return fact


def changes_of(
    session: Session, course_cache: CourseCache, regrade: RegradeRow
) -> list[ResultChange]:
    """For a preview that has nothing left to grade."""
    question = _layout(course_cache, regrade.version_id)
    # Only answers that staff mark need their results unpacked.
    is_written = or_(
        literal(bool(written_parts(question))),
        ResultRow.status == Status.PENDING,
        PreviewRow.status == Status.PENDING,
        MarkingRow.number.is_not(None),
    )
    rows = session.execute(
        covered(regrade)
        .add_columns(ResultRow.number, ResultRow.status)
        .add_columns(PreviewRow.status, PreviewRow.score, ResultRow.version_id)
        .add_columns(*(case((is_written, row.content)) for row in (ResultRow, PreviewRow)))
        .add_columns(MarkingRow.content, _is_still_spared(), ResultRow.score)
        .add_columns(ResultRow.rubric_share, ResultRow.rubric_score)
        .outerjoin(MarkingRow, is_latest_marking())
        .where(PreviewRow.status.is_not(None))
        .order_by(SubmissionRow.id)
    )
    changes = []
    for sent_id, number, was, status, score, *rest in rows:
        graded_on, old, new, marking, is_spared, old_score, share, given = rest
        fate = _SETBACKS.get(status, RegradeOutcome.REGRADED)
        change = ResultChange(sent_id, number or 0, was is Status.ERROR, fate, status, score)
        if new and fate is RegradeOutcome.REGRADED:
            change = _with_marking(change, question, read_result(new), marking)
            if was is Status.PENDING:
                secured = score_so_far(_layout(course_cache, graded_on), read_result(old))
                left = score_so_far(question, change.marked or read_result(new))
                change = replace(change, costs_later=left < secured)
        if is_spared and change.fate is RegradeOutcome.REGRADED:
            before = Fact(was, old_score, rubric_share=share, rubric_score=given)
            falls = change.costs_later or overall_score(change.fact) < overall_score(before)
            change = replace(change, loses_spared_points=falls)
        changes.append(change)
    return changes


def _is_still_spared() -> ColumnElement[bool]:
    """Of a submission: a regrade spared it, and none has replaced its result since."""
    spared, later = RegradedSubmissionRow, aliased(RegradedSubmissionRow)
    was_replaced = exists().where(
        later.submission_id == spared.submission_id,
        later.fate == RegradeOutcome.REGRADED,
        later.result_number >= spared.result_number,
    )
    return exists().where(
        spared.submission_id == SubmissionRow.id,
        spared.fate == RegradeOutcome.SPARED,
        ~was_replaced,
    )


def _layout(course_cache: CourseCache, version_id: str) -> Question:
    """Parts have the same ids, labels and weights in every variant."""
    return course_cache.version(version_id).variants[0].question


def _with_marking(
    change: ResultChange, question: Question, new: Result, content: str | None
) -> ResultChange:
    if new.rubric:
        change = replace(change, marked=new)
    # Code whose rubric is gone is graded by its tests alone.
    if content is None or (question.can_run and not new.rubric):
        return change
    marking, parts = Marking.model_validate_json(content), written_parts(question)
    if not marking.parts.keys() <= parts.keys():
        return replace(change, fate=RegradeOutcome.MISFIT)
    marked = marked_result(question, new, reweighted(marking, parts))
    change = replace(change, needs_marking_again=needs_marking_again(marking, parts))
    return replace(change, status=marked.status, score=marked.score, marked=marked)
