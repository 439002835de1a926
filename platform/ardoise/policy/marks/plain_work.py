"""Reads the little that a mark needs of work whose every answer has a score and no rubric.

A large class has sent 300,000 answers, so the database sums up those that are in time, and
gathers the students who did alike.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Executable,
    ScalarSelect,
    String,
    and_,
    bindparam,
    case,
    cast,
    func,
    null,
    select,
)
from sqlalchemy.orm import Session

from ardoise.runtime.grading.results import is_latest_result
from ardoise.storage.bulk import driver_rows, is_listed, time_reader
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise_graders.base.results import Status

_NOT_PLAIN = 2.0
"""Above any score."""
_FEW = 100
_IS_LATE = SubmissionRow.received_at > bindparam("due")


@dataclass(frozen=True)
class PlainWork:
    rows: Sequence[tuple[str, float | None, str, Any, float]]
    """An item, a best score in time and its accounts. For a late answer, its time and score too."""
    read_time: Callable[[object], datetime]
    others: Collection[int]
    """The accounts that have work which is not plain. Their scores mean nothing."""

    def in_time(self) -> Iterator[tuple[str, float, list[int]]]:
        """An item, a score, and the accounts whose best it is up to the date."""
        for item_id, best, accounts, at, _ in self.rows:
            if at is None and best is not None and best != _NOT_PLAIN:
                yield item_id, best, _ids(accounts)

    def late(self) -> Mapping[tuple[str, float | None, int], Sequence[tuple[datetime, float]]]:
        """By item, that score and account, the later answers that did better, in order."""
        late = defaultdict(list)
        answers = sorted([row for row in self.rows if row[3] is not None], key=itemgetter(3))
        for item_id, best, account, at, score in answers:
            late[item_id, best, int(account)].append((self.read_time(at), score))
        return late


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
        rows = driver_rows(
            session, _query(bool(due), is_regraded), **place, ids=list(account_ids), due=due
        )
        others = {key for row in rows if row[1] == _NOT_PLAIN for key in _ids(row[2])}
        if len(others) <= _FEW:
            break
    return PlainWork(rows, time_reader(session), others)


def _ids(listed: str) -> list[int]:
    return list(map(int, listed.split(",")))


@cache
def _query(has_due: bool, is_regraded: bool) -> Executable:
    work = (
        select(
            WorkRow.id,
            WorkRow.account_id,
            WorkRow.item_id,
            _best(has_due, is_regraded).label("best"),
        )
        .where(WorkRow.course_id == bindparam("course_id"), is_listed(WorkRow.account_id, "ids"))
        .where(WorkRow.assignment_id == bindparam("assignment_id"))
        .cte()
    )
    alike, account = (work.c.item_id, work.c.best), cast(work.c.account_id, String)
    in_time = select(*alike, func.aggregate_strings(account, ","), null(), null()).group_by(*alike)
    if not has_due:
        return in_time
    to_beat = func.coalesce(work.c.best, -1)
    return in_time.union_all(
        select(*alike, account, SubmissionRow.received_at, ResultRow.score)
        .join_from(work, SubmissionRow, SubmissionRow.work_id == work.c.id)
        .join(ResultRow, _is_its_result(is_regraded))
        .where(to_beat < 1, _IS_LATE, ResultRow.score > to_beat)
    )


def _best(has_due: bool, is_regraded: bool) -> ScalarSelect[Any]:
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
    return (
        select(func.max(in_time))
        .outerjoin_from(SubmissionRow, result, _is_its_result(is_regraded))
        .where(SubmissionRow.work_id == WorkRow.id)
        .scalar_subquery()
    )


def _is_its_result(is_regraded: bool) -> ColumnElement[bool]:
    return is_latest_result() if is_regraded else ResultRow.submission_id == SubmissionRow.id
