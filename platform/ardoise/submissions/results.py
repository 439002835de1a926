"""Results in the database. They are appended, and a submission's latest one counts."""

import json
from functools import cache

from sqlalchemy import ColumnElement, and_, func, select
from sqlalchemy.orm import Session, aliased

from ardoise.models import ResultRow, SubmissionRow
from ardoise_graders.results import Result


@cache
def is_latest_result() -> ColumnElement[bool]:
    """The condition that joins a submission to the result that counts."""
    other = aliased(ResultRow)
    highest = select(func.max(other.number)).where(other.submission_id == SubmissionRow.id)
    return and_(
        ResultRow.submission_id == SubmissionRow.id,
        ResultRow.number == highest.correlate(SubmissionRow).scalar_subquery(),
    )


def latest_result(session: Session, submission_id: int) -> ResultRow | None:
    results = select(ResultRow).filter_by(submission_id=submission_id)
    return session.scalar(results.order_by(ResultRow.number.desc()).limit(1))


def pack_result(result: Result) -> str:
    # In ASCII, whose escapes hold whatever a student's code printed.
    return json.dumps(result.model_dump(), separators=(",", ":"))


def unpack_result(row: ResultRow | None) -> Result | None:
    return Result.model_validate(json.loads(row.content)) if row else None
