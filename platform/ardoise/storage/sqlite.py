"""All that is particular to SQLite."""

import fcntl
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from sqlalchemy import URL, NullPool, create_engine, event, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ardoise.base.errors import CannotProceed, StorageUnavailable
from ardoise.base.process_group import ProcessGroup
from ardoise.storage.database import BUSY_SECONDS, Database
from ardoise.storage.group_commit import GroupCommit
from ardoise.storage.sqlite_sessions import Driver, HeldConnection, SqliteSession

IDLE_READERS = 32
"""Connections kept open: a new one parses the whole schema, then each statement again."""

_OUTAGES = frozenset(
    {
        sqlite3.SQLITE_BUSY,
        sqlite3.SQLITE_CANTOPEN,
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_FULL,
        sqlite3.SQLITE_IOERR,
        sqlite3.SQLITE_NOTADB,
        sqlite3.SQLITE_READONLY,
    }
)


class SqliteDatabase(Database):
    def __init__(self, file: Path, group: ProcessGroup | None = None) -> None:
        super().__init__(
            create_engine(
                URL.create("sqlite", database=str(file)),
                connect_args={
                    "timeout": BUSY_SECONDS,
                    "check_same_thread": False,
                    "factory": Driver,
                    "cached_statements": 512,
                },
                poolclass=NullPool,
                # Errors end up in logs, and parameters hold answers and hashes.
                hide_parameters=True,
            )
        )
        event.listen(self.engine, "connect", _configure)
        self._commits = GroupCommit(partial(HeldConnection, self.engine), group)
        self._idle: list[HeldConnection] = []
        self._file, self._identity = file, file.stat()
        # Locked in place of the file: closing that would drop SQLite's own locks on it.
        self._folder = os.open(file.parent, os.O_RDONLY)

    def mark_in_use(self) -> None:
        fcntl.flock(self._folder, fcntl.LOCK_SH)
        # A process that was killed may have written a commit and not synced it. SQLite then shows
        # it to the next, which would confirm it to a repeated request without writing anything.
        with self.reading() as session:
            session.execute(text("PRAGMA schema_version"))
            with Path(f"{self._file.resolve()}-wal").open("rb") as log:
                os.fsync(log.fileno())

    def shut_others_out(self, session: Session) -> bool:
        try:
            fcntl.flock(self._folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def resume_numbering(self, session: Session) -> None:
        """SQLite numbers from the highest id by itself."""

    def open_writers(self) -> frozenset[str]:
        """With one writer, ids are committed in order."""
        return frozenset()

    def scrub(self) -> None:
        # Rebuilding the file drops its free pages, and the log holds older pages still.
        with self._commits.alone(), closing(self.engine.raw_connection()) as connection:
            cursor = connection.cursor()
            try:
                cursor.execute("VACUUM")
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            except sqlite3.OperationalError as error:
                raise StorageUnavailable(str(error)) from error
            if any(is_blocked for is_blocked, *_ in cursor.fetchall()):
                raise StorageUnavailable("another process is still reading the deleted rows")

    def close(self) -> None:
        self._commits.close()
        while self._idle:
            self._idle.pop().close()
        super().close()
        os.close(self._folder)

    @contextmanager
    def _reading(self) -> Iterator[Session]:
        self._require_same_file()
        try:
            held = self._idle.pop()
        except IndexError:
            held = HeldConnection(self.engine)
        session = SqliteSession(held)
        try:
            held.run("BEGIN")
            yield session
        finally:
            session.close()
            held.roll_back()
            if len(self._idle) < IDLE_READERS:
                self._idle.append(held)
            else:
                held.close()

    @contextmanager
    def _writing(self, account_id: int | None) -> Iterator[Session]:
        self._require_same_file()
        with (
            self._commits.writing(is_small=account_id is not None) as held,
            SqliteSession(held) as session,
        ):
            yield session
            if session.in_transaction():
                session.commit()

    @contextmanager
    def _altering(self) -> Iterator[Session]:
        # SQLite alters a table by replacing it, which foreign keys would refuse or cascade.
        with self._commits.turn(), self.engine.connect() as connection:
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            try:
                with Session(connection) as session, session.begin():
                    session.execute(text("BEGIN IMMEDIATE"))
                    yield session
                    _check_foreign_keys(session)
            finally:
                fcntl.flock(self._folder, fcntl.LOCK_UN)

    def _require_same_file(self) -> None:
        # SQLite would go on accepting answers into a file that nobody can open again.
        with suppress(OSError):
            if os.path.samestat(self._file.stat(), self._identity):
                return
        raise StorageUnavailable(f"{self._file} has been moved, replaced or deleted")

    def _is_outage(self, error: DBAPIError) -> bool:
        return _primary_code(error.orig) in _OUTAGES


def _primary_code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    # The driver would begin transactions late, and never for a change of schema.
    connection.isolation_level = None
    _use_write_ahead_log(connection)
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    # Of two processes that switch a new file together, one fails without waiting.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _check_foreign_keys(session: Session) -> None:
    if broken := session.execute(text("PRAGMA foreign_key_check")).first():
        raise CannotProceed(
            f"A row of {broken.table} would point to a missing row of {broken.parent}. "
            "Nothing was changed."
        )
