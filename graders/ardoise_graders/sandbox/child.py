"""Talks to one child from the trusted side, and counts its time."""

import os
import select
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.folders import WorkingFolder
from ardoise_graders.sandbox.pidfd import send_signal
from ardoise_graders.sandbox.protocol import LENGTH, READY, Ending, frame

_TICK_SECONDS = 0.02
_LONGEST_TICK_SECONDS = 0.1
_READ_BYTES = 64 * limits.KIB
_LOST = "A sandbox process was killed from outside."


class ChildStopped(Exception):
    """The child did not reply, and its own code is the cause."""

    def __init__(self, ending: Ending) -> None:
        super().__init__(ending)
        self.ending = ending


class Child:
    def __init__(self, pid: int, pidfd: int, channel: int, parent: Path | None) -> None:
        self.pid = pid
        self.folder: WorkingFolder | None = None
        self._parent = parent
        self.on_slow: Callable[[], None] = lambda: None
        """Called at each tick once the child has used its share of a slot."""
        self.is_asleep = False
        """At the last tick."""
        self._pidfd = pidfd
        self._channel = channel
        self._poll = select.poll()
        self._asleep = 0.0
        self._tick = _TICK_SECONDS
        self._spent_at_start = 0.0

    def await_ready(self) -> None:
        """The greeting comes once the child is confined, and before it reads any job."""
        self._poll.register(self._channel, select.POLLIN)
        answered = self._poll.poll(limits.START_SECONDS * 1000)
        greeting = os.read(self._channel, 4096) if answered else b""
        if not greeting.startswith(READY):
            raise SandboxUnavailable(greeting.decode(errors="replace") or _LOST)
        if self._parent:
            name = greeting.removeprefix(READY).decode()
            self.folder = WorkingFolder(self._parent / name, self.pid)
        os.set_blocking(self._channel, False)
        self._spent_at_start = self._cpu_seconds()

    @property
    def spent(self) -> float:
        """CPU time, plus time spent asleep. Waiting for a core is in neither."""
        return self._cpu_seconds() + self._asleep - self._spent_at_start

    def exchange(self, request: object, seconds: float, max_bytes: int) -> bytes:
        """Sends a request, and returns the body of its reply. Raises `ChildStopped`."""
        deadline = self.spent + seconds + limits.OVERRUN_SECONDS
        outgoing = memoryview(frame(request))
        incoming = bytearray()
        tick = time.monotonic() + self._tick
        while (body := _whole_frame(incoming, max_bytes)) is None:
            if outgoing:
                outgoing = outgoing[self._write(outgoing) :]
            self._poll.modify(self._channel, select.POLLIN | (select.POLLOUT if outgoing else 0))
            events = self._poll.poll(max(0.0, tick - time.monotonic()) * 1000)
            if events and events[0][1] != select.POLLOUT:
                incoming += self._read()
            # On a timer, so that a child which keeps sending a few bytes is checked too.
            if time.monotonic() >= tick and _whole_frame(incoming, max_bytes) is None:
                self._watch(deadline)
                tick = time.monotonic() + self._tick
        self._require_room(is_thorough=False)
        return body

    def demote(self) -> None:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, self.pid, 19)
            # Niceness alone leaves its core looking busy, so that whatever wakes waits for one.
            os.sched_setscheduler(self.pid, os.SCHED_IDLE, os.sched_param(0))

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The pause is not counted as its time."""
        self._signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal(signal.SIGCONT)

    def close(self) -> None:
        self._signal(signal.SIGKILL)
        if self.folder:
            self.folder.close(self._pidfd)
        os.close(self._pidfd)
        os.close(self._channel)

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            send_signal(self._pidfd, number)

    def _require_room(self, *, is_thorough: bool) -> None:
        if self.folder and self.folder.is_full(is_thorough=is_thorough):
            self._signal(signal.SIGKILL)
            raise ChildStopped(Ending.FOLDER_FULL)

    def _watch(self, deadline: float) -> None:
        self._require_room(is_thorough=True)
        # A child that sleeps while its reply waits for us is not the one that is late.
        self.is_asleep = self._status()[0] == b"S" and not self._poll.poll(0)
        if self.is_asleep:
            self._asleep += self._tick
        spent = self.spent
        # In a rush, watching each endless loop closely would take the server a tenth of its time.
        if not self.folder:
            self._tick = min(max(_TICK_SECONDS, spent / 10), _LONGEST_TICK_SECONDS)
        if spent > deadline:
            raise ChildStopped(Ending.ASLEEP if self.is_asleep else Ending.TIMEOUT)
        if spent > limits.DEMOTION_SECONDS:
            self.on_slow()

    def _write(self, data: memoryview) -> int:
        try:
            return os.write(self._channel, data)
        except BlockingIOError:
            return 0
        except OSError:
            raise self._death() from None

    def _read(self) -> bytes:
        try:
            data = os.read(self._channel, _READ_BYTES)
        except ConnectionError:
            data = b""
        if not data:
            raise self._death()
        return data

    def _death(self) -> Exception:
        killer = int(self._status()[-1]) & 0x7F
        if killer in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP):
            # No child may send a signal, even to itself: this was the system or an operator.
            return SandboxUnavailable(_LOST)
        if killer in (signal.SIGPROF, signal.SIGXCPU):
            return ChildStopped(Ending.TIMEOUT)
        return ChildStopped(Ending.CRASHED if killer else Ending.EXITED)

    def _status(self) -> list[bytes]:
        """Fields 3 (state) to 52 (exit code) of proc_pid_stat(5)."""
        try:
            return Path(f"/proc/{self.pid}/stat").read_bytes().rpartition(b")")[2].split()[:50]
        except OSError:
            raise SandboxUnavailable(_LOST) from None

    def _cpu_seconds(self) -> float:
        try:
            # What clock_getcpuclockid(3) returns, which Python does not expose.
            return time.clock_gettime((~self.pid << 3) | 2)
        except OSError:
            raise SandboxUnavailable(_LOST) from None


def mapped_bytes(pid: int) -> int:
    """Zero once the process has died."""
    try:
        return int(Path(f"/proc/{pid}/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return 0


def _whole_frame(incoming: bytearray, max_bytes: int) -> bytes | None:
    if len(incoming) < LENGTH.size:
        return None
    length = LENGTH.unpack_from(incoming)[0]
    if length > max_bytes or len(incoming) > LENGTH.size + length:
        raise ChildStopped(Ending.GARBLED)
    return bytes(incoming[LENGTH.size :]) if len(incoming) == LENGTH.size + length else None
