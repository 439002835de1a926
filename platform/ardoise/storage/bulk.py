"""Tens of thousands of rows at once, as tuples: SQLAlchemy would take longer than the database."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, cast

from sqlalchemy import Executable
from sqlalchemy.orm import Session

from ardoise.storage.models.base import Base, UtcDateTime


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
