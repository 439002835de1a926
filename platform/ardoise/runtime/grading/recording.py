"""Stores the result of live grading, once."""

from sqlalchemy import bindparam, exists, select
from sqlalchemy.orm import Session

from ardoise.runtime.grading import attempts
from ardoise.runtime.grading.results import append_result
from ardoise.storage.models import ResultRow, SubmissionRow
from ardoise.storage.statements import execute
from ardoise_graders.base.results import Status

_LACKING = select(SubmissionRow.id).where(
    SubmissionRow.id == bindparam("id"),
    # SQLite gives an erased row's id to the next one.
    SubmissionRow.account_id == bindparam("account_id"),
    ~exists().where(
        ResultRow.submission_id == SubmissionRow.id, ResultRow.number == bindparam("number")
    ),
)


def record(
    session: Session, submission: SubmissionRow, row: ResultRow, fault: ResultRow | None
) -> bool:
    """`fault` is the earlier error result that it replaces.

    False if, meanwhile, another process has graded the submission or erased its author.
    """
    asked = {"id": submission.id, "account_id": submission.account_id, "number": row.number}
    if not execute(session, _LACKING, **asked):
        return False
    if row.status in (Status.INVALID, Status.ERROR):
        attempts.give_back(session, submission)
    elif fault and not attempts.hold(session, submission):
        # The attempt returned after the error has been spent since, so the error stays.
        row.status, row.score, row.content = fault.status, fault.score, fault.content
        row.rubric_share = None
    append_result(session, row)
    return True
