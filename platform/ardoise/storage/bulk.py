"""Tens of thousands of rows at once, as tuples: SQLAlchemy would take longer than the database."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, cast

from sqlalchemy import ColumnElement, Executable, SQLColumnExpression, bindparam
from sqlalchemy.orm import Session
from sqlalchemy.types import UserDefinedType

from ardoise.storage.models.base import Base, UtcDateTime
from ardoise.storage.sqlite_sessions import SqliteSession

_LARGE_CACHE_KIB = 32_000


class _IdList(UserDefinedType[Sequence[int]]):
    cache_ok = True

    def literal_processor(self, dialect: object) -> Callable[[Any], str]:
        return lambda ids: f"({', '.join([f'{each:d}' for each in ids]) or 'NULL'})"


def is_listed(column: SQLColumnExpression[int], name: str) -> ColumnElement[bool]:
    """The ids are written into the statement, which takes only so many parameters."""
    return column.bool_op("IN")(bindparam(name, type_=_IdList(), literal_execute=True))


@contextmanager
def large_cache(session: Session) -> Iterator[None]:
    """SQLite keeps 2 MB of pages, so queries that cross the same indexes each read them anew."""
    if not isinstance(session, SqliteSession):
        yield
        return
    [(usual,)] = session.held.fetch("PRAGMA cache_size", ())
    session.held.run(f"PRAGMA cache_size = -{_LARGE_CACHE_KIB}")
    try:
        yield
    finally:
        session.held.run(f"PRAGMA cache_size = {usual}")


def driver_rows(session: Session, query: Executable, **values: object) -> Sequence[Any]:
    """Numbers and text come as usual. A time must go through `time_reader`."""
    session.flush()
    with session.connection().execute(query, values) as result:
        return result.cursor.fetchall()


def time_reader(session: Session) -> Callable[[object], datetime]:
    dialect = session.connection().dialect
    reader = UtcDateTime().dialect_impl(dialect).result_processor(dialect, None)
    return cast(Callable[[object], datetime], reader)


def insert_rows(
    session: Session, model: type[Base], columns: Sequence[str], rows: list[tuple[object, ...]]
) -> None:
    """Of numbers, booleans and text. Not for a table that marks depend on: nothing is noted."""
    if rows:
        connection = session.connection()
        places = ", ".join(["?" if connection.dialect.positional else "%s"] * len(columns))
        statement = f"INSERT INTO {model.__tablename__} ({', '.join(columns)}) VALUES ({places})"
        connection.exec_driver_sql(statement, rows)
