"""Grading and chores on PostgreSQL: the same functions, as jobs that any worker may take."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pkgutil import resolve_name

from sqlalchemy.orm import Session

from ardoise.catalog.library import Library
from ardoise.chores import PAUSE_SECONDS, Chore, Chores, Step
from ardoise.clock import Clock
from ardoise.models import SubmissionRow
from ardoise.outage.errors import StorageUnavailable
from ardoise.storage.database import Database
from ardoise.storage.jobs.queue import JobQueue, Priority
from ardoise.storage.jobs.signals import Signals
from ardoise.storage.jobs.tables import queued_arguments
from ardoise.storage.postgres import PostgresDatabase
from ardoise.submissions.backlog import backlog
from ardoise.submissions.grader import SWEEP_SECONDS, Grader
from ardoise.submissions.results import latest_result
from ardoise_graders.sandbox.pool import Sandbox

logger = logging.getLogger(__name__)

_GRADE = "grade"
_LOOK_AGAIN_SECONDS = 1


@contextmanager
def shared_work(
    database: Database, library: Library, sandbox: Sandbox, clock: Clock
) -> Iterator[tuple[Grader, Chores]]:
    assert isinstance(database, PostgresDatabase)
    jobs = JobQueue(database)
    # The queue closes first, since the jobs that it finishes need the grader.
    with closing(SharedGrader(jobs, library, sandbox, clock)) as grader, closing(jobs):
        yield grader, SharedChores(jobs, grader)


class SharedGrader(Grader):
    def __init__(self, jobs: JobQueue, library: Library, sandbox: Sandbox, clock: Clock) -> None:
        super().__init__(jobs.database, library, sandbox, clock)
        self._jobs = jobs
        self._signals = Signals(jobs.database)
        jobs.define(_GRADE, self._grade_and_tell)

    def schedule(self, session: Session, submission: SubmissionRow) -> None:
        # One at a time for each student, or one of them could fill every worker.
        lock = f"account {submission.account_id}"
        self._jobs.defer(session, _GRADE, Priority.SUBMISSION, lock, submission_id=submission.id)

    def wait_for(self, submission_id: int, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        with self._signals.expecting(_graded(submission_id)) as signal:
            while (left := deadline - time.monotonic()) > 0 and not self._has_result(submission_id):
                signal.wait(min(left, _LOOK_AGAIN_SECONDS))
                signal.clear()

    def start_sweeping(self) -> None:
        self._jobs.repeat("sweep", self.schedule_backlog, SWEEP_SECONDS, Priority.UPKEEP)
        # A restart is the usual cure for a fault, so the first sweep waits for nothing.
        self.schedule_backlog(skip_delays=True)

    def schedule_backlog(self, *, skip_delays: bool = False) -> None:
        """Queues what has no job: retries, and what a restore has brought back."""
        with self._jobs.database.turn("sweep") as is_ours:
            if not is_ours:
                return
            with self._database.reading() as session:
                queued = {job["submission_id"] for job in queued_arguments(session, _GRADE)}
                due = backlog(session, self._clock(), skip_delays=skip_delays)
            with self._jobs.bookkeeping() as session:
                for submission_id in sorted(set(due) - queued):
                    if submission := session.get(SubmissionRow, submission_id):
                        self.schedule(session, submission)

    def start_taking_jobs(self) -> None:
        self._jobs.start_working()

    def has_a_worker(self) -> bool:
        return self._jobs.has_a_worker()

    def close(self) -> None:
        self._signals.close()
        super().close()

    def _has_result(self, submission_id: int) -> bool:
        with self._database.reading() as session:
            return latest_result(session, submission_id) is not None

    def _grade_and_tell(self, submission_id: int) -> None:
        self.enqueue(submission_id).result()
        self._signals.send(_graded(submission_id))


def _graded(submission_id: int) -> str:
    return f"graded {submission_id}"


class SharedChores(Chores):
    """Each step is a job, so a long regrade goes back behind the submissions again and again."""

    def __init__(self, jobs: JobQueue, grader: Grader) -> None:
        super().__init__(grader)
        self._jobs = jobs

    def start(self, site: object) -> None:
        for chore in Chore:
            step = partial(self._take_turn, chore, resolve_name(chore.value), site)
            self._jobs.repeat(chore.name, step, PAUSE_SECONDS, _priority(chore))

    def wake(self, chore: Chore) -> None:
        try:
            self._jobs.hasten(chore.name, _priority(chore))
        except StorageUnavailable as error:
            logger.error("%s is left to its timer: %s", chore.name, error)

    def _take_turn(self, chore: Chore, step: Step, site: object) -> None:
        with self._jobs.database.turn(chore.name) as is_ours:
            has_more = is_ours and self._step(chore, step, site)
        if has_more:
            self.wake(chore)


def _priority(chore: Chore) -> Priority:
    return Priority.REGRADE if chore is Chore.REGRADE else Priority.UPKEEP
