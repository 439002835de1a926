"""Proposes rows for a schema. SQLite then keeps those that meet its constraints."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from graphlib import CycleError, TopologicalSorter
from random import Random
from typing import Any

Database = dict[str, dict[str, Any]]
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Drawer:
    def __init__(
        self, described: dict[str, Any], constants: Iterable[tuple[set[str], str | float]]
    ) -> None:
        self._tables: Database = described["tables"]
        self._example: Database = described["example"]
        self._names = {name.lower(): name for name in self._tables}
        known = {each.lower() for table in self._tables.values() for each in table["columns"]}
        # A constant that is compared with an alias may concern any column.
        self._constants = [(known & names or known, value) for names, value in constants if names]
        parents = {
            name: sorted({self._names[key[2].lower()] for key in self._keys(name)} - {name})
            for name in self._tables
        }
        self.order = list(self._tables)
        with suppress(CycleError):
            self.order = list(TopologicalSorter(parents).static_order())

    def draw(self, rng: Random, size: int) -> Database:
        """With up to `size` rows in each table."""
        nulls = rng.choice((0, 0.15, 0.35))
        database: Database = {}
        for name in self.order:
            rows: list[list[Any]] = []
            database[name] = {"columns": self._tables[name]["columns"], "rows": rows}
            info = self._tables[name]["info"]
            count = 0 if rng.random() < 0.08 else rng.randint((size + 1) // 2, size)
            # Few values make duplicates and ties.
            palettes = [
                [self._value(rng, name, column) for _ in range(rng.choice((2, 3, 3 * size)))]
                for column in info
            ]
            reach = rng.choice((1, 2, size, size))
            for _ in range(count):
                row = list(map(rng.choice, palettes))
                for column in info:
                    taken = {each[column[0]] for each in rows}
                    for _ in range(5 if column[5] else 0):
                        if row[column[0]] in taken:
                            row[column[0]] = self._value(rng, name, column)
                self._link(rng, name, row, database, reach, self._keys(name))
                for position, _, _, is_required, _, in_key in info:
                    if not (is_required or in_key) and rng.random() < nulls:
                        row[position] = None
                rows.append(row)
        self._link_forwards(rng, database, size, nulls)
        return database

    def _link_forwards(self, rng: Random, database: Database, size: int, nulls: float) -> None:
        """Where tables refer to each other, one was drawn before its parent."""
        for index, name in enumerate(self.order):
            later = self.order[index + 1 :]
            keys = [key for key in self._keys(name) if self._names[key[2].lower()] in later]
            for row in database[name]["rows"] if keys else ():
                if rng.random() >= nulls:
                    self._link(rng, name, row, database, size, keys)

    def _keys(self, name: str) -> list[Any]:
        return [key for key in self._tables[name]["keys"] if key[2].lower() in self._names]

    def _link(
        self,
        rng: Random,
        name: str,
        row: list[Any],
        database: Database,
        reach: int,
        keys: list[Any],
    ) -> None:
        """Points each foreign key to one of the parent's first rows: the others stay unmatched."""
        chosen: dict[int, Any] = {}
        for number, rank, table, own, other, *_ in keys:
            parent = self._names[table.lower()]
            rows = database[parent]["rows"][:reach] if parent in database else []
            # A tree's root is its own parent only if it must have one.
            is_required = self._tables[name]["info"][self._position(name, own)][3]
            root = row if parent == name and is_required else None
            target = chosen.setdefault(number, rng.choice(rows or [root]))
            primary = [each[1] for each in self._tables[parent]["info"] if each[5] == rank + 1]
            position = self._position(parent, other or primary[0])
            row[self._position(name, own)] = target[position] if target else None

    def _position(self, table: str, column: str) -> int:
        return [each.lower() for each in self._tables[table]["columns"]].index(column.lower())

    def _value(self, rng: Random, table: str, column: Any) -> Any:
        position, name, declared = column[:3]
        seen = [row[position] for row in self._example[table]["rows"] if row[position] is not None]
        model = rng.choice(seen) if seen else _typical(declared.upper())
        near = [
            value
            for names, value in self._constants
            if name.lower() in names and isinstance(value, str) == isinstance(model, str)
        ]
        luck = rng.random()
        if near and luck < 0.5:
            return _around(rng, rng.choice(near), model)
        return model if seen and luck < 0.8 else _fresh(rng, model)


def _typical(declared: str) -> Any:
    if "DATE" in declared or "TIME" in declared:
        return "2024-06-15"
    if re.search("CHAR|TEXT|CLOB", declared):
        return "a"
    return 2.5 if re.search("REAL|FLOA|DOUB", declared) else 5


def _around(rng: Random, constant: Any, model: Any) -> Any:
    step = rng.choice((-1, 0, 0, 1))
    if not isinstance(constant, str):
        if isinstance(model, float):
            return constant + step * rng.choice((0.25, 1))
        return int(constant) + step if abs(constant) < 2**62 else model
    if _DATE.match(model):
        start = constant.rstrip("%")
        return _shifted(start + model[len(start) :], step) or model
    if "%" in constant:
        filled = re.sub("%", lambda _: rng.choice(("", "a", model)), constant).replace("_", "e")
        return rng.choice((filled, filled, f"x{filled}", f"{filled}x"))
    return constant


def _fresh(rng: Random, model: Any) -> Any:
    if isinstance(model, str):
        return _shifted(model, rng.randint(-200, 200)) or model + rng.choice("abcdefgh")
    if isinstance(model, bytes):
        return rng.randbytes(2)
    step = rng.randint(-4, 9) * (0.25 if isinstance(model, float) else 1)
    if abs(model) > 2**62:
        return model
    return abs(model + step) if model >= 0 else model + step


def _shifted(text: str, days: int) -> str | None:
    try:
        day = date.fromisoformat(text[:10]) if _DATE.match(text) else None
        return f"{day + timedelta(days)}{text[10:]}" if day else None
    except (ValueError, OverflowError):
        return None
