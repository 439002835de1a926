"""Results in the database. They are appended, and a submission's latest one counts."""

import json
from functools import cache

from sqlalchemy import ColumnElement, and_, bindparam, exists, func, insert, select, tuple_
from sqlalchemy.orm import Session, aliased

from ardoise.storage.models import ResultRow, SubmissionRow
from ardoise.storage.models.insight import behaviour_writes
from ardoise.storage.statements import execute
from ardoise_graders.base.results import Result, Status

_LATEST = (
    select(ResultRow)
    .filter_by(submission_id=bindparam("id"))
    .order_by(ResultRow.number.desc())
    .limit(1)
)
_APPEND = insert(ResultRow)
_COLUMNS = ResultRow.__table__.columns.keys()


@cache
def is_latest_result() -> ColumnElement[bool]:
    """The condition that joins a submission to the result that counts."""
    other = aliased(ResultRow)
    highest = select(func.max(other.number)).where(other.submission_id == SubmissionRow.id)
    return and_(
        ResultRow.submission_id == SubmissionRow.id,
        ResultRow.number == highest.correlate(SubmissionRow).scalar_subquery(),
    )


@cache
def was_followed() -> ColumnElement[bool]:
    """Whether a submission's author has since sent a readable answer to the same item."""
    later, its = aliased(SubmissionRow), aliased(ResultRow)
    return exists().where(
        later.work_id == SubmissionRow.work_id,
        tuple_(later.received_at, later.id) > tuple_(SubmissionRow.received_at, SubmissionRow.id),
        its.submission_id == later.id,
        its.status.in_((Status.GRADED, Status.PENDING)),
    )


def latest_result(session: Session, submission_id: int) -> ResultRow | None:
    return session.scalar(_LATEST, {"id": submission_id})


def append_result(session: Session, row: ResultRow) -> None:
    """As `session.add`, without the cost of a flush."""
    execute(session, _APPEND, **{name: getattr(row, name) for name in _COLUMNS})
    for statement, values in behaviour_writes([row]):
        for each in values:
            execute(session, statement, **each)


def pack_result(result: Result) -> str:
    # In ASCII, whose escapes hold whatever a student's code printed.
    return json.dumps(result.model_dump(), separators=(",", ":"))


def read_result(content: str) -> Result:
    return Result.model_validate(json.loads(content))


def unpack_result(row: ResultRow | None) -> Result | None:
    return read_result(row.content) if row else None
