"""Reads the little that a mark needs of work whose every answer has a score and no rubric.

A large class has sent 300,000 answers, so the database sums up those that are in time.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, Integer, Select, and_, bindparam, case, func, select
from sqlalchemy.orm import Session

from ardoise.runtime.grading.results import is_latest_result
from ardoise.storage.bulk import driver_rows, time_reader
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise_graders.base.results import Status

_NOT_PLAIN = 2.0
"""Above any score."""
_FEW = 100
_IDS = bindparam("ids", type_=Integer, expanding=True, literal_execute=True)
"""Written into the statement, which takes only so many parameters."""
_IS_LATE = SubmissionRow.received_at > bindparam("due")


@dataclass(frozen=True)
class PlainWork:
    rows: Sequence[tuple[int, int, str, float | None, float | None]]
    """Each work's id, account and item, its best score up to the date, and its best of all."""
    late: Mapping[int, Sequence[tuple[datetime, float]]]
    """By work id, the time and score of each answer after the date that did better, in order."""
    others: Collection[int]
    """The accounts that have work which is not plain. Their rows mean nothing."""


def read_plain_work(
    session: Session,
    course_id: str,
    assignment_id: str,
    account_ids: Collection[int],
    due: datetime | None,
) -> PlainWork:
    place = {"course_id": course_id, "assignment_id": assignment_id}
    # Looking for each answer's latest result takes half as long again, and few have two.
    for is_regraded in (False, True):
        query = _summed_up(bool(due), is_regraded)
        rows = driver_rows(session, query, **place, ids=list(account_ids), due=due)
        others = {row[1] for row in rows if row[3] == _NOT_PLAIN}
        if len(others) <= _FEW:
            break
    beaten = {row[0]: row[3] for row in rows if row[3] != row[4] and row[1] not in others}
    late = defaultdict(list)
    if due:
        read_time = time_reader(session)
        answers = driver_rows(session, _late(is_regraded), ids=list(beaten), due=due)
        for work_id, at, score in sorted(answers, key=itemgetter(1)):
            if (best := beaten[work_id]) is None or score > best:
                late[work_id].append((read_time(at), score))
    return PlainWork(rows, late, others)


@cache
def _summed_up(has_due: bool, is_regraded: bool) -> Select[*tuple[Any, ...]]:
    result = ResultRow
    is_sure: list[ColumnElement[bool]] = [] if is_regraded else [result.number == 1]
    is_plain = and_(
        result.status == Status.GRADED,
        result.rubric_share.is_(None),
        ~SubmissionRow.is_collected,
        *is_sure,
    )
    in_time = case(
        (is_plain, case((~_IS_LATE, result.score)) if has_due else result.score),
        (and_(result.status == Status.INVALID, result.score.is_(None), *is_sure), None),
        else_=_NOT_PLAIN,
    )
    # In the order of the index, so that nothing is sorted.
    work = (WorkRow.account_id, WorkRow.item_id, WorkRow.id)
    return (
        select(WorkRow.id, *work[:2], func.max(in_time), func.max(result.score))
        .join_from(WorkRow, SubmissionRow)
        .outerjoin(result, _is_its_result(is_regraded))
        .where(WorkRow.course_id == bindparam("course_id"), WorkRow.account_id.in_(_IDS))
        .where(WorkRow.assignment_id == bindparam("assignment_id"))
        .group_by(*work)
    )


@cache
def _late(is_regraded: bool) -> Select[int, datetime, float | None]:
    return (
        select(SubmissionRow.work_id, SubmissionRow.received_at, ResultRow.score)
        .join_from(SubmissionRow, ResultRow, _is_its_result(is_regraded))
        .where(SubmissionRow.work_id.in_(_IDS), _IS_LATE, ResultRow.score.is_not(None))
    )


def _is_its_result(is_regraded: bool) -> ColumnElement[bool]:
    return is_latest_result() if is_regraded else ResultRow.submission_id == SubmissionRow.id
