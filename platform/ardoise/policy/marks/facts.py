"""Reads every submission of some work, each with its latest result."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from ardoise.policy.marks.inputs import Column, Fact
from ardoise.runtime.grading.results import is_latest_result
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow

FactsByHolder = dict[int, dict[Column, list[Fact]]]

FACT_COLUMNS = (
    ResultRow.status,
    ResultRow.score,
    SubmissionRow.id,
    SubmissionRow.received_at,
    SubmissionRow.is_collected,
    ResultRow.rubric_share,
    ResultRow.rubric_score,
)
"""In the order of `Fact`'s fields."""


def read_facts(session: Session, conditions: Sequence[ColumnElement[bool]]) -> FactsByHolder:
    place = (WorkRow.account_id, WorkRow.assignment_id, WorkRow.item_id)
    query = (
        select(*place, *FACT_COLUMNS)
        .join_from(WorkRow, SubmissionRow)
        .outerjoin(ResultRow, is_latest_result())
        .where(*conditions)
        .order_by(*place, SubmissionRow.received_at, SubmissionRow.id)
    )
    facts: FactsByHolder = defaultdict(dict)
    # The session would hold every row at once, for the garbage collector to walk over and over.
    session.flush()
    rows: Iterable[Sequence[Any]] = session.connection().execute(query)
    for account_id, assignment_id, item_id, *fact in rows:
        facts[account_id].setdefault((assignment_id, item_id), []).append(Fact(*fact))
    return facts
