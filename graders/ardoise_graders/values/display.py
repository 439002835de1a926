"""Values laid out for a student: matrices as matrices, with the entries that differ marked."""

import math
from typing import Any

from pydantic import JsonValue

from ardoise_graders.base.messages import storable
from ardoise_graders.base.results import Block, Cell, Shown
from ardoise_graders.values.comparison import Comparison, entry_test, matches, opposite, same_shape
from ardoise_graders.values.plain import NUMBERS, SEQUENCES, as_array, leaves
from ardoise_graders.values.python_text import MAX_DECIMAL_BITS, python_text
from ardoise_graders.values.table import Table
from ardoise_graders.values.table_display import marked_tables, table_block

MAX_TEXT = 2000
MAX_CELLS = 400
MAX_JSON_DEPTH = 30
MAX_JSON_LEAVES = 20_000
_MAX_BLOCKS = 4
_MAX_CELL_TEXT = 40
_CELL_TYPES = NUMBERS | {bool, type(None)}


def show(value: Any) -> Shown:
    return Shown(data=as_json(value), blocks=tuple(_block(piece) for piece in _pieces(value)))


def show_both(rule: Comparison, got: Any, expected: Any) -> tuple[Shown, Shown]:
    """A wrong result, then the expected one, marked where they differ."""
    given, wanted = _pieces(got), _pieces(expected)
    if len(given) != len(wanted):
        return show(got), show(expected)
    rules = [rule.element(i) for i in range(len(wanted))] if len(wanted) > 1 else [rule]
    pairs = [_marked(*trio) for trio in zip(rules, given, wanted, strict=True)]
    return (
        Shown(data=as_json(got), blocks=tuple(pair[0] for pair in pairs)),
        Shown(data=as_json(expected), blocks=tuple(pair[1] for pair in pairs)),
    )


def short_float(number: float) -> str:
    """Seven digits tell apart what the default tolerance does, and hide rounding noise."""
    return repr(float(f"{number:.7g}")) if abs(number) < 1e7 else repr(number)


def as_json(value: Any) -> JsonValue:
    """What JSON cannot hold, or is too large to be of use, becomes {"repr": …}."""
    is_large = any(count > MAX_JSON_LEAVES for count, _ in enumerate(leaves(value)))
    return _as_repr(value) if is_large else _as_json(value, MAX_JSON_DEPTH)


def _as_json(value: Any, depth: int) -> JsonValue:
    if depth and type(value) in SEQUENCES:
        return [_as_json(element, depth - 1) for element in value]
    if depth and type(value) is dict and all(map(_is_json_text, value)):
        return {key: _as_json(entry, depth - 1) for key, entry in value.items()}
    if depth and type(value) is Table:
        fields = {"columns": value.labels, "index": value.index, "data": value.rows}
        if value.is_series:
            fields = {"name": value.labels[0], "index": value.index, "data": value.columns[0]}
        return _as_json(fields, depth - 1)
    is_number = (type(value) is float and math.isfinite(value)) or (
        type(value) in (int, bool) and value.bit_length() <= MAX_DECIMAL_BITS
    )
    return value if value is None or is_number or _is_json_text(value) else _as_repr(value)


def _is_json_text(value: Any) -> bool:
    return type(value) is str and storable(value) == value


def _as_repr(value: Any) -> JsonValue:
    is_float = type(value) is float
    return {"repr": repr(value) if is_float else storable(python_text(value, MAX_TEXT))}


def _pieces(value: Any) -> list[Any]:
    """A short record that holds an array, such as (eigenvalue, eigenvector), is split."""
    is_record = type(value) in SEQUENCES and 1 < len(value) <= _MAX_BLOCKS and not _grid(value)
    if is_record and Table in map(type, value):
        return list(value)
    if is_record and any(map(_grid, value)) and len({_depth(piece) for piece in value}) > 1:
        return list(value)
    return [value]


def _depth(value: Any) -> int:
    return 1 + _depth(value[0]) if type(value) in SEQUENCES and value else 0


def _grid(value: Any) -> list[Any] | None:
    """The rows of a vector or a matrix, whose cells may also be gaps."""
    if type(value) not in SEQUENCES or not value:
        return None
    rows = list(value) if all(type(row) in SEQUENCES for row in value) else [value]
    width = len(rows[0])
    if not 0 < width * len(rows) <= MAX_CELLS or any(len(row) != width for row in rows):
        return None
    cells = [cell for row in rows for cell in row]
    if not all(type(cell) in _CELL_TYPES for cell in cells):
        return None
    is_short = all(type(cell) is not int or abs(cell) < 10**_MAX_CELL_TEXT for cell in cells)
    return rows if is_short else None


def _block(value: Any, differing: list[bool] | None = None, in_full: bool = False) -> Block:
    def text(piece: Any) -> str:
        if type(piece) is float and not math.isfinite(piece):
            return repr(piece)
        return storable(python_text(piece, MAX_TEXT, repr if in_full else short_float))

    if type(value) is Table:
        return table_block(value, short_float)
    marks = iter(differing or ())
    grid = _grid(value)
    return Block(
        rows=tuple(
            tuple(Cell(text=text(cell), differs=next(marks, False)) for cell in row)
            for row in grid or [[value]]
        ),
        is_array=grid is not None,
    )


def _marked(rule: Comparison, got: Any, expected: Any) -> tuple[Block, Block]:
    if type(got) is type(expected) is Table:
        return marked_tables(rule, got, expected, short_float)
    marks = _differing(rule, got, expected)
    blocks = _block(got, marks), _block(expected, marks)
    cells = [[cell for row in block.rows for cell in row] for block in blocks]
    if any(a.differs and a.text == b.text for a, b in zip(*cells, strict=False)):
        return _block(got, marks, in_full=True), _block(expected, marks, in_full=True)
    return blocks


def _differing(rule: Comparison, got: Any, expected: Any) -> list[bool]:
    """A flag per cell, or none where cells do not pair off or need not be equal."""
    if rule.kind in ("check", "any_order") or matches(rule, got, expected):
        return []
    if not _grid(got) and not _grid(expected):
        return [True]
    given, wanted = as_array(got), as_array(expected)
    if not given or not wanted or not same_shape(given[0], wanted[0]):
        return []
    is_close = entry_test(rule, wanted[1])
    keys = [wanted[1], opposite(wanted[1])] if rule.kind == "up_to_sign" else [wanted[1]]
    return min(
        ([not is_close(a, b) for a, b in zip(given[1], key, strict=True)] for key in keys), key=sum
    )
