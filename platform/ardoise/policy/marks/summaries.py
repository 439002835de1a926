"""One person's facts, read in a time that does not grow with how much they have sent.

Among answers that differ only by when they came, and not by what lateness costs them, a mark
depends on the first, the last and their number. A summary keeps those. It serves one person's
pages alone: the gradebook, exports and regrades never read it.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import groupby, takewhile
from operator import attrgetter, itemgetter
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, and_, func, select
from sqlalchemy.orm import Session

from ardoise.base.errors import StorageUnavailable
from ardoise.policy.marks.facts import FACT_COLUMNS, FactsByHolder
from ardoise.policy.marks.inputs import LONG_AGO, Fact, LongWork, StudentRecord
from ardoise.policy.rules import late_factor
from ardoise.runtime.grading.results import is_latest_result
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise.storage.models.summaries import WorkSummaryRow
from ardoise_graders.items.course import Rules

FORMAT = 1
"""Raise it when `Fact` or `abridge` changes."""

MAX_UNSUMMARISED = 20

_IS_AFTER_SUMMARY = SubmissionRow.id > func.coalesce(WorkSummaryRow.last_submission_id, 0)
_WORK = (WorkRow.id, WorkRow.account_id, WorkRow.assignment_id, WorkRow.item_id)
_SINCE_SUMMARY = (
    select(*_WORK, WorkSummaryRow.basis, WorkSummaryRow.facts, *FACT_COLUMNS)
    .outerjoin_from(WorkRow, WorkSummaryRow)
    .join(SubmissionRow, and_(SubmissionRow.work_id == WorkRow.id, _IS_AFTER_SUMMARY))
    .outerjoin(ResultRow, is_latest_result())
    .order_by(WorkRow.id, SubmissionRow.id)
)
_FIRST_FACT_COLUMN = len(_WORK) + 2
_BY_RECEIPT = attrgetter("received_at", "submission_id")


def abridge(facts: Iterable[Fact], rules: Rules) -> list[Fact]:
    """Fewer facts that make the same mark under these rules, whatever others join them."""
    alike: dict[object, list[Fact]] = defaultdict(list)
    for fact in sorted(facts, key=_BY_RECEIPT):
        timeless = replace(fact, submission_id=0, received_at=LONG_AGO)
        alike[timeless, late_factor(rules, fact.received_at)].append(fact)
    kept = []
    for first, *others in alike.values():
        kept.append(first)
        if others:
            kept.append(replace(others[-1], stands_for=sum(each.stands_for for each in others)))
    return sorted(kept, key=_BY_RECEIPT)


def read_abridged(
    session: Session, conditions: Sequence[ColumnElement[bool]], rules_of: Callable[[str], Rules]
) -> tuple[FactsByHolder, list[LongWork]]:
    """`rules_of` takes an assignment's id. Also returns the work that needs a new summary."""
    facts: FactsByHolder = defaultdict(dict)
    long_work = []
    session.flush()
    rows: Iterable[Sequence[Any]] = session.connection().execute(_SINCE_SUMMARY.where(*conditions))
    for work, recent in groupby(rows, itemgetter(*range(_FIRST_FACT_COLUMN))):
        work_id, holder_id, assignment_id, item_id, basis, packed = work
        earlier, later = [], [Fact(*row[_FIRST_FACT_COLUMN:]) for row in recent]
        if basis and basis == _basis(rules_of(assignment_id)):
            earlier = _format().validate_json(packed)
        elif basis:
            later = _sent_after(session, work_id, 0)
        if len(_settled(later)) > MAX_UNSUMMARISED:
            long_work.append(LongWork(work_id, holder_id, rules_of(assignment_id)))
        facts[holder_id][assignment_id, item_id] = sorted([*earlier, *later], key=_BY_RECEIPT)
    return facts, long_work


def summarise(site: Site, record: StudentRecord) -> None:
    """Call it outside any transaction. It seldom has anything to write."""
    # A full disk must not keep a page from being read.
    with suppress(StorageUnavailable):
        for work in record.long_work:
            with site.database.writing(account_id=work.holder_id) as session:
                _extend(session, work)


def submission_count(session: Session, work_id: int) -> int:
    summary = select(WorkSummaryRow.last_submission_id, WorkSummaryRow.submission_count)
    last_id, count = session.execute(summary.filter_by(work_id=work_id)).first() or (0, 0)
    later = select(func.count()).where(SubmissionRow.work_id == work_id, SubmissionRow.id > last_id)
    return int(count) + session.scalars(later).one()


def _extend(session: Session, work: LongWork) -> None:
    """Under the holder's lock, so that no result or submission slips in between."""
    basis, row = _basis(work.rules), session.get(WorkSummaryRow, work.id)
    earlier, last_id = [], 0
    if row and row.basis == basis:
        earlier, last_id = _format().validate_json(row.facts), row.last_submission_id
    if settled := _settled(_sent_after(session, work.id, last_id)):
        kept = abridge([*earlier, *settled], work.rules)
        row = row or WorkSummaryRow(work_id=work.id)
        row.basis, row.facts = basis, _format().dump_json(kept).decode()
        row.last_submission_id = settled[-1].submission_id
        row.submission_count = sum(each.stands_for for each in kept)
        session.add(row)


def _sent_after(session: Session, work_id: int, last_id: int) -> list[Fact]:
    query = (
        select(*FACT_COLUMNS)
        .outerjoin_from(SubmissionRow, ResultRow, is_latest_result())
        .where(SubmissionRow.work_id == work_id, SubmissionRow.id > last_id)
        .order_by(SubmissionRow.id)
    )
    return [Fact(*row) for row in session.execute(query)]


def _settled(facts: Sequence[Fact]) -> list[Fact]:
    """Up to the first with no result. Never the last, whose row carries the summary when read."""
    return list(takewhile(lambda fact: fact.status is not None, facts[:-1]))


def _basis(rules: Rules) -> str:
    return hashlib.sha256(f"{FORMAT} {rules.model_dump_json()}".encode()).hexdigest()


@cache
def _format() -> TypeAdapter[list[Fact]]:
    return TypeAdapter(list[Fact])
