"""One confined command, which can be run many times. `launcher.c` is the other end."""

import os
import select
import signal
import socket
import struct
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ardoise_graders.sandbox import folders, limits
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.slots import Slot

_STARTED = struct.Struct("q")
_ENDED = struct.Struct("4q")
_RUN, _STOP = b"r", b"s"
_TICK_MILLISECONDS = 20
_LOST = "A sandbox process was killed from outside."


@dataclass(frozen=True)
class Finished:
    ending: Ending
    """`RETURNED` whatever its exit status, and `CRASHED` for a signal."""
    status: int
    """As in `subprocess`: a signal's number is negative."""
    output: bytes
    errors: bytes
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class NativeStreams:
    """Files in memory. Unlike pipes they never make a program wait, and the kernel caps them."""

    input: int
    output: int
    errors: int


class NativeProcess:
    def __init__(
        self,
        control: socket.socket,
        streams: NativeStreams,
        folder: Path,
        files: Mapping[str, bytes],
        slot: Slot,
    ) -> None:
        self.folder = folder
        self._control = control
        self._poll = select.poll()
        self._poll.register(control, select.POLLIN)
        self._streams = streams
        self._files = files
        self._slot = slot
        self._spent = 0.0

    def run(self, typed: bytes, seconds: float, max_output: int) -> Finished:
        """In a folder that holds the given files and nothing else."""
        self._reset(typed)
        try:
            self._control.send(_RUN)
            stopped = None
            if len(reply := self._control.recv(_ENDED.size)) == _STARTED.size:
                stopped = self._watch(_STARTED.unpack(reply)[0], seconds, max_output)
                reply = self._control.recv(_ENDED.size)
            error, status, peak_kib, microseconds = _ENDED.unpack(reply)
        except (OSError, struct.error):
            raise SandboxUnavailable(_LOST) from None
        if error:
            raise SandboxUnavailable(f"The sandbox cannot start a program: {os.strerror(error)}.")
        status, spent = os.waitstatus_to_exitcode(status), microseconds / 1e6
        self._spent += spent
        ending = stopped or self._broken_limit(0, spent - seconds, max_output) or _ending(status)
        return Finished(
            ending,
            status,
            _start_of(self._streams.output, max_output),
            _start_of(self._streams.errors, limits.C_MESSAGE_BYTES),
            spent,
            peak_kib * limits.KIB,
        )

    def _reset(self, typed: bytes) -> None:
        for stream in (self._streams.input, self._streams.output, self._streams.errors):
            os.ftruncate(stream, 0)
            os.lseek(stream, 0, os.SEEK_SET)
        os.pwrite(self._streams.input, typed, 0)
        if not self._files and self.folder.stat().st_mtime_ns == 0:
            return
        folders.empty(self.folder)
        for name, content in self._files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)
        if not self._files:
            os.utime(self.folder, ns=(0, 0))

    def _watch(self, pid: int, seconds: float, max_output: int) -> Ending | None:
        """Returns once the command has ended, with the limit that it was stopped for."""
        give_up = time.monotonic() + limits.C_WALL_SECONDS
        while not self._poll.poll(_TICK_MILLISECONDS):
            family = list(_family(pid))
            spent = sum(map(_cpu_seconds, family))
            ending = self._broken_limit(pid, spent - seconds, max_output)
            if sum(map(_bytes_in_use, family)) > limits.C_COMPILER_MEMORY_BYTES:
                ending = Ending.MEMORY
            if ending:
                self._control.send(_STOP)
                return ending
            if time.monotonic() > give_up:
                raise SandboxUnavailable("A C program or its compiler got no time to run.")
            if self._spent + spent > limits.C_DEMOTION_SECONDS:
                self._slot.try_move_to_long()
                if not self._slot.is_short:
                    with suppress(OSError):
                        os.setpriority(os.PRIO_PGRP, pid, 19)
                        for member in family:
                            os.sched_setscheduler(member, os.SCHED_IDLE, os.sched_param(0))
        return None

    def _broken_limit(self, pid: int, overtime: float, max_output: int) -> Ending | None:
        if (
            os.fstat(self._streams.output).st_size > max_output
            or os.fstat(self._streams.errors).st_size >= limits.FOLDER_BYTES
        ):
            return Ending.TOO_LARGE
        if overtime > 0:
            return Ending.TIMEOUT
        folder = folders.WorkingFolder(self.folder, pid)
        folder.given_bytes = sum(map(len, self._files.values()))
        folder.given_entries = sum(name.count("/") + 1 for name in self._files)
        return Ending.FOLDER_FULL if folder.is_full(is_thorough=bool(pid)) else None


def _ending(status: int) -> Ending:
    if status == -signal.SIGKILL:
        # No program may send a signal: this was the system or an operator.
        raise SandboxUnavailable(_LOST)
    if status == -signal.SIGXFSZ:
        return Ending.FOLDER_FULL
    if status == -signal.SIGXCPU:
        return Ending.TIMEOUT
    return Ending.CRASHED if status < 0 else Ending.RETURNED


def _start_of(stream: int, count: int) -> bytes:
    return os.pread(stream, min(count, os.fstat(stream).st_size), 0)


def _family(pid: int) -> Iterator[int]:
    yield pid
    with suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_bytes().split():
            yield from _family(int(child))


def _cpu_seconds(pid: int) -> float:
    try:
        return time.clock_gettime((~pid << 3) | 2)
    except OSError:
        return 0


def _bytes_in_use(pid: int) -> int:
    """Page tables count: reading a vast empty mapping fills them, and nothing else."""
    try:
        lines = Path(f"/proc/{pid}/status").read_bytes().splitlines()
    except OSError:
        return 0
    counted = (b"RssAnon:", b"RssShmem:", b"VmPTE:", b"VmSwap:")
    return limits.KIB * sum(int(line.split()[1]) for line in lines if line.startswith(counted))
