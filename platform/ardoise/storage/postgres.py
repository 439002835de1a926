"""All that is particular to PostgreSQL's transactions. Advisory locks keep writers apart."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from enum import IntEnum
from typing import Any

import psycopg
from sqlalchemy import URL, create_engine, event, func, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ardoise.base.errors import CannotProceed, StorageUnavailable
from ardoise.storage.database import BUSY_SECONDS, Database
from ardoise.storage.revisions import stored_tables

CONNECTIONS = 8
"""How many threads of a process use the database at once. The others wait their turn."""

# Without these, each end would wait for many minutes for a machine that has vanished.
_CLIENT_SETTINGS = {
    "application_name": "ardoise",
    "client_encoding": "utf8",
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "10000",
}
_SERVER_SETTINGS = (
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_user_timeout = 10000; "
    f"SET lock_timeout = '{BUSY_SECONDS}s'"
)
# With it off, a commit returns before it is on disk. Every other level is safe, and is kept.
_WAIT_FOR_THE_DISK = (
    "SELECT set_config('synchronous_commit', CASE level WHEN 'off' THEN 'on' ELSE level END, false)"
    " FROM current_setting('synchronous_commit') AS level"
)


class _Lock(IntEnum):
    """The first of the two numbers that name an advisory lock."""

    IN_USE = 1
    WRITING = 2
    ACCOUNT = 3
    TURN = 4


_ONLY_WRITER = text(f"SELECT pg_advisory_xact_lock({_Lock.WRITING}, 0)")
_WRITERS = text(
    "SELECT virtualtransaction FROM pg_locks"
    f" WHERE locktype = 'advisory' AND classid = {_Lock.WRITING} AND objsubid = 2"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)
_ONLY_WRITER_FOR_ACCOUNT = text(
    f"SELECT pg_advisory_xact_lock({_Lock.ACCOUNT}, :account_id)"
    f" FROM pg_advisory_xact_lock_shared({_Lock.WRITING}, 0)"
)


class PostgresDatabase(Database):
    def __init__(self, url: URL) -> None:
        self.url = url.set(query={**_CLIENT_SETTINGS, **url.query})
        super().__init__(
            create_engine(
                self.url,
                # A writer must see what was committed while it waited for its lock.
                isolation_level="READ COMMITTED",
                pool_size=CONNECTIONS,
                max_overflow=-1,
                pool_pre_ping=True,
                hide_parameters=True,
            )
        )
        event.listen(self.engine, "connect", _configure)
        self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")
        self._connections = threading.Semaphore(CONNECTIONS)
        self._thread = threading.local()
        self._write_lock = threading.Lock()

    def connection_arguments(self) -> dict[str, Any]:
        """For psycopg, outside the pool."""
        login = self.url.translate_connect_args(username="user", database="dbname")
        return {**login, **self.url.query}

    def mark_in_use(self) -> None:
        # On every connection, so that the mark comes back after PostgreSQL restarts.
        event.listen(self.engine, "checkout", _mark_in_use)
        with self.reading() as session:
            session.connection()

    def shut_others_out(self, session: Session) -> bool:
        # The connections of a process that has just ended take a moment to close.
        for _ in range(10):
            if session.scalar(text(f"SELECT pg_try_advisory_xact_lock({_Lock.IN_USE}, 0)")):
                return True
            time.sleep(0.05)
        return False

    def resume_numbering(self, session: Session) -> None:
        for table in stored_tables(session):
            if (column := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, column.name)
                session.execute(select(func.setval(sequence, func.max(column))))
            # Without statistics, the first queries after a restore would scan whole tables.
            session.execute(text(f'ANALYZE "{table.name}"'))

    def open_writers(self) -> frozenset[str]:
        with self.reading() as session:
            return frozenset(session.scalars(_WRITERS))

    def scrub(self) -> None:
        """Left to autovacuum: rewriting the tables would stop every server."""

    @contextmanager
    def unlocked(self) -> Iterator[Session]:
        """A transaction that keeps no writer out: for the queue, never for a site's own tables."""
        with (
            self._naming_outages(),
            self._within_connection_limit(),
            Session(self.engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    @contextmanager
    def turn(self, name: str) -> Iterator[bool]:
        """Whether this thread has `name` to itself, among all processes. No transaction is open."""
        key = f"{_Lock.TURN}, hashtext(:name)"
        with self._naming_outages(), self.engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            is_ours = connection.scalar(text(f"SELECT pg_try_advisory_lock({key})"), {"name": name})
            try:
                yield bool(is_ours)
            finally:
                if is_ours:
                    connection.execute(text(f"SELECT pg_advisory_unlock({key})"), {"name": name})

    @contextmanager
    def _reading(self) -> Iterator[Session]:
        with self._within_connection_limit(), Session(self._reader) as session:
            yield session

    @contextmanager
    def _writing(self, account_id: int | None) -> Iterator[Session]:
        with self._write_lock if account_id is None else nullcontext(), self.unlocked() as session:
            if account_id is None:
                session.execute(_ONLY_WRITER)
            else:
                session.execute(_ONLY_WRITER_FOR_ACCOUNT, {"account_id": account_id})
            yield session

    def _altering(self) -> AbstractContextManager[Session]:
        return self._writing(None)

    @contextmanager
    def _within_connection_limit(self) -> Iterator[None]:
        # The pool's own limit would deadlock threads that each open a transaction within another.
        if getattr(self._thread, "is_connected", False):
            yield
            return
        if not self._connections.acquire(timeout=BUSY_SECONDS):
            raise StorageUnavailable("every connection to the database is busy")
        self._thread.is_connected = True
        try:
            yield
        finally:
            self._thread.is_connected = False
            self._connections.release()

    def _is_outage(self, error: DBAPIError) -> bool:
        return error.connection_invalidated or is_outage(error.orig)


def is_outage(error: BaseException | None) -> bool:
    """A full disk and a lock that timed out are operational errors; a standby is read-only."""
    return isinstance(error, psycopg.OperationalError | psycopg.errors.ReadOnlySqlTransaction)


def _configure(connection: psycopg.Connection[Any], _record: object) -> None:
    encoding = connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        connection.close()
        raise CannotProceed(
            f"This database's encoding is {encoding}. "
            "Make one with `createdb --encoding UTF8 --template template0`."
        )
    connection.execute(_SERVER_SETTINGS)
    connection.execute(_WAIT_FOR_THE_DISK)
    connection.commit()


def _mark_in_use(connection: psycopg.Connection[Any], record: Any, _proxy: object) -> None:
    if not record.info.get("is_marked"):
        connection.execute(f"SELECT pg_advisory_lock_shared({_Lock.IN_USE}, 0)")
        connection.commit()
        record.info["is_marked"] = True
