"""One job at a time for each person, so that nobody holds two of the sandbox's slots."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from ardoise.base.process_group import GroupLock, ProcessGroup

MAX_WAITING_RUNS = 3
"""For one person, in one process. Each keeps one of its threads from everyone else."""


class TooManyRuns(Exception):
    """Beyond `MAX_WAITING_RUNS`. Nothing was run."""


class _Line:
    def __init__(self) -> None:
        self.runs: deque[Callable[[], None]] = deque()
        self.submissions: deque[Callable[[], None]] = deque()


class UserLocks:
    def __init__(self, group: ProcessGroup | None = None) -> None:
        self._group = group
        self._lines: dict[int, _Line] = {}
        """Of those who have a job under way."""
        self._lock = threading.Lock()

    def join(self, account_id: int, start: Callable[[], None]) -> None:
        """Takes no thread while it waits. `start` must be brief, and lead to one `finish`."""
        with self._lock:
            if line := self._lines.get(account_id):
                line.submissions.append(start)
                return
            self._lines[account_id] = _Line()
        start()

    @contextmanager
    def taking(self, account_id: int) -> Iterator[None]:
        """Waits on this thread, and so goes before the person's other submissions."""
        turn = threading.Event()
        with self._lock:
            if (line := self._lines.get(account_id)) is None:
                self._lines[account_id] = _Line()
                turn.set()
            elif len(line.runs) < MAX_WAITING_RUNS:
                line.runs.append(turn.set)
            else:
                raise TooManyRuns
        turn.wait()
        try:
            with self.across_processes(account_id):
                yield
        finally:
            self.finish(account_id)

    def across_processes(self, account_id: int) -> AbstractContextManager[None]:
        """For whoever has the turn here: waits for the person's job in any other process."""
        return self._group.holding(GroupLock.ACCOUNT + account_id) if self._group else nullcontext()

    def finish(self, account_id: int) -> None:
        with self._lock:
            line = self._lines[account_id]
            if not (waiting := line.runs or line.submissions):
                del self._lines[account_id]
                return
            start = waiting.popleft()
        start()

    def drop_submissions(self) -> None:
        with self._lock:
            for line in self._lines.values():
                line.submissions.clear()
