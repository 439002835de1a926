"""SQLite's one writer. Small writes that queue together share a transaction, and its one fsync.

Each runs under a savepoint, so it fails alone. None returns before the commit, not even to refuse:
what it read may have been written by the one before.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

from sqlalchemy.exc import DBAPIError

from ardoise.base.errors import StorageUnavailable
from ardoise.base.process_group import GroupLock, ProcessGroup
from ardoise.storage.sqlite_sessions import HeldConnection

LARGEST_BATCH = 32
"""The first write of a batch waits for all the others."""
_PATIENCE_SECONDS = 1


@dataclass
class _Batch:
    size: int = 0
    failure: str | None = None
    ended: threading.Event = field(default_factory=threading.Event)


class GroupCommit:
    def __init__(self, connect: Callable[[], HeldConnection], group: ProcessGroup | None) -> None:
        self._connect, self._group = connect, group
        self._held: HeldConnection | None = None
        self._batch: _Batch | None = None
        self._turn = threading.Lock()
        self._queued: list[None] = []
        """One for each thread that waits for the turn, and so will end the batch or pass it on."""

    @contextmanager
    def writing(self, *, is_small: bool) -> Iterator[HeldConnection]:
        """A write that may take long has a transaction of its own."""
        batch = None
        try:
            with self.turn(ends_batch=not is_small):
                held = self._held = self._held or self._connect()
                batch = self._batch = self._batch or self._begin(held)
                try:
                    with self._savepoint(held, batch):
                        yield held
                finally:
                    is_passed_on = is_small and self._queued and 0 < batch.size < LARGEST_BATCH
                    if batch.failure or not is_passed_on:
                        self._end()
        finally:
            if batch:
                while not batch.ended.wait(_PATIENCE_SECONDS):
                    with self.turn():  # The thread that was to end it may have been interrupted.
                        pass
                if batch.failure:
                    raise StorageUnavailable(batch.failure)

    @contextmanager
    def turn(self, *, ends_batch: bool = True) -> Iterator[None]:
        """Keeps this process's other writers out."""
        self._queued.append(None)
        try:
            self._turn.acquire()
        finally:
            self._queued.pop()
        try:
            if ends_batch:
                self._end()
            yield
        finally:
            self._turn.release()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """The server's other writers wait, for longer than SQLite would let them."""
        with self.turn(), self._group.holding(GroupLock.WRITER) if self._group else nullcontext():
            yield

    def close(self) -> None:
        with self.turn():
            if self._held:
                self._held.close()
                self._held = None

    def _begin(self, held: HeldConnection) -> _Batch:
        # The kernel wakes a process as soon as its turn comes. SQLite would sleep and try again.
        if self._group:
            self._group.acquire(GroupLock.WRITER)
        try:
            # A reader that turns writer fails at once if a command wrote meanwhile. This waits.
            held.run("BEGIN IMMEDIATE")
        except BaseException:
            if self._group:
                self._group.release(GroupLock.WRITER)
            raise
        return _Batch()

    @contextmanager
    def _savepoint(self, held: HeldConnection, batch: _Batch) -> Iterator[None]:
        batch.size += 1
        if batch.size == 1:
            # It needs none, which spares a large write a copy of every page that it changes.
            try:
                yield
            except BaseException:
                batch.size = 0
                held.roll_back()
                raise
            return
        try:
            held.run("SAVEPOINT one")
            yield
            held.run("RELEASE one")
        except BaseException as error:
            try:
                held.run("ROLLBACK TO one")
                held.run("RELEASE one")
            except DBAPIError:
                # As on a full disk, where SQLite may have undone the whole transaction.
                batch.failure = _cause(error)
            raise

    def _end(self) -> None:
        batch, held, self._batch = self._batch, self._held, None
        if batch is None or held is None:
            return
        is_spoilt, batch.failure = bool(batch.failure), batch.failure or "the commit was cut short"
        try:
            if not is_spoilt:
                if batch.size:
                    held.run("COMMIT")
                batch.failure = None
        except DBAPIError as error:
            batch.failure = _cause(error)
        finally:
            try:
                held.roll_back()
            finally:
                if self._group:
                    self._group.release(GroupLock.WRITER)
                batch.ended.set()


def _cause(error: BaseException) -> str:
    return str(error.orig) if isinstance(error, DBAPIError) else "a shared transaction was undone"
