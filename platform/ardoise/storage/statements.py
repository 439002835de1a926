"""Statements that most requests run. They are built once, in a module, and skip the ORM."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Delete, Insert, Select, Update, bindparam
from sqlalchemy.orm import Session

from ardoise.storage.models import staleness
from ardoise.storage.prepared import PreparedQuery
from ardoise.storage.sqlite_sessions import SqliteSession

Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete

_MAX_PREPARED = 1000
_prepared: dict[tuple[object, ...], PreparedQuery] = {}


class Rows(list[Any]):
    """Named tuples of columns, with the methods of SQLAlchemy's results."""

    def all(self) -> list[Any]:
        return self

    def first(self) -> Any:
        return self[0] if self else None

    def one(self) -> Any:
        [row] = self
        return row

    def scalar(self) -> Any:
        return self[0][0] if self else None

    def scalar_one(self) -> Any:
        return self.one()[0]

    def scalars(self) -> "Rows":
        return Rows(row[0] for row in self)


def parameters(*names: str) -> dict[str, Any]:
    """For `filter_by` or `values`: each column takes the value that `execute` gets by its name."""
    return {name: bindparam(name) for name in names}


def execute(session: Session, statement: Statement, **values: object) -> Rows:
    direct = _direct(session)
    # What a change or a deletion does to marks is read from the rows before it.
    if direct is None or (isinstance(statement, Update | Delete) and staleness.watches(statement)):
        result = session.connection().execute(statement, values)
        return Rows(result if result.returns_rows else ())
    rows = Rows(_prepare(direct, statement, values).rows(direct.held, values))
    if isinstance(statement, Insert):
        _note(direct, statement, values)
    return rows


def new_id(session: Session, statement: Insert, values: Mapping[str, object]) -> int:
    """Inserts a row."""
    if (direct := _direct(session)) is None:
        key: Any = session.connection().execute(statement, values).inserted_primary_key
        return int(key.id)
    row_id = _prepare(direct, statement, values).new_id(direct.held, values)
    _note(direct, statement, values)
    return row_id


def _direct(session: Session) -> SqliteSession | None:
    """Flushes it. None on PostgreSQL, and for whoever listens to an engine's statements."""
    if session.in_transaction():
        session.flush()
    if not isinstance(session, SqliteSession):
        return None
    return None if session.held.connection.engine.dispatch.before_cursor_execute else session


def _prepare(
    session: SqliteSession, statement: Statement, values: Mapping[str, Any]
) -> PreparedQuery:
    key = (statement, *values, *[len(each) for each in values.values() if type(each) is list])
    if (prepared := _prepared.get(key)) is None:
        if len(_prepared) >= _MAX_PREPARED:
            _prepared.clear()
        prepared = _prepared[key] = PreparedQuery(
            statement, values, session.held.connection.dialect
        )
    return prepared


def _note(session: SqliteSession, statement: Insert, values: Mapping[str, object]) -> None:
    for note, asked in staleness.notes_for_insert(statement, values):
        _prepare(session, note, asked).rows(session.held, asked)
