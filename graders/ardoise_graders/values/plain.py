"""Values without numpy, and the shape of those that are arrays of numbers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ardoise_graders.values.dates import Timedelta, Timestamp, without_pandas
from ardoise_graders.values.exact_types import Related
from ardoise_graders.values.table import Table

NUMBERS = frozenset({int, float, complex})
"""By exact type: a boolean is not a number."""
SEQUENCES = frozenset({list, tuple})
SETS = frozenset({set, frozenset})
_ATOMS = NUMBERS | {bool, str, bytes, type(None)}


def plain(value: Any) -> Any:
    """Arrays become lists, and numpy scalars Python's own. In a table, what is missing is None."""
    kind = type(value)
    if kind in _ATOMS:
        return value
    if kind in SEQUENCES or kind in SETS:
        return value if _ATOMS.issuperset(map(type, value)) else kind(map(plain, value))
    if kind is dict:
        return {plain(key): plain(entry) for key, entry in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.str.endswith("[ns]"):  # `tolist` would give integers.
            value = value.astype(value.dtype.str.replace("ns", "us"))
        return plain(value.tolist()) if value.dtype == object else value.tolist()
    if kind is Table:
        return replace(
            value.with_cells(_plain_cell),
            labels=list(map(_plain_cell, value.labels)),
            label_names=plain(value.label_names),
            index=list(map(_plain_cell, value.index)),
            index_names=plain(value.index_names),
        )
    if kind is Related:
        return plain(value.value)
    return without_pandas(value) if kind in (Timestamp, Timedelta) else value


def _plain_cell(cell: Any) -> Any:
    cell = plain(cell)
    return None if type(cell) is float and cell != cell else cell


def as_array(value: Any) -> tuple[tuple[int, ...], list[Any]] | None:
    """The shape and entries of a number or a rectangular nest of numbers; else None."""
    shape: list[int] = []
    level = [value]
    while level:
        types = set(map(type, level))
        if types <= NUMBERS:
            break
        if not types <= SEQUENCES or len(set(map(len, level))) > 1:
            return None
        shape.append(len(level[0]))
        level = [entry for row in level for entry in row]
    return tuple(shape), level


def has_length(value: Any, length: int) -> bool:
    return type(value) in SEQUENCES and len(value) == length


def leaves(value: Any) -> Iterator[Any]:
    """What a plain value holds at any depth, keys included, containers aside."""
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if type(item) in SEQUENCES or type(item) in SETS:
            waiting += item
        elif type(item) is dict:
            waiting += item.items()
        elif type(item) is Table:
            waiting += item.columns
        else:
            yield item


def map_numbers(value: Any, change: Callable[[Any], Any]) -> Any:
    """A plain value with each of its numbers changed, but for the keys of dicts."""
    kind = type(value)
    if kind in NUMBERS:
        return change(value)
    if kind in SEQUENCES or kind in SETS:
        return kind(map_numbers(element, change) for element in value)
    if kind is dict:
        return {key: map_numbers(entry, change) for key, entry in value.items()}
    if kind is Table:
        return value.with_cells(lambda cell: map_numbers(cell, change))
    return value
