"""Transactions, with the same promises on SQLite and on PostgreSQL."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ardoise.base.errors import StorageUnavailable

BUSY_SECONDS = 30
"""How long a transaction waits for another before it gives up."""
NOBODY = 0
"""The `account_id` of a brief write of rows that are no account's."""


def after_commit(session: Session, action: Callable[[], None]) -> None:
    """For a `writing` transaction. If that fails, it is never called."""
    session.info.setdefault(after_commit, []).append(action)


class Database(ABC):
    """Thread-safe. No transaction may stay open while code is graded or a course compiles.

    Each kind of transaction raises `StorageUnavailable` if the database is lost, busy or full.
    """

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.has_refused_a_write = False
        """Since the last `health.check_storage` that passed. A full disk still reads well."""

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """One consistent view, which waits for no writer."""
        try:
            with self._reading() as session:
                yield session
        except DBAPIError as error:
            self._raise_if_outage(error)
            raise

    @contextmanager
    def writing(self, *, account_id: int | None = None) -> Iterator[Session]:
        """The only writer. On leaving, all of it is on disk; after an exception, none.

        With `account_id`, it promises to write only that person's rows, and to be brief. It may
        then run beside the writers that promise so for other people, or share their commit.
        """
        try:
            with self._naming_outages(), self._writing(account_id) as session:
                yield session
        except StorageUnavailable:
            self.has_refused_a_write = True
            raise
        for action in session.info.pop(after_commit, ()):
            action()

    @contextmanager
    def altering(self) -> Iterator[Session]:
        """As `writing`, for making, changing and dropping tables."""
        with self._naming_outages(), self._altering() as session:
            yield session

    @abstractmethod
    def mark_in_use(self) -> None:
        """Until `close`, or until this process dies."""

    @abstractmethod
    def shut_others_out(self, session: Session) -> bool:
        """For the rest of this `altering`. False if another process has marked it in use."""

    @abstractmethod
    def resume_numbering(self, session: Session) -> None:
        """After rows were inserted with their ids, makes new ids follow them."""

    @abstractmethod
    def open_writers(self) -> frozenset[str]:
        """The transactions that may yet commit a row with a lower id than one already read."""

    @abstractmethod
    def scrub(self) -> None:
        """Clears deleted rows out of the database's files, as far as it can."""

    def close(self) -> None:
        self.engine.dispose()

    @abstractmethod
    def _reading(self) -> AbstractContextManager[Session]: ...

    @abstractmethod
    def _writing(self, account_id: int | None) -> AbstractContextManager[Session]: ...

    @abstractmethod
    def _altering(self) -> AbstractContextManager[Session]: ...

    @abstractmethod
    def _is_outage(self, error: DBAPIError) -> bool:
        """As opposed to a fault in our own SQL."""

    @contextmanager
    def _naming_outages(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            self._raise_if_outage(error)
            raise

    def _raise_if_outage(self, error: DBAPIError) -> None:
        if self._is_outage(error):
            raise StorageUnavailable(str(error.orig).partition("\n")[0]) from error
