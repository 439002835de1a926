"""gunicorn's threaded worker, made to share connections evenly and to wait for no one client."""

import os
import selectors
import socket
import time
from contextlib import suppress
from functools import partial
from typing import Any

from gunicorn.workers.gthread import ThreadWorker  # type: ignore[import-untyped]

from ardoise.base.process_group import PROCESS_NUMBERS, shared_floats

_CROWD = 4
_PAUSE_SECONDS = 0.0005
_GIVE_WAY_SECONDS = 0.02
"""After that the other process is taken to be stuck, and this one accepts all that waits."""

_connections = shared_floats(PROCESS_NUMBERS)
"""One more than each live worker holds, by its number. Made on import, and so before the fork."""


class Worker(ThreadWorker):  # type: ignore[misc]
    number: int
    _began_giving_way = _last_gave_way = 0.0

    def forget(self) -> None:
        """In the arbiter, once it has ended."""
        _connections[self.number] = 0

    def notify(self) -> None:
        """Called on each turn of the main loop."""
        super().notify()
        _connections[self.number] = self.nr_conns + 1

    def accept(self, listener: socket.socket) -> None:
        """The kernel wakes every worker, and left alone the quickest takes a whole burst."""
        if self.nr_conns > 1.25 * min(filter(None, _connections), default=0):
            now = time.monotonic()
            if now - self._last_gave_way > _GIVE_WAY_SECONDS:
                self._began_giving_way = now
            self._last_gave_way = now
            if now - self._began_giving_way < _GIVE_WAY_SECONDS:
                time.sleep(_PAUSE_SECONDS)
                return
        super().accept(listener)

    def on_client_socket_readable(self, conn: Any, client: socket.socket) -> None:
        """A connection that its client has closed takes no thread, and stops counting at once."""
        if _peek(client) != b"":
            super().on_client_socket_readable(conn, client)
            return
        self.poller.unregister(client)
        self.keepalived_conns.remove(conn)
        self.nr_conns -= 1
        conn.close()

    def enqueue_req(self, conn: Any) -> None:
        """A connection that a browser opens ahead of its need takes no thread either."""
        if conn.initialized or conn.data_ready or _peek(conn.sock) is not None:
            conn.data_ready = True
            super().enqueue_req(conn)
            return
        conn.set_timeout()
        self.pending_conns.append(conn)
        resume = partial(self.on_pending_socket_readable, conn)
        self.poller.register(conn.sock, selectors.EVENT_READ, resume)

    def handle(self, conn: Any) -> object:
        under_way = self.nr_conns - len(self.keepalived_conns) - len(self.pending_conns)
        _take_turns(under_way >= _CROWD)
        is_kept = super().handle(conn)
        if not is_kept:
            # The main loop would wait up to two seconds for the client to close its side.
            with suppress(OSError):
                conn.close(graceful=True)
        return is_kept


def _take_turns(is_crowded: bool) -> None:
    """In a crowd, a thread that wakes only to wait for Python's lock should not stop its holder."""
    policy = os.SCHED_BATCH if is_crowded else os.SCHED_OTHER
    if os.sched_getscheduler(0) in {os.SCHED_BATCH, os.SCHED_OTHER} - {policy}:
        with suppress(OSError):
            os.sched_setscheduler(0, policy, os.sched_param(0))


def _peek(client: socket.socket) -> bytes | None:
    """Its next byte. Empty once it is closed, and None while it is silent."""
    try:
        return client.recv(1, socket.MSG_PEEK)
    except BlockingIOError:
        return None
    except OSError:
        return b""
