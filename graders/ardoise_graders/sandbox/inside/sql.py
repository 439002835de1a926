"""SQLite, in a child's memory. A database is `{name: {"columns": names, "rows": rows}}`."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Any

from ardoise_graders.sandbox import limits

Database = dict[str, dict[str, Any]]

_WRITES = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
_READS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE)
_REFUSED_FUNCTIONS = ("load_extension", "fts3_tokenizer", "random", "randomblob")
_ROTATIONS = 16
_TICK = 10_000
"""In instructions of SQLite's virtual machine."""
_ATTEMPT_TICKS = 50


class TooManyRows(Exception):
    pass


class Statement:
    """One statement on one schema. Each database is loaded, then rolled back."""

    def __init__(self, schema: list[str], source: str) -> None:
        self._source = source = source.rstrip("; \t\r\n")
        self._connection = _connect(schema)
        self._is_guarded = self._reads = self.writes = False
        self._connection.set_authorizer(self._authorize)
        self._execute(f"EXPLAIN {source}").close()
        if not (self._reads or self.writes):
            raise sqlite3.DatabaseError("not authorized")
        if self.writes:
            self._connection.execute("PRAGMA foreign_keys = ON")

    def run(self, database: Database) -> dict[str, Any]:
        connection = self._connection
        connection.execute("BEGIN")
        try:
            if self.writes:
                connection.execute("PRAGMA defer_foreign_keys = ON")
            for name, table in database.items():
                if table["rows"]:
                    connection.executemany(_insert(name, table["columns"]), table["rows"])
            if self.writes:
                connection.execute("PRAGMA defer_foreign_keys = OFF")
            result = _fetched(self._execute(self._source))
            return {"tables": _read(connection, database)} if self.writes else result
        finally:
            connection.rollback()

    def attempt(self, database: Database) -> dict[str, Any]:
        """Gives up early: a mutant, or a drawn database, can make a recursion endless."""
        ticks = count()
        self._connection.set_progress_handler(lambda: next(ticks) == _ATTEMPT_TICKS, _TICK)
        return self.run(database)

    def reverse_scans(self) -> None:
        self._connection.execute("PRAGMA reverse_unordered_selects = ON")

    def _execute(self, source: str) -> sqlite3.Cursor:
        self._is_guarded = True
        try:
            return self._connection.execute(source)
        finally:
            self._is_guarded = False

    def _authorize(self, action: int, first: str | None, second: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_PRAGMA:
            is_allowed = not self._is_guarded
        elif action == sqlite3.SQLITE_FUNCTION:
            is_allowed = second not in _REFUSED_FUNCTIONS
        elif action in _WRITES:
            # SQLite itself guards its catalogue, and asks this as it sets up `json_each`.
            self.writes |= self._is_guarded and not (first or "").startswith("sqlite_")
            is_allowed = True
        else:
            self._reads |= action == sqlite3.SQLITE_SELECT
            is_allowed = action in _READS or not self._is_guarded
        return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY


def target(operation: str, schema: list[str], source: str) -> Callable[..., Any]:
    """Prepares nothing before the first call, so that an error is reported as that call's."""
    prepared = cache(lambda: _OPERATIONS[operation](schema, source))
    return lambda *arguments: prepared()(*arguments)


def _describe(script: str) -> dict[str, Any]:
    connection = _connect([])
    connection.executescript(script)
    if broken := connection.execute("PRAGMA foreign_key_check").fetchone():
        raise sqlite3.IntegrityError(f"a row of {broken[0]} refers to no row of {broken[2]}")
    objects = connection.execute(
        "SELECT type, name, sql FROM sqlite_master WHERE substr(name, 1, 7) <> 'sqlite_'"
    ).fetchall()
    tables: Database = {}
    for kind, name, sql in objects:
        if kind == "trigger" or sql.upper().startswith("CREATE VIRTUAL"):
            raise sqlite3.NotSupportedError(f"remove {name}: no trigger or virtual table is graded")
        if kind == "table":
            info = connection.execute(f"PRAGMA table_info({_quoted(name)})").fetchall()
            keys = connection.execute(f"PRAGMA foreign_key_list({_quoted(name)})").fetchall()
            tables[name] = {"columns": [each[1] for each in info], "info": info, "keys": keys}
    example = _read(connection, tables)
    return {"schema": [each[2] for each in objects], "tables": tables, "example": example}


def _keeping_constraints(schema: list[str], _: str) -> Callable[[Database], Database | None]:
    connection = _connect(schema)

    def kept(database: Database, checks_each_row: bool = False) -> Database | None:
        connection.execute(f"PRAGMA foreign_keys = {checks_each_row:d}")
        connection.execute("BEGIN")
        try:
            for name, table in database.items():
                for row in table["rows"]:
                    with suppress(sqlite3.IntegrityError):
                        connection.execute(_insert(name, table["columns"]), row)
            if _removed_orphans(connection):
                return _read(connection, database)
        finally:
            connection.rollback()
        return None if checks_each_row else kept(database, checks_each_row=True)

    return kept


def _removed_orphans(connection: sqlite3.Connection) -> bool:
    """Afterwards, since tables may refer to each other. False if an orphan has no rowid."""
    while orphans := connection.execute("PRAGMA foreign_key_check").fetchall():
        for table, rowid, *_ in orphans:
            if rowid is None:
                return False
            connection.execute(f"DELETE FROM {_quoted(table)} WHERE _rowid_ = ?", (rowid,))
    return True


def _in_other_orders(schema: list[str], source: str) -> Callable[[Database], list[Any]]:
    """The distinct results that a statement gives, as the order of stored rows changes."""
    backwards = Statement(schema, source)
    backwards.reverse_scans()
    # A key fixes the order of a table, so rows are rotated in a copy that has none.
    loose = None
    if not backwards.writes and not any("COLLATE" in sql.upper() for sql in schema):
        with suppress(sqlite3.Error):
            loose = Statement(_without_keys(schema), source)

    def results(database: Database) -> list[Any]:
        found = [backwards.attempt(database)]
        longest = max(len(table["rows"]) for table in database.values())
        for turn in range(min(longest, _ROTATIONS)):
            turned = {name: _rotated(table, turn) for name, table in database.items()}
            if loose and (result := loose.attempt(turned)) not in found:
                found.append(result)
        return found

    return results


def _without_keys(schema: list[str]) -> list[str]:
    connection = _connect(schema)
    statements = []
    for kind, name, sql in connection.execute("SELECT type, name, sql FROM sqlite_master"):
        if kind == "view":
            statements.append(sql)
        elif kind == "table" and not name.startswith("sqlite_"):
            info = connection.execute(f"PRAGMA table_info({_quoted(name)})")
            columns = ", ".join(f"{_quoted(each[1])} {each[2]}" for each in info)
            statements.append(f"CREATE TABLE {_quoted(name)} ({columns})")
    return statements


def _rotated(table: dict[str, Any], turn: int) -> dict[str, Any]:
    rows = table["rows"]
    cut = turn % len(rows) if rows else 0
    return table | {"rows": rows[cut:] + rows[:cut]}


def _connect(schema: list[str]) -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.text_factory = lambda data: data.decode(errors="replace")
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.SQL_VALUE_BYTES)
    # Python's signal handlers, and so the time limit's, run only when Python does.
    connection.set_progress_handler(lambda: 0, _TICK)
    connection.execute("PRAGMA temp_store = MEMORY")
    for statement in schema:
        connection.execute(statement)
    return connection


def _fetched(cursor: sqlite3.Cursor) -> dict[str, Any]:
    rows = cursor.fetchmany(limits.SQL_ROWS + 1)
    columns = [each[0] for each in cursor.description or ()]
    cursor.close()
    if len(rows) > limits.SQL_ROWS:
        raise TooManyRows(f"more than {limits.SQL_ROWS} rows")
    return {"columns": columns, "rows": list(map(list, rows))}


def _read(connection: sqlite3.Connection, tables: Database) -> Database:
    return {
        name: _fetched(connection.execute(f"SELECT {_list(table['columns'])} FROM {_quoted(name)}"))
        for name, table in tables.items()
    }


def _insert(name: str, columns: list[str]) -> str:
    return f"INSERT INTO {_quoted(name)} ({_list(columns)}) VALUES ({','.join('?' * len(columns))})"


def _list(names: list[str]) -> str:
    return ", ".join(map(_quoted, names))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


_OPERATIONS: dict[str, Callable[[list[str], str], Callable[..., Any]]] = {
    "describe": lambda schema, source: lambda: _describe(source),
    "prepare": lambda schema, source: lambda: Statement(schema, source).writes,
    "run": lambda schema, source: Statement(schema, source).run,
    "attempt": lambda schema, source: Statement(schema, source).attempt,
    "keep": _keeping_constraints,
    "reorder": _in_other_orders,
}
