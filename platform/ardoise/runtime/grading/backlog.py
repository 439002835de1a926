"""What is left to grade. It follows from stored facts, so a crash loses none of it."""

from datetime import datetime, timedelta

from sqlalchemy import exists, select
from sqlalchemy.orm import Session, aliased

from ardoise.runtime.grading.results import is_latest_result
from ardoise.storage.models import ResultRow, SubmissionRow
from ardoise_graders.base.results import Status

RETRY_DELAYS = tuple(timedelta(minutes=minutes) for minutes in (0.5, 2, 10, 60, 360))
"""The delay after each grading error. After the last, the submission is left to staff."""


def awaits_grading(latest: ResultRow | None) -> bool:
    return latest is None or (latest.status is Status.ERROR and latest.number <= len(RETRY_DELAYS))


def backlog(session: Session, now: datetime, *, skip_delays: bool = False) -> list[int]:
    """Ids of submissions, oldest first."""
    has_result = exists().where(ResultRow.submission_id == SubmissionRow.id)
    ungraded = session.scalars(select(SubmissionRow.id).where(~has_result)).all()
    retries = [
        fault.submission_id
        for fault in _faults(session)
        if skip_delays or fault.graded_at + RETRY_DELAYS[fault.number - 1] <= now
    ]
    return sorted([*ungraded, *retries])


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
