"""A Procrastinate worker on a thread of its own, started again whenever the database is lost."""

import asyncio
import logging
import threading
from typing import Any

from procrastinate import App, JobContext, PsycopgConnector
from procrastinate.worker import Worker
from psycopg import AsyncConnection
from psycopg_pool import AsyncConnectionPool

from ardoise.storage.jobs.tables import SILENT_SECONDS
from ardoise_graders.sandbox.slots import cores

logger = logging.getLogger(__name__)

JOBS_AT_ONCE = 8 + 8 * cores()
"""Enough that endless programs do not fill it, and few enough to leave others their share."""

_RETRY_SECONDS = 1
_CONNECT_SECONDS = 3
_POLL_SECONDS = 0.25
"""Procrastinate misses a notification that comes while it is finding the queue empty."""


class _PromptWorker(Worker):
    async def _process_job(self, context: JobContext) -> None:
        await super()._process_job(context)
        # Nothing announces that a lock is free, so the next job to need it would wait for a poll.
        if context.job.lock:
            self._new_job_event.set()


class WorkerThread:
    def __init__(self, app: App, connection_arguments: dict[str, Any]) -> None:
        self._app = app
        self._connection_arguments = connection_arguments
        self._is_registered = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_working, name="worker", daemon=True)

    def start(self) -> None:
        """Returns once the other processes can see this worker, or the database proves slow."""
        self._thread.start()
        self._is_registered.wait(2 * _CONNECT_SECONDS)

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()

    def _keep_working(self) -> None:
        while not self._stopping.is_set():
            try:
                asyncio.run(self._work())
            except Exception as error:
                logger.error("The worker lost the database: %s", error.__cause__ or error)
            self._stopping.wait(_RETRY_SECONDS)

    async def _work(self) -> None:
        pool: AsyncConnectionPool[AsyncConnection[Any]] = AsyncConnectionPool(
            kwargs=self._connection_arguments,
            configure=_configure,
            min_size=2,
            timeout=_CONNECT_SECONDS,
            open=False,
        )
        # A new pool each time: an old one waits longer and longer between its attempts.
        with self._app.replace_connector(PsycopgConnector()):
            async with pool, self._app.open_async(pool):
                await self._run_until_stopped(self._new_worker())

    def _new_worker(self) -> Worker:
        return _PromptWorker(
            self._app,
            concurrency=JOBS_AT_ONCE,
            delete_jobs="always",
            fetch_job_polling_interval=_POLL_SECONDS,
            update_heartbeat_interval=1,
            stalled_worker_timeout=SILENT_SECONDS,
            install_signal_handlers=False,
        )

    async def _run_until_stopped(self, worker: Worker) -> None:
        running = asyncio.create_task(worker.run())  # type: ignore[no-untyped-call]
        while not running.done():
            await asyncio.wait([running], timeout=0.02)
            if worker.worker_id is not None:
                self._is_registered.set()
            if self._stopping.is_set():
                worker.stop()  # type: ignore[no-untyped-call]
        await running


async def _configure(connection: AsyncConnection[Any]) -> None:
    await connection.set_autocommit(True)
    # Taking and ending a job need not wait for the disk: at worst, it runs again.
    await connection.execute("SET synchronous_commit = off")
