"""SQLite sessions that cost next to nothing until the ORM is used.

Their connections stay open, and we begin and end transactions on the driver ourselves: through
SQLAlchemy's pool and transaction objects, that would cost more than a request's queries.
"""

import sqlite3
from collections.abc import Sequence
from typing import Any, cast
from weakref import WeakSet

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session


class Driver(sqlite3.Connection):
    """While it `is_held`, SQLAlchemy cannot end its transaction, which sessions may share."""

    is_held = False

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        """SQLAlchemy's. Ours are read to their end."""

    def cursor(self, *arguments: Any) -> Any:
        self.cursors.add(cursor := super().cursor(*arguments))
        return cursor

    def commit(self) -> None:
        if not self.is_held:
            super().commit()

    def rollback(self) -> None:
        if not self.is_held:
            super().rollback()


class HeldConnection:
    def __init__(self, engine: Engine) -> None:
        self.connection = engine.connect()
        self.driver = cast(Driver, self.connection.connection.driver_connection)
        self.driver.is_held = True

    def run(self, sql: str, parameters: Sequence[object] = ()) -> sqlite3.Cursor:
        """Its errors are SQLAlchemy's, and quote no parameter."""
        try:
            return self.driver.execute(sql, parameters)
        except sqlite3.Error as error:
            raise _translated(sql, error) from error

    def fetch(self, sql: str, parameters: Sequence[object]) -> list[Any]:
        try:
            return self.driver.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise _translated(sql, error) from error

    def roll_back(self) -> None:
        # A half-read result would keep its view past the transaction: the connection's next user
        # would read old rows, or be refused a write.
        if self.driver.cursors:
            for cursor in list(self.driver.cursors):
                cursor.close()
            self.driver.cursors.clear()
        if self.driver.in_transaction:
            self.run("ROLLBACK")

    def close(self) -> None:
        self.driver.is_held = False
        self.connection.close()


class SqliteSession(Session):
    """Within the transaction that its connection has begun."""

    def __init__(self, held: HeldConnection) -> None:
        # Once closed it refuses to be used, since another thread may have its connection.
        super().__init__(held.connection, expire_on_commit=False, close_resets_only=False)
        self.held = held


def _translated(sql: str, error: sqlite3.Error) -> Exception:
    return DBAPIError.instance(sql, None, error, sqlite3.Error, hide_parameters=True)
