"""A threaded gunicorn worker for each core. Threads and processes start after its fork."""

import ctypes
import gc
import logging
import os
import resource
import signal
import socket
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack, nullcontext
from itertools import count
from typing import Any, Protocol

from flask import Flask
from gunicorn.app.base import BaseApplication  # type: ignore[import-untyped]
from gunicorn.glogging import Logger  # type: ignore[import-untyped]

from ardoise.accounts.rate_limits import RateLimiter
from ardoise.base.errors import StorageUnavailable
from ardoise.base.logs import Formatter, start_logging
from ardoise.base.metrics import count_in_row
from ardoise.base.ports import address_of
from ardoise.base.process_group import ProcessGroup, shared_floats
from ardoise.cli.background import start_background_work
from ardoise.cli.gunicorn_worker import Worker
from ardoise.cli.leading import leading_in_turn
from ardoise.runtime.monitoring.exporter import exporting
from ardoise.runtime.site import Site
from ardoise.web.app import create_app
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.slots import cores

DEFAULT_MAX_PROCESSES = 8
"""SQLite has one writer, so more would only take memory."""
THREADS = 64
"""Of each process. A submission holds one for up to a second."""
MAX_CONNECTIONS = 5000
"""Of each process. Fewer if the system allows few open files."""
KEEP_ALIVE_SECONDS = 20
"""Longer than an exam's page stays silent."""
MAX_LINE_BYTES = 8190
"""Of a request's address, and of each header. It is gunicorn's highest, and about nginx's."""
_PR_SET_PDEATHSIG = 1


class OpenSite(Protocol):
    def __call__(self, *, group: ProcessGroup) -> AbstractContextManager[Site]: ...


def run_server(
    listener: socket.socket,
    open_site: OpenSite,
    announce: Callable[[str], None],
    *,
    processes: int,
    config: Mapping[str, object] | None = None,
    works: bool = True,
    beside: Callable[[Site], AbstractContextManager[object]] = nullcontext,
    metrics: socket.socket | None = None,
    log_level: str = "warning",
) -> None:
    """Serves until a signal, then exits. `announce` gets the address, once the server is ready.

    `config` is the application's. Unless `works` is set, workers do all background work.
    `beside` is entered by one process only.
    """
    address, group = address_of(listener), ProcessGroup(processes)
    config = {**(config or {}), "RATE_LIMITER": RateLimiter(group=group)}

    def load(resources: ExitStack) -> Flask:
        group.join()
        site = resources.enter_context(open_site(group=group))
        site.sandbox.start()
        if works:
            if site.tasks.are_jobs:
                start_background_work(site)
            site.grader.start_taking_jobs()

        def lead(duties: ExitStack) -> None:
            duties.enter_context(exporting(metrics, site))
            if works and not site.tasks.are_jobs:
                start_background_work(site)
            duties.enter_context(beside(site))

        app = create_app(site, config)
        resources.enter_context(leading_in_turn(group, lead))
        # A full collection would stop every request to look through all that was imported.
        gc.freeze()
        return app

    start_logging(log_level)
    # It also leaves the pages of what was imported shared among the processes.
    gc.freeze()
    _Server(listener.detach(), processes, load, lambda: announce(address)).run()


def default_processes() -> int:
    return min(cores(), DEFAULT_MAX_PROCESSES)


def _allow_many_connections() -> int:
    """How many. gunicorn stops if they and our own files pass the limit, often 1,024 at first."""
    _, highest = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (highest, highest))
    return min(MAX_CONNECTIONS, highest // 2)


def _give_a_number(arbiter: Any, worker: Any) -> None:
    taken = {each.number for each in arbiter.WORKERS.values()}
    worker.number = next(number for number in count() if number not in taken)


def _after_fork(_arbiter: Any, worker: Any) -> None:
    _die_with_the_arbiter(worker)
    count_in_row(worker.number)


def _die_with_the_arbiter(worker: Any) -> None:
    """Left alone, it would hold the port for up to 30 seconds, and no server could start."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if os.getppid() != worker.ppid:
        os._exit(1)


class _Logger(Logger):  # type: ignore[misc]
    """gunicorn's own lines quote whole addresses, so they need our format too."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        for handler in self.error_log.handlers:
            handler.setFormatter(Formatter())


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(
        self,
        descriptor: int,
        processes: int,
        load: Callable[[ExitStack], Flask],
        announce: Callable[[], None],
    ) -> None:
        self._descriptor = descriptor
        self._processes = processes
        self._load = load
        self._announce = announce
        self._has_announced = shared_floats(1)
        self._resources = ExitStack()
        super().__init__()

    def load_config(self) -> None:
        settings = {
            "bind": f"fd://{self._descriptor}",
            "workers": self._processes,
            "worker_class": Worker,
            "worker_connections": _allow_many_connections(),
            "keepalive": KEEP_ALIVE_SECONDS,
            "threads": THREADS,
            "limit_request_line": MAX_LINE_BYTES,
            "limit_request_field_size": MAX_LINE_BYTES,
            "loglevel": "warning",
            "logger_class": _Logger,
            # The application alone decides which proxies to believe.
            "forwarded_allow_ips": "",
            # It would be a file outside the data folder, shared by all of a user's servers.
            "control_socket_disable": True,
            "pre_fork": _give_a_number,
            "post_fork": _after_fork,
            "child_exit": lambda _arbiter, worker: worker.forget(),
            "post_worker_init": self._on_ready,
            "worker_exit": lambda _arbiter, _worker: self._resources.close(),
        }
        for name, value in settings.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        try:
            return self._load(self._resources)
        except (StorageUnavailable, SandboxUnavailable) as error:
            # gunicorn stops the whole server for any error here, but replaces a process that exits.
            logging.getLogger(__name__).error("A new process cannot start yet: %s", error)
            time.sleep(1)
            raise SystemExit(1) from error

    def _on_ready(self, worker: Any) -> None:
        if worker.number == self._processes - 1 and not self._has_announced[0]:
            self._has_announced[0] = True
            self._announce()
