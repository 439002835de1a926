"""Limits how many children run: one short job a core, and as many long ones as memory holds."""

import os
import threading
from collections import deque

from ardoise_graders.sandbox import limits


class _FairSemaphore:
    """First come, first served: `threading.Semaphore` lets a newcomer overtake those waiting."""

    def __init__(self, count: int) -> None:
        self._free = count
        self._waiting: deque[threading.Event] = deque()
        self._lock = threading.Lock()

    def try_acquire(self) -> bool:
        with self._lock:
            if not self._free:
                return False
            self._free -= 1
            return True

    def acquire(self) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            turn = threading.Event()
            self._waiting.append(turn)
        turn.wait()

    def release(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().set()
            else:
                self._free += 1


class Slots:
    def __init__(self, short: int, long: int) -> None:
        self.short = _FairSemaphore(short)
        self.long = _FairSemaphore(long)


class Slot:
    """One child's place. Making one waits for it."""

    def __init__(self, slots: Slots) -> None:
        self._slots = slots
        self._held = slots.short
        self._held.acquire()

    @property
    def is_short(self) -> bool:
        return self._held is self._slots.short

    def try_move_to_long(self) -> bool:
        """Frees the short slot if there is room among the long jobs. True when it just did."""
        if not self.is_short or not self._slots.long.try_acquire():
            return False
        self._held.release()
        self._held = self._slots.long
        return True

    def move_to_long(self) -> None:
        """Frees the short slot at once, then waits for room among the long jobs."""
        self._held.release()
        self._held = self._slots.long
        self._held.acquire()

    def release(self) -> None:
        self._held.release()


def cores() -> int:
    return len(os.sched_getaffinity(0))


def long_jobs_that_fit() -> int:
    """Half of the machine's memory, were each to use all that it may."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, memory // 2 // limits.MEMORY_BYTES)
