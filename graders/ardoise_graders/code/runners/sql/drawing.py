"""Proposes rows for a schema. SQLite then keeps those that meet its constraints."""

import re
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from random import Random
from typing import Any

from ardoise_graders.code.runners.sql.column_values import (
    around,
    days_apart,
    fresh,
    is_date,
    typical,
)
from ardoise_graders.code.runners.sql.constants import checked_constants, compared_constants
from ardoise_graders.code.runners.sql.syntax import Syntax

Database = dict[str, dict[str, Any]]


class Drawer:
    def __init__(self, described: dict[str, Any], reference: Syntax) -> None:
        self._tables: Database = described["tables"]
        self._example: Database = described["example"]
        self._names = {name.lower(): name for name in self._tables}
        known = {each.lower() for table in self._tables.values() for each in table["columns"]}
        constants = compared_constants(reference.tree, described["schema"], known)
        # A constant that is compared with an alias may concern any column.
        self._constants = [(known & names or known, value) for names, value in constants if names]
        self._checked = list(checked_constants(described["schema"]))
        cells = (cell for table in self._example.values() for row in table["rows"] for cell in row)
        self._day: str = next(filter(is_date, cells), typical("DATE"))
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

    def unlinked(self, database: Database) -> Database:
        """With NULL in each optional foreign key whose parent row is gone."""
        for name in self.order:
            rows = [list(row) for row in database[name]["rows"]]
            for _, rank, table, own, other, *_ in self._keys(name):
                parent, position = self._names[table.lower()], self._position(name, own)
                target = self._target(parent, other, rank)
                present = {row[target] for row in database[parent]["rows"]}
                _, _, _, is_required, _, in_key = self._tables[name]["info"][position]
                for row in rows:
                    if not (is_required or in_key or row[position] in present):
                        row[position] = None
            database = database | {name: database[name] | {"rows": rows}}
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
            position = self._target(parent, other, rank)
            row[self._position(name, own)] = target[position] if target else None

    def _target(self, parent: str, column: str | None, rank: int) -> int:
        """A foreign key that names no column refers to the primary key."""
        primary = [each[1] for each in self._tables[parent]["info"] if each[5] == rank + 1]
        return self._position(parent, column or primary[0])

    def _position(self, table: str, column: str) -> int:
        return [each.lower() for each in self._tables[table]["columns"]].index(column.lower())

    def _value(self, rng: Random, table: str, column: Any) -> Any:
        position, name, declared = column[0], column[1].lower(), column[2].upper()
        seen = [row[position] for row in self._example[table]["rows"] if row[position] is not None]
        model = rng.choice(seen) if seen else typical(declared)
        if "BOOL" in declared:
            return rng.choice(seen) if isinstance(model, str) else rng.randint(0, 1)
        # SQLite stores a price of 20.00 as a whole number.
        if isinstance(model, int) and re.search(r",\s*[1-9]", declared):
            model = float(model)
        own = [value for names, value in self._constants if name in names]
        checked = [value for names, value in self._checked if name in names]
        luck = rng.random()
        gaps = [each for each in own if not isinstance(each, str)]
        if gaps and is_date(model) and luck < 0.5:
            days = [str(each) for each in own if is_date(each)]
            return days_apart(rng, rng.choice(days or [self._day]), gaps, model)
        for constants, is_due in ((own, luck < 0.5), (checked, luck > 0.85)):
            near = [each for each in constants if isinstance(each, str) == isinstance(model, str)]
            if near and is_due:
                return around(rng, rng.choice(near), model)
        return model if seen and luck < 0.8 else fresh(rng, model)
