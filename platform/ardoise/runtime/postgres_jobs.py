"""Grading and background tasks on PostgreSQL, as jobs that any worker may take."""

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial

from sqlalchemy.orm import Session

from ardoise.base.clock import Clock
from ardoise.base.errors import StorageUnavailable
from ardoise.runtime.background_tasks import PAUSE_SECONDS, BackgroundTasks, Step, Task
from ardoise.runtime.course_cache import CourseCache
from ardoise.runtime.grading.grader import SWEEP_SECONDS, Grader
from ardoise.runtime.grading.results import latest_result
from ardoise.storage.database import Database
from ardoise.storage.jobs.queue import JobQueue, Priority
from ardoise.storage.jobs.signals import Signals
from ardoise.storage.jobs.tables import queued_arguments
from ardoise.storage.models import SubmissionRow
from ardoise.storage.postgres import PostgresDatabase
from ardoise_graders.sandbox.pool import Sandbox

logger = logging.getLogger(__name__)

_GRADE = "grade"
_LOOK_AGAIN_SECONDS = 1


@contextmanager
def shared_work(
    database: Database, course_cache: CourseCache, sandbox: Sandbox, clock: Clock
) -> Iterator[tuple[Grader, BackgroundTasks]]:
    assert isinstance(database, PostgresDatabase)
    jobs = JobQueue(database)
    # The queue closes first, since the jobs that it finishes need the grader.
    with (
        closing(SharedGrader(jobs, course_cache, sandbox, clock)) as grader,
        closing(jobs),
        closing(SharedTasks(jobs, grader)) as tasks,
    ):
        yield grader, tasks


class SharedGrader(Grader):
    def __init__(
        self, jobs: JobQueue, course_cache: CourseCache, sandbox: Sandbox, clock: Clock
    ) -> None:
        super().__init__(jobs.database, course_cache, sandbox, clock)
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
            due = self._backlog.due(self._clock(), skip_delays=skip_delays)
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


class SharedTasks(BackgroundTasks):
    """Each step is a job, so submissions can overtake a long regrade."""

    are_jobs = True

    def __init__(self, jobs: JobQueue, grader: Grader) -> None:
        super().__init__(grader)
        self._jobs = jobs

    def start(self, steps: Mapping[Task, Step]) -> None:
        for task, step in steps.items():
            job = partial(self._take_turn, task, step)
            self._jobs.repeat(task.name, job, PAUSE_SECONDS, _priority(task))

    def wake(self, task: Task) -> None:
        try:
            self._jobs.hasten(task.name, _priority(task))
        except StorageUnavailable as error:
            logger.error("%s is left to its timer: %s", task.name, error)

    def _take_turn(self, task: Task, step: Step) -> None:
        with self._jobs.database.turn(task.name) as is_ours:
            has_more = is_ours and self._step(task, step)
        if has_more:
            self.wake(task)


def _priority(task: Task) -> Priority:
    return Priority.REGRADE if task in (Task.REGRADE, Task.COMPARE_CODE) else Priority.UPKEEP
