"""A table laid out for a student: its first rows and columns, or those around a difference."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from typing import Any

from ardoise_graders.base.messages import storable
from ardoise_graders.base.results import Block, Cell
from ardoise_graders.values.comparison import Comparison, entry_test, matches
from ardoise_graders.values.plain import NUMBERS
from ardoise_graders.values.python_text import CUT, python_text
from ardoise_graders.values.table import Table

MAX_ROWS = 12
MAX_COLUMNS = 10
_MAX_CELL_TEXT = 60
_HEAD = -1
"""The row of the columns' labels, and the column of the index."""

Place = tuple[int, int]
FloatText = Callable[[float], str]


def table_block(
    table: Table, float_text: FloatText, marked: frozenset[Place] = frozenset()
) -> Block:
    def cell(row: int | None, column: int | None) -> Cell:
        if row is None or column is None:
            return Cell(text=CUT)
        differs = (row, column) in marked
        if row == column == _HEAD or (row == _HEAD and table.labels[column] is None):
            names = table.index_names if column == _HEAD else []
            return Cell(text=", ".join(_text(n, float_text) for n in names if n is not None))
        # Quotes show what alone may differ: "3" from 3, or a space at the end.
        return Cell(text=_text(_at(table, row, column), float_text, differs), differs=differs)

    row, column = min((place for place in marked if _HEAD not in place), default=(0, 0))
    row = row or min((row for row, _ in marked if row != _HEAD), default=0)
    rows = _window(len(table.index), MAX_ROWS, row)
    columns = _window(len(table.columns), MAX_COLUMNS, column)
    size = len(table.index) if table.is_series else f"{len(table.index)} × {len(table.columns)}"
    return Block(
        rows=tuple(tuple(cell(row, column) for column in columns) for row in rows),
        table=f"{table.type_name} ({size})",
    )


def marked_tables(
    rule: Comparison, got: Table, expected: Table, float_text: FloatText
) -> tuple[Block, Block]:
    """Columns pair off by label, and rows by position."""
    ours: set[Place] = set()
    theirs: set[Place] = set()
    if rule.kind != "check" and got.is_series == expected.is_series:
        partners = [0] if got.is_series else got.positions_of(expected.labels)
        ours |= {(_HEAD, column) for column in set(range(len(got.columns))) - set(partners)}
        theirs |= {(_HEAD, column) for column, found in enumerate(partners) if found is None}
        rows_pair_off = len(got.index) == len(expected.index) and rule.kind != "any_order"
        for wanted, given in [(_HEAD, _HEAD), *enumerate(partners)] if rows_pair_off else ():
            if given is not None:
                rows = _differing_rows(rule, _column(got, given), _column(expected, wanted))
                ours |= {(row, given) for row in rows}
                theirs |= {(row, wanted) for row in rows}
                if any(
                    _text(_at(got, row, given), float_text, True)
                    == _text(_at(expected, row, wanted), float_text, True)
                    for row in rows[:MAX_ROWS]
                ):
                    float_text = repr
    return (
        table_block(got, float_text, frozenset(ours)),
        table_block(expected, float_text, frozenset(theirs)),
    )


def _differing_rows(rule: Comparison, got: list[Any], expected: list[Any]) -> list[int]:
    is_close = entry_test(rule, [cell for cell in expected if type(cell) in NUMBERS])
    return [
        row
        for row, (a, b) in enumerate(zip(got, expected, strict=True))
        if not (is_close(a, b) if {type(a), type(b)} <= NUMBERS else matches(rule, a, b))
    ]


def _column(table: Table, position: int) -> list[Any]:
    return table.index if position == _HEAD else table.columns[position]


def _at(table: Table, row: int, column: int) -> Any:
    return table.labels[column] if row == _HEAD else _column(table, column)[row]


def _window(length: int, room: int, needed: int) -> list[int | None]:
    """The head, then positions. None stands for those left out."""
    start = 0 if needed < room else min(needed - 2, length - room)
    stop = min(length, start + room)
    before, after = [None] * (start > 0), [None] * (stop < length)
    return [_HEAD, *before, *range(start, stop), *after]


def _text(value: Any, float_text: FloatText, is_quoted: bool = False) -> str:
    if value is None:
        return "NaN"
    if type(value) is str and value.isprintable() and value and not is_quoted:
        return storable(value[:_MAX_CELL_TEXT]) + CUT * (len(value) > _MAX_CELL_TEXT)
    if type(value) in (date, time, datetime, timedelta):
        return str(value) if is_quoted else str(value).removesuffix(" 00:00:00")
    return storable(python_text(value, _MAX_CELL_TEXT, float_text))
