"""The queue that all of a site's processes share. A job may run twice, so tasks are idempotent."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from enum import IntEnum
from functools import partial
from typing import Any

from procrastinate import App, PsycopgConnector, SyncPsycopgConnector
from procrastinate.exceptions import AlreadyEnqueued, ConnectorException
from sqlalchemy.orm import Session

from ardoise.base.errors import StorageUnavailable
from ardoise.storage.jobs import tables
from ardoise.storage.jobs.worker import JOBS_AT_ONCE, WorkerThread
from ardoise.storage.postgres import PostgresDatabase, is_outage

logger = logging.getLogger(__name__)

TAKEOVER_SECONDS = 2


class Priority(IntEnum):
    """The highest goes first."""

    REGRADE = 0
    SUBMISSION = 10
    UPKEEP = 20
    """Brief and rare, so it costs submissions little, and a long rush cannot starve it."""


class JobQueue:
    """Any process may queue jobs. Only one that has called `start_working` runs them."""

    def __init__(self, database: PostgresDatabase) -> None:
        tables.install_queue(database)
        self.database = database
        self._sender = App(connector=SyncPsycopgConnector())
        self._tasks = App(connector=PsycopgConnector())
        self._threads = ThreadPoolExecutor(JOBS_AT_ONCE, thread_name_prefix="job")
        self._worker = WorkerThread(self._tasks, database.connection_arguments())
        self.repeat("take-over", self._take_over, TAKEOVER_SECONDS, Priority.UPKEEP)

    def define(self, name: str, function: Callable[..., object]) -> None:
        async def run(timestamp: int = 0, **arguments: int) -> None:
            # Procrastinate's own threads are too few for jobs that mostly wait.
            await asyncio.wrap_future(self._threads.submit(partial(function, **arguments)))

        self._tasks.task(name=name)(run)

    def repeat(
        self, name: str, function: Callable[[], object], seconds: int, priority: Priority
    ) -> None:
        """Once per period, however many workers there are. Call it before `start_working`."""
        self.define(name, function)
        timer = self._tasks.periodic(
            cron=f"* * * * * */{seconds}", queueing_lock=name, priority=int(priority)
        )
        timer(self._tasks.tasks[name])

    def defer(
        self, session: Session, name: str, priority: Priority, lock: str | None, **arguments: int
    ) -> None:
        """The job exists if and only if the session commits. Jobs that share a lock take turns."""
        with _naming_outages():
            self._sender.configure_task(
                name, priority=int(priority), lock=lock, connection=_driver(session)
            ).defer(**arguments)

    def hasten(self, name: str, priority: Priority) -> None:
        """Runs a repeated task without waiting for its timer."""
        with self.bookkeeping() as session, suppress(AlreadyEnqueued):
            if not tables.is_waiting(session, name):
                self._sender.configure_task(
                    name, priority=int(priority), queueing_lock=name, connection=_driver(session)
                ).defer()

    @contextmanager
    def bookkeeping(self) -> Iterator[Session]:
        """A transaction that writes only to the queue, and so holds up no other writer."""
        with self.database.unlocked() as session, _naming_outages():
            yield session

    def has_a_worker(self) -> bool:
        with self.database.reading() as session:
            return bool(tables.live_workers(session))

    def start_working(self) -> None:
        self._worker.start()

    def close(self) -> None:
        """Finishes the jobs that have started, and leaves the rest to other workers."""
        self._worker.stop()
        self._threads.shutdown()

    def _take_over(self) -> None:
        with self.bookkeeping() as session:
            if jobs := tables.remove_abandoned_jobs(session):
                logger.warning("Taking over %d jobs from a worker that fell silent", len(jobs))
                self._sender.job_manager.batch_defer_jobs(jobs, connection=_driver(session))


def _driver(session: Session) -> Any:
    return session.connection().connection.driver_connection


@contextmanager
def _naming_outages() -> Iterator[None]:
    try:
        yield
    except ConnectorException as error:
        if not is_outage(error.__cause__):
            raise
        raise StorageUnavailable(str(error.__cause__).partition("\n")[0]) from error
