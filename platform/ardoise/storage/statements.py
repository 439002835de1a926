"""SQLAlchemy Core, for what every submission runs: the ORM would take most of a rush's time."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import CursorResult, Executable, Insert
from sqlalchemy.orm import Session


def execute(
    session: Session, statement: Executable, **values: object
) -> "CursorResult[*tuple[Any, ...]]":
    """Its rows are made of columns, not of mapped objects."""
    session.flush()
    return session.connection().execute(statement, values)


def new_id(session: Session, statement: Insert, values: Mapping[str, object]) -> int:
    """Inserts a row, without the cost of a flush."""
    key: Any = session.connection().execute(statement, values).inserted_primary_key
    return int(key.id)
