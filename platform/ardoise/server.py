"""One gunicorn worker with threads. What holds a thread or a process starts after its fork."""

import ipaddress
import socket
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication  # type: ignore[import-untyped]

from ardoise.app import create_app
from ardoise.errors import CannotProceed
from ardoise.logs import start_logging
from ardoise.site import Site

THREADS = 64
"""A submission holds one for up to a second."""


def listen(host: str, port: int) -> socket.socket:
    """Bound here, since gunicorn would retry for five seconds and only log why it gave up."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise CannotProceed(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another address or --port."
        ) from error


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def run_server(
    listener: socket.socket,
    open_site: Callable[[], AbstractContextManager[Site]],
    announce: Callable[[str], None],
    *,
    config: Mapping[str, object] | None = None,
    works: bool = True,
) -> None:
    """Serves until a signal, then exits. `announce` gets the address, once the server is ready.

    `config` is the application's. Unless it `works`, grading and chores are left to workers.
    """
    host, port = listener.getsockname()[:2]
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def load(resources: ExitStack) -> Flask:
        site = resources.enter_context(open_site())
        site.sandbox.start()
        if works:
            site.start_working()
        return create_app(site, config)

    start_logging()
    _Server(listener.detach(), load, lambda: announce(address)).run()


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
            "loglevel": "warning",
            # The application alone decides which proxies to believe.
            "forwarded_allow_ips": "",
            # It would be a file outside the data folder, shared by all of a user's servers.
            "control_socket_disable": True,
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
