"""What is left to grade. It follows from stored facts, so a crash loses none of it."""

from datetime import datetime, timedelta

from sqlalchemy import exists, select
from sqlalchemy.orm import Session, aliased

from ardoise.base.ids import LARGEST_ID
from ardoise.runtime.grading.results import is_latest_result
from ardoise.storage.database import Database
from ardoise.storage.models import ResultRow, SubmissionRow
from ardoise_graders.base.results import Status

RETRY_DELAYS = tuple(timedelta(minutes=minutes) for minutes in (0.5, 2, 10, 60, 360))
"""The delay after each grading error. After the last, the submission is left to staff."""

_Known = tuple[int, int, datetime]
"""A submission's id, author and time."""


def awaits_grading(latest: ResultRow | None) -> bool:
    return latest is None or (latest.status is Status.ERROR and latest.number <= len(RETRY_DELAYS))


class Backlog:
    """It remembers up to which submission all have a result, so it reads each of those once."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._settled: _Known | None = None
        self._last_look: tuple[int, frozenset[str]] = 0, frozenset()

    def due(self, now: datetime, *, skip_delays: bool = False) -> list[int]:
        """Ids of submissions, oldest first."""
        ungraded = self.ungraded()
        with self._database.reading() as session:
            retries = [
                fault.submission_id
                for fault in _faults(session)
                if skip_delays or fault.graded_at + RETRY_DELAYS[fault.number - 1] <= now
            ]
        return sorted([*ungraded, *retries])

    def ungraded(self) -> dict[int, datetime]:
        """When each was received, by id."""
        settled = self._settled
        with self._database.reading() as session:
            # SQLite gives the ids of the last rows to new ones, once they are erased.
            if settled and _last_up_to(session, settled[0]) != settled:
                settled = None
            newest = _last_up_to(session, LARGEST_ID)
        if newest is None or newest == settled:
            return {}
        complete_up_to = self._complete_up_to(newest[0])
        has_result = exists().where(ResultRow.submission_id == SubmissionRow.id)
        query = select(SubmissionRow.id, SubmissionRow.received_at).where(~has_result)
        query = query.where(SubmissionRow.id > (settled[0] if settled else 0))
        with self._database.reading() as session:
            found = {row.id: row.received_at for row in session.execute(query)}
            self._settled = _last_up_to(session, min([*found, complete_up_to + 1]) - 1)
        return found

    def _complete_up_to(self, newest: int) -> int:
        """The id under which no submission can still appear. It waits for no writer."""
        writers = self._database.open_writers()
        (earlier, its_writers), self._last_look = self._last_look, (newest, writers)
        if not writers:
            return newest
        if writers.isdisjoint(its_writers):
            return earlier
        return self._settled[0] if self._settled else 0


def _last_up_to(session: Session, highest: int) -> _Known | None:
    row = SubmissionRow
    query = select(row.id, row.account_id, row.received_at).where(row.id <= highest)
    found = session.execute(query.order_by(row.id.desc()).limit(1)).first()
    return (found.id, found.account_id, found.received_at) if found else None


def _faults(session: Session) -> list[ResultRow]:
    # An answer that was sent again must not spend two attempts.
    later = aliased(SubmissionRow)
    was_sent_again = exists().where(
        later.work_id == SubmissionRow.work_id,
        later.id > SubmissionRow.id,
        later.answer == SubmissionRow.answer,
    )
    faults = (
        select(ResultRow)
        .join(SubmissionRow, is_latest_result())
        .where(ResultRow.status == Status.ERROR, ~was_sent_again)
    )
    return list(filter(awaits_grading, session.scalars(faults)))
