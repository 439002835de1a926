"""A SQLAlchemy statement, compiled once and then run straight on SQLite's driver.

SQLAlchemy Core takes ten times as long as SQLite to run one, and an answer runs about twenty.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, cast

from sqlalchemy import ClauseElement, Dialect, Insert, Select, Update
from sqlalchemy.sql.compiler import SQLCompiler

from ardoise.storage.sqlite_sessions import HeldConnection

Convert = Callable[[Any], Any] | None


class _Parameter(NamedTuple):
    name: str | None
    """None for a constant."""
    position: int | None
    """Within a list, for `IN`."""
    constant: object
    convert: Convert


class PreparedQuery:
    """Valid for values with the same names as these, and lists of the same lengths."""

    def __init__(self, statement: ClauseElement, values: Mapping[str, Any], dialect: Dialect):
        keys = list(values) if isinstance(statement, Insert | Update) else None
        if isinstance(statement, Insert):
            statement = statement.inline()  # Or it may ask for its key back.
        compiled = cast(SQLCompiler, statement.compile(dialect=dialect, column_keys=keys))
        defaults = {column.key: _default(column.default) for column in compiled.insert_prefetch}
        state = compiled.construct_expanded_state({**defaults, **values})
        listed = {
            each: (name, position)
            for name, names in state.parameter_expansion.items()
            for position, each in enumerate(names)
        }
        self._sql, self._parameters = state.statement, []
        for each in state.positiontup or ():
            name, position = listed.get(each, (each, None))
            convert = compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect)
            given, constant = (name, None) if name in values else (None, state.parameters[each])
            self._parameters.append(_Parameter(given, position, constant, convert))
        columns = statement.selected_columns if isinstance(statement, Select) else None
        self._row: Any = namedtuple("Row", columns.keys() if columns else (), rename=True)  # type: ignore[misc]
        self._readers = [
            (index, read)
            for index, column in enumerate(columns or ())
            if (read := column.type.dialect_impl(dialect).result_processor(dialect, None))
        ]

    def rows(self, held: HeldConnection, values: Mapping[str, Any]) -> list[Any]:
        rows = held.fetch(self._sql, self._bound(values))
        return list(map(self._read if self._readers else self._row._make, rows))

    def new_id(self, held: HeldConnection, values: Mapping[str, Any]) -> int:
        return cast(int, held.run(self._sql, self._bound(values)).lastrowid)

    def _bound(self, values: Mapping[str, Any]) -> list[object]:
        bound = []
        for name, position, value, convert in self._parameters:
            if name:
                value = values[name] if position is None else values[name][position]
            bound.append(convert(value) if convert else value)
        return bound

    def _read(self, row: tuple[object, ...]) -> Any:
        fields = list(row)
        for index, read in self._readers:
            fields[index] = read(fields[index])
        return self._row._make(fields)


def _default(default: Any) -> object:
    assert default.is_scalar, "A default that is computed would be computed only once."
    return default.arg
