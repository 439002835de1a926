"""What the processes of one server share. It is made before they are forked.

Locks are the kernel's, which frees those of a process that is killed.
"""

import fcntl
import mmap
import os
import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum

MAX_PROCESSES = 64
PROCESS_NUMBERS = 2 * MAX_PROCESSES
"""On SIGHUP, new ones start before the old ones end."""

_FLOCK = struct.Struct("hhqqi4x")
"""Linux's `struct flock`: type, whence, start, length and pid."""


class GroupLock(IntEnum):
    LEADER = 0
    WRITER = 1
    RATE_LIMITS = 2
    ACCOUNT = 3
    """The last, since there is one for each account."""


class ProcessGroup:
    """A lock keeps other processes out, never this one's other threads."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._own = -1
        self._inbox, self._outbox = os.pipe()
        os.set_blocking(self._outbox, False)

    def join(self) -> None:
        """Call it after the fork. Locks belong to an open file, so each process opens its own."""
        self._own = os.open(f"/proc/self/fd/{self._file.fileno()}", os.O_RDWR)

    def close(self) -> None:
        self._file.close()
        os.close(self._inbox)
        os.close(self._outbox)

    def acquire(self, lock: int) -> None:
        self._set(fcntl.F_OFD_SETLKW, fcntl.F_WRLCK, lock)

    def try_acquire(self, lock: int) -> bool:
        try:
            self._set(fcntl.F_OFD_SETLK, fcntl.F_WRLCK, lock)
        except BlockingIOError:
            return False
        return True

    def release(self, lock: int) -> None:
        self._set(fcntl.F_OFD_SETLK, fcntl.F_UNLCK, lock)

    @contextmanager
    def holding(self, lock: int) -> Iterator[None]:
        self.acquire(lock)
        try:
            yield
        finally:
            self.release(lock)

    def tell_leader(self, message: int) -> None:
        """One byte. It is dropped if thousands are waiting."""
        with suppress(BlockingIOError):
            os.write(self._outbox, bytes([message]))

    def messages(self) -> bytes:
        """For the leader. Waits until there is one."""
        return os.read(self._inbox, 4096)

    def _set(self, command: int, kind: int, lock: int) -> None:
        fcntl.fcntl(self._own, command, _FLOCK.pack(kind, os.SEEK_SET, lock, 1, 0))


def shared_floats(count: int) -> "memoryview[float]":
    """Zeros at first, which processes forked later share. Only the pages in use take memory."""
    return memoryview(mmap.mmap(-1, 8 * count)).cast("d")
