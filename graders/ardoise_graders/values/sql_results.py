"""Compares and shows what SQL gives: `{"columns", "rows"}`, or `{"tables"}` after a change.

An expected result may add "runs", the lengths of the stretches of rows that are tied, and
"unsettled", when other rows would be as right.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ardoise_graders.base.messages import storable
from ardoise_graders.base.results import Block, Cell, Shown
from ardoise_graders.values.display import as_json

Rows = Sequence[Sequence[Any]]
SHOWN_ROWS = 50
SHOWN_COLUMNS = 30
SHOWN_CHARACTERS = 100


def matches(got: Any, expected: Any) -> bool:
    if ("tables" in got) != ("tables" in expected):
        return False
    if "tables" in expected:
        return "unsettled" in expected or all(
            matches(got["tables"][name], table) for name, table in expected["tables"].items()
        )
    if len(got["columns"]) != len(expected["columns"]):
        return False
    if "unsettled" in expected or got["rows"] == expected["rows"]:
        return True
    if len(got["rows"]) != len(expected["rows"]):
        return False
    start = 0
    for length in expected.get("runs", [len(expected["rows"])]):
        tied = slice(start, start + length)
        if not same_rows(got["rows"][tied], expected["rows"][tied]):
            return False
        start += length
    return True


def same_rows(got: Rows, expected: Rows) -> bool:
    """As multisets. Sums taken in another order differ in their last digits."""
    if len(got) != len(expected):
        return False
    if Counter(map(tuple, got)) == Counter(map(tuple, expected)):
        return True
    pairs = zip(sorted(got, key=_rounded), sorted(expected, key=_rounded), strict=True)
    return all(len(a) == len(b) and all(map(_same_value, a, b)) for a, b in pairs)


def counted(rows: Rows) -> Counter[tuple[str, ...]]:
    return Counter(map(_rounded, rows))


def digest(value: Any) -> str:
    """The same for the same rows, in any order."""
    rows = [sorted(map(_rounded, table["rows"])) for table in _tables(value).values()]
    return hashlib.sha256(ascii(rows).encode()).hexdigest()[:16]


def show(value: Any, other: Any = None) -> Shown:
    """Marks the rows that `other` lacks or, if it has the same, those that it puts elsewhere."""
    others = _tables(other) if other else {}
    tables = _tables(value)
    blocks = tuple(_block(name, table, others.get(name)) for name, table in tables.items())
    data = value.get("rows", {name: table["rows"] for name, table in tables.items()})
    return Shown(data=as_json(data), blocks=blocks)


def _tables(value: Any) -> dict[str, Any]:
    return value.get("tables", {"": value})  # type: ignore[no-any-return]


def _block(name: str, table: Any, other: Any) -> Block:
    rows = table["rows"]
    marks = _differing(rows, other["rows"], is_ordered=not name) if other else [False] * len(rows)
    lines = [tuple(Cell(text=_cut(each)) for each in table["columns"][:SHOWN_COLUMNS])]
    for row, differs in zip(rows[:SHOWN_ROWS], marks, strict=False):
        lines.append(tuple(Cell(text=_text(v), differs=differs) for v in row[:SHOWN_COLUMNS]))
    if len(rows) > SHOWN_ROWS:
        lines.append(tuple(Cell(text="…") for _ in lines[0]))
    return Block(rows=tuple(lines), table=name or f"{len(rows)} × {len(table['columns'])}")


def _differing(rows: Rows, others: Rows, is_ordered: bool) -> list[bool]:
    if is_ordered and same_rows(rows, others):
        return [_rounded(a) != _rounded(b) for a, b in zip(rows, others, strict=True)]
    left = counted(others)
    marks = []
    for row in map(_rounded, rows):
        marks.append(left[row] <= 0)
        left[row] -= 1
    return marks


def _text(value: Any) -> str:
    if isinstance(value, str):
        return _cut("'" + value.replace("'", "''") + "'")
    if isinstance(value, bytes):
        return _cut(f"x'{value.hex()}'")
    return "NULL" if value is None else repr(value)


def _cut(text: str) -> str:
    return storable(text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + "…")


def _rounded(row: Sequence[Any]) -> tuple[str, ...]:
    return tuple(f"{round(v, 9) + 0:.9g}" if type(v) in (int, float) else repr(v) for v in row)


def _same_value(a: Any, b: Any) -> bool:
    if {type(a), type(b)} in ({float}, {int, float}):
        return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9)
    return bool(a == b)
