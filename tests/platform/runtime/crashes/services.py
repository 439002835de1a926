"""Servers and workers to kill, and what /proc says is left of them."""

import os
import re
import signal
import socket
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.builders.processes import eventually, launch

LINGER_SECONDS = 20
"""For the kernel to end what has been orphaned, on a very busy machine."""
_ESTABLISHED = "01"


@dataclass(frozen=True)
class Member:
    pid: int
    parent: int
    is_in_sandbox: bool


def members(session):
    """The live processes of a session. An orphan changes its parent, and keeps its session."""
    found = []
    for pid in filter(str.isdigit, (entry.name for entry in Path("/proc").iterdir())):
        with suppress(OSError):
            if os.getsid(int(pid)) == session:
                status = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
                if status[0] not in b"ZX":
                    # Each template leads a process group, and its children stay in it.
                    found.append(Member(int(pid), int(status[1]), int(status[2]) != session))
    return found


def orphans(session):
    alive = members(session)
    parents = {member.pid for member in alive}
    return [member for member in alive if member.pid != session and member.parent not in parents]


class Service:
    """An `ardoise` command in a session of its own. Every run of it logs to the same file."""

    def __init__(self, location, log, *arguments, under=()):
        self.log, self._under = log, under
        self._arguments = [*arguments, "--metrics-port", 0]
        self._environment = (
            {"ARDOISE_DATABASE_URL": location.url}
            if location.url
            else {"ARDOISE_DATA": str(location.path)}
        )
        self._runs = []
        self.start()

    @property
    def process(self):
        return self._runs[-1]

    def start(self):
        with self.log.open("ab") as log:
            options = {"stderr": log, "start_new_session": True}
            self._runs.append(launch(self._arguments, self._environment, self._under, **options))

    def await_ready(self):
        assert "ready" in self.process.stdout.readline(), self.log.read_text()[-2000:]
        self.metrics_port = int(re.search(r":(\d+)/", self.process.stdout.readline())[1])

    def templates(self):
        alive = members(self.process.pid)
        parents = {member.pid for member in alive if not member.is_in_sandbox}
        return [each.pid for each in alive if each.is_in_sandbox and each.parent in parents]

    def await_no_orphan(self):
        """From this run or the one before, which may have ended an instant ago."""
        with suppress(AssertionError):
            eventually(lambda: not self._left_behind(), LINGER_SECONDS)
        assert not (left := self._left_behind()), f"Left behind: {left}"

    def close(self):
        for run in self._runs:
            with run:
                if run.poll() is None:
                    run.kill()
        for member in members(self.process.pid):
            with suppress(ProcessLookupError):
                os.kill(member.pid, signal.SIGKILL)

    def _left_behind(self):
        return [member for run in self._runs[-2:] for member in orphans(run.pid)]


class Server(Service):
    """It comes back on the same port, as it would under systemd."""

    def __init__(self, location, log, *arguments, under=()):
        # Bound but not listening: the server can have the port, and nobody is handed it by chance.
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind(("127.0.0.1", 0))
        self.port = self._reserved.getsockname()[1]
        super().__init__(location, log, "serve", "--port", self.port, *arguments, under=under)

    def gunicorn_workers(self):
        return [each.pid for each in members(self.process.pid) if each.parent == self.process.pid]

    def busy_workers(self):
        """Those that hold a client's connection, and so have finished starting."""
        rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        ours = [row for row in rows if row[1].endswith(f":{self.port:04X}")]
        connections = {f"socket:[{row[9]}]" for row in ours if row[3] == _ESTABLISHED}
        return [pid for pid in self.gunicorn_workers() if connections & _open_files(pid)]

    def close(self):
        super().close()
        self._reserved.close()


def _open_files(pid):
    found = set()
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                found.add(str(descriptor.readlink()))
    return found


def stop(*services):
    """With SIGTERM, which must end each of them well, and all that it started."""
    for service in services:
        service.process.terminate()
    for service in services:
        assert service.process.wait(60) == 0, service.log.read_text()[-2000:]
        service.await_no_orphan()
