"""Grades stored submissions on background threads, each exactly once.

On PostgreSQL, `postgres_jobs.SharedGrader` lets any process do it.
"""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from weakref import WeakValueDictionary

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ardoise.base import logs
from ardoise.base.clock import Clock
from ardoise.base.errors import StorageUnavailable
from ardoise.base.metrics import note_result
from ardoise.base.process_group import ProcessGroup
from ardoise.runtime.course_cache import CourseCache
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.backlog import Backlog, awaits_grading
from ardoise.runtime.grading.recording import record
from ardoise.runtime.grading.results import append_result, is_latest_result, pack_result
from ardoise.runtime.grading.user_locks import UserLocks
from ardoise.storage.database import Database, after_commit
from ardoise.storage.models import ResultRow, SubmissionRow
from ardoise_graders.base.results import Result, Status
from ardoise_graders.grading import grade
from ardoise_graders.question import Answer, Question
from ardoise_graders.sandbox.pool import Sandbox

logger = logging.getLogger(__name__)

THREADS = 128
"""They mostly wait for the sandbox, which decides how much code runs at once."""
SWEEP_SECONDS = 30

Grading = Future[ResultRow | None]
"""It ends with the result that it recorded, if it recorded one."""

# Built once: building a statement costs more than running it.
_IS_ASKED = SubmissionRow.id == bindparam("id")
_AUTHOR = select(SubmissionRow.account_id).where(_IS_ASKED)
_WITH_LATEST = (
    select(SubmissionRow, ResultRow).outerjoin(ResultRow, is_latest_result()).where(_IS_ASKED)
)


class Grader:
    def __init__(
        self,
        database: Database,
        course_cache: CourseCache,
        sandbox: Sandbox,
        clock: Clock,
        group: ProcessGroup | None = None,
    ) -> None:
        self._database = database
        self._course_cache = course_cache
        self._sandbox = sandbox
        self._clock = clock
        self._backlog = Backlog(database)
        self._threads = ThreadPoolExecutor(THREADS, thread_name_prefix="grader")
        self.turns = UserLocks(group)
        """Whatever else runs a person's code takes its turn here too."""
        self._under_way: dict[int, Grading] = {}
        self._just_stored: WeakValueDictionary[int, SubmissionRow] = WeakValueDictionary()
        """Spares reading them back. Weak, so that a backlog stays on disk."""
        self._lock = threading.Lock()
        self._idle = threading.Condition(self._lock)
        self._closing = threading.Event()
        self._sweeper = threading.Thread(target=self._sweep_on_a_timer, name="sweeper", daemon=True)

    def schedule(self, session: Session, submission: SubmissionRow) -> None:
        """Call it in the transaction that stores the submission. Grading follows the commit."""
        after_commit(session, partial(self._take_up, submission))

    def grade_at_once(self, question: Question, answer: Answer) -> Result | None:
        """For what takes less time to grade than to hand over. None if it has no score."""
        result = grade(question, answer, self._sandbox) if question.is_instant else None
        return result if result and result.status is Status.GRADED else None

    def store_with(self, session: Session, submission: SubmissionRow, result: Result) -> ResultRow:
        """In place of `schedule`, for a result of `grade_at_once`: one commit holds both."""
        row = self._row(submission, result, 1)
        append_result(session, row)
        waited = row.graded_at - submission.received_at
        after_commit(session, partial(note_result, result, waited, is_first=True))
        return row

    def wait_for(self, submission_id: int, seconds: float) -> ResultRow | None:
        """Until the submission has a result, or the time is up. None means: ask the database."""
        try:
            return self.enqueue(submission_id).result(seconds)
        except TimeoutError:
            return None

    def wait_until_idle(self, seconds: float) -> None:
        with self._idle:
            self._idle.wait_for(lambda: not self._under_way, seconds)

    def enqueue(self, submission_id: int) -> Grading:
        """Grades it in this process. Harmless if it is graded, or being graded."""
        if done := self._under_way.get(submission_id):
            return done
        with self._database.reading() as session:
            account_id = session.scalar(_AUTHOR, {"id": submission_id})
        return self._line_up(submission_id, account_id or 0)

    def sweep(self, *, skip_delays: bool = False) -> list[Grading]:
        """Grades every submission that has no result, or an error result."""
        submission_ids = self._backlog.due(self._clock(), skip_delays=skip_delays)
        return [self.enqueue(submission_id) for submission_id in submission_ids]

    def start_sweeping(self) -> None:
        self._sweeper.start()

    def start_taking_jobs(self) -> None:
        """Each process grades what it stores. This one may replace one that was killed."""
        self._threads.submit(lambda: list(map(self.enqueue, self._backlog.ungraded())))

    def has_a_worker(self) -> bool:
        """Whether some process would grade what this one stores."""
        return True

    def close(self) -> None:
        """Finishes what has started. The rest is stored, and waits for the next sweep."""
        self._closing.set()
        if self._sweeper.is_alive():
            self._sweeper.join()
        self.turns.drop_submissions()
        self._threads.shutdown()
        with self._lock:
            for done in self._under_way.values():
                done.set_result(None)
            self._under_way.clear()

    def _sweep_on_a_timer(self) -> None:
        # A restart is the usual cure for a fault, so the first sweep waits for nothing.
        is_first = True
        while is_first or not self._closing.wait(SWEEP_SECONDS):
            try:
                self.sweep(skip_delays=is_first)
            except StorageUnavailable as error:
                logger.error("The sweep waits for the database: %s", error)
            except Exception:
                logger.exception("The sweep failed")
            is_first = False

    def _take_up(self, submission: SubmissionRow) -> None:
        self._just_stored[submission.id] = submission
        self._line_up(submission.id, submission.account_id)

    def _line_up(self, submission_id: int, account_id: int) -> Grading:
        with self._lock:
            if done := self._under_way.get(submission_id):
                return done
            done = self._under_way[submission_id] = Future()
        self.turns.join(account_id, partial(self._start, submission_id, account_id))
        return done

    def _start(self, submission_id: int, account_id: int) -> None:
        try:
            self._threads.submit(self._run, submission_id, account_id)
        except RuntimeError:  # The threads are shut down.
            self.turns.drop_submissions()
            self._end(submission_id, account_id, None)

    def _run(self, submission_id: int, account_id: int) -> None:
        recorded = None
        with logs.about(f"submission {submission_id}"):
            try:
                if not self._closing.is_set():
                    with self.turns.across_processes(account_id):
                        recorded = self._grade(submission_id)
            except StorageUnavailable as error:
                logger.error("Submission %d is left for the next sweep: %s", submission_id, error)
            except Exception:
                logger.exception("Submission %d is left for the next sweep", submission_id)
            finally:
                self._end(submission_id, account_id, recorded)

    def _end(self, submission_id: int, account_id: int, recorded: ResultRow | None) -> None:
        with self._lock:
            if done := self._under_way.pop(submission_id, None):
                done.set_result(recorded)
            if not self._under_way:
                self._idle.notify_all()
        self.turns.finish(account_id)

    def _grade(self, submission_id: int) -> ResultRow | None:
        submission, latest = self._just_stored.pop(submission_id, None), None
        if submission is None:
            with self._database.reading() as session:
                found = session.execute(_WITH_LATEST, {"id": submission_id}).first()
            submission, latest = found or (None, None)
        if submission is None or not awaits_grading(latest):
            return None
        variant = self._course_cache.version(submission.version_id).variants[
            submission.variant_index
        ]
        result = grade(variant.question, unpack(submission.answer), self._sandbox)
        return self._record(submission, result, latest)

    def _record(
        self, submission: SubmissionRow, result: Result, fault: ResultRow | None
    ) -> ResultRow | None:
        row = self._row(submission, result, fault.number + 1 if fault else 1)
        with self._database.writing(account_id=submission.account_id) as session:
            if not record(session, submission, row, fault):
                return None
        note_result(result, row.graded_at - submission.received_at, is_first=fault is None)
        return row

    def _row(self, submission: SubmissionRow, result: Result, number: int) -> ResultRow:
        return ResultRow.copy_of(
            submission_id=submission.id,
            number=number,
            version_id=submission.version_id,
            status=result.status,
            score=result.score,
            graded_at=self._clock(),
            content=pack_result(result),
            rubric_share=result.rubric_share,
        )
