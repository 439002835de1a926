"""Writes the results of live grading. Those that wait for the same turn share one commit."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field

from sqlalchemy import bindparam, exists, select
from sqlalchemy.orm import Session

from ardoise.runtime.grading import attempts
from ardoise.runtime.grading.results import append_results
from ardoise.storage.database import Database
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


@dataclass(frozen=True, eq=False)
class _Graded:
    submission: SubmissionRow
    row: ResultRow
    fault: ResultRow | None
    is_kept: Future[bool] = field(default_factory=Future)


class ResultWriter:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Graded] = []
        self._is_writing = False
        self._changed = threading.Condition()

    def record(self, submission: SubmissionRow, row: ResultRow, fault: ResultRow | None) -> bool:
        """Returns once it is on disk. `fault` is the earlier error result that it replaces.

        False if, meanwhile, another process has graded the submission or erased its author.
        """
        graded = _Graded(submission, row, fault)
        if not self._database.has_one_writer:
            with self._database.writing(account_id=submission.account_id) as session:
                return bool(_write(session, [graded]))
        with self._changed:
            self._waiting.append(graded)
            self._changed.wait_for(lambda: graded.is_kept.done() or not self._is_writing)
            if graded.is_kept.done():
                return graded.is_kept.result()
            self._is_writing = True
        try:
            self._write_for_all()
        finally:
            with self._changed:
                self._is_writing = False
                self._changed.notify_all()
        return graded.is_kept.result()

    def _write_for_all(self) -> None:
        batch: list[_Graded] = []
        try:
            with self._database.writing() as session:
                batch = self._take_waiting()
                kept = _write(session, batch)
        except Exception as error:
            for each in batch or self._take_waiting():
                each.is_kept.set_exception(error)
        else:
            for each in batch:
                each.is_kept.set_result(each in kept)

    def _take_waiting(self) -> list[_Graded]:
        with self._changed:
            batch, self._waiting = self._waiting, []
        return batch


def _write(session: Session, batch: list[_Graded]) -> list[_Graded]:
    kept = [each for each in batch if _still_lacks(session, each.submission, each.row.number)]
    for each in kept:
        row, fault = each.row, each.fault
        if row.status in (Status.INVALID, Status.ERROR):
            attempts.give_back(session, each.submission)
        elif fault and not attempts.hold(session, each.submission):
            # The attempt returned after the error has been spent since, so the error stays.
            row.status, row.score, row.content = fault.status, fault.score, fault.content
            row.rubric_share = None
    if kept:
        append_results(session, [each.row for each in kept])
    return kept


def _still_lacks(session: Session, submission: SubmissionRow, number: int) -> bool:
    asked = {"id": submission.id, "account_id": submission.account_id, "number": number}
    return bool(execute(session, _LACKING, **asked).all())
