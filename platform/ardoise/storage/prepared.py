"""The statements that every submission runs, at a tenth of the usual cost."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from operator import call
from typing import Any

from sqlalchemy import Insert, Select, Update
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session
from sqlalchemy.types import TypeEngine

from ardoise.storage.models.staleness import is_watched

_SQLITE = sqlite.dialect()

_Converter = Callable[[Any], Any]


class PreparedStatement:
    """On SQLite, SQLAlchemy writes the SQL once, and the driver alone runs it.

    Each value must be a `bindparam`, and a result is made of columns, not of mapped objects.
    Of the engine's events, only `before_cursor_execute` fires, by which queries are counted.
    """

    def __init__(self, statement: "Select[*tuple[Any, ...]] | Insert | Update") -> None:
        if not isinstance(statement, Select) and is_watched(statement):
            raise ValueError(f"Marks depend on {statement.table}: their cache must see each write.")
        self.statement = statement

    def __call__(self, session: Session, **values: object) -> Sequence[Any]:
        session.flush()
        connection = session.connection()
        if connection.dialect.name != _SQLITE.name:
            result = connection.execute(self.statement, values)
            return result.all() if isinstance(self.statement, Select) else []
        sql, binders, readers = self._compiled
        parameters = [bind(values[name]) for name, bind in binders]
        for listener in connection.dispatch.before_cursor_execute:
            listener(connection, None, sql, parameters, None, False)
        try:
            driver: Any = connection.connection.dbapi_connection
            rows = driver.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise DBAPIError.instance(sql, None, error, sqlite3.Error) from error
        return [tuple(map(call, readers, row)) for row in rows]

    def scalar(self, session: Session, **values: object) -> Any:
        rows = self(session, **values)
        return rows[0][0] if rows else None

    @cached_property
    def _compiled(self) -> tuple[str, list[tuple[str, _Converter]], list[_Converter]]:
        compiled = self.statement.compile(dialect=_SQLITE)
        binders = [
            (name, _binder(compiled.binds[name].type)) for name in compiled.positiontup or ()
        ]
        columns = self.statement.selected_columns if isinstance(self.statement, Select) else ()
        return compiled.string, binders, [_reader(column.type) for column in columns]


def new_id(session: Session, statement: Insert, values: Mapping[str, object]) -> int:
    """Inserts a row, with the engine's events, and without the cost of a flush."""
    key: Any = session.connection().execute(statement, values).inserted_primary_key
    return int(key.id)


def _binder(kind: TypeEngine[Any]) -> _Converter:
    return kind.dialect_impl(_SQLITE).bind_processor(_SQLITE) or _unchanged


def _reader(kind: TypeEngine[Any]) -> _Converter:
    return kind.dialect_impl(_SQLITE).result_processor(_SQLITE, None) or _unchanged


def _unchanged(value: Any) -> Any:
    return value
