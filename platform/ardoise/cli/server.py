"""One gunicorn worker with threads. What holds a thread or a process starts after its fork."""

import ctypes
import gc
import os
import resource
import signal
import socket
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication  # type: ignore[import-untyped]
from gunicorn.glogging import Logger  # type: ignore[import-untyped]

from ardoise.base.logs import Formatter, start_logging
from ardoise.base.ports import address_of
from ardoise.cli.background import start_working
from ardoise.runtime.monitoring.exporter import exporting
from ardoise.runtime.site import Site
from ardoise.web.app import create_app

THREADS = 64
"""A submission holds one for up to a second."""
MAX_LINE_BYTES = 8190
"""Of a request's address, and of each header. It is gunicorn's highest, and about nginx's."""
_PR_SET_PDEATHSIG = 1


def run_server(
    listener: socket.socket,
    open_site: Callable[[], AbstractContextManager[Site]],
    announce: Callable[[str], None],
    *,
    config: Mapping[str, object] | None = None,
    works: bool = True,
    metrics: socket.socket | None = None,
    log_level: str = "warning",
) -> None:
    """Serves until a signal, then exits. `announce` gets the address, once the server is ready.

    `config` is the application's. Unless `works` is set, workers do all background work.
    """
    address = address_of(listener)

    def load(resources: ExitStack) -> Flask:
        site = resources.enter_context(open_site())
        site.sandbox.start()
        resources.enter_context(exporting(metrics, site))
        if works:
            start_working(site)
        app = create_app(site, config)
        # A full collection would stop every request to look through all that was imported.
        gc.freeze()
        return app

    _allow_many_connections()
    start_logging(log_level)
    _Server(listener.detach(), load, lambda: announce(address)).run()


def _allow_many_connections() -> None:
    """gunicorn takes 1,000, which with our own files would pass the usual 1,024 and stop it."""
    _, highest = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (highest, highest))


def _die_with_the_arbiter(_arbiter: Any, worker: Any) -> None:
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
        load: Callable[[ExitStack], Flask],
        announce: Callable[[], None],
    ) -> None:
        self._descriptor = descriptor
        self._load = load
        self._announce = announce
        self._resources = ExitStack()
        super().__init__()

    def load_config(self) -> None:
        settings = {
            "bind": f"fd://{self._descriptor}",
            "workers": 1,
            "worker_class": "gthread",
            "threads": THREADS,
            "limit_request_line": MAX_LINE_BYTES,
            "limit_request_field_size": MAX_LINE_BYTES,
            "loglevel": "warning",
            "logger_class": _Logger,
            # The application alone decides which proxies to believe.
            "forwarded_allow_ips": "",
            # It would be a file outside the data folder, shared by all of a user's servers.
            "control_socket_disable": True,
            "post_fork": _die_with_the_arbiter,
            "post_worker_init": self._on_ready,
            "worker_exit": lambda _arbiter, _worker: self._resources.close(),
        }
        for name, value in settings.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._load(self._resources)

    def _on_ready(self, worker: Any) -> None:
        if worker.age == 1:
            self._announce()
