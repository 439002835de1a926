"""A value as the Python that rebuilds it, in bounded time whatever its size."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ardoise_graders.values.dates import Timedelta, Timestamp, without_pandas
from ardoise_graders.values.exact_types import Related
from ardoise_graders.values.table import DataType, Table

CUT = "…"
MAX_DECIMAL_BITS = 12_000
"""Python refuses to write more than 4,300 digits, which takes quadratic time."""


def python_text(value: Any, limit: int, float_text: Callable[[float], str] = repr) -> str:
    """At most `limit` characters, then `CUT` if there was more.

    It may need `np`, `pd`, `datetime`, `Fraction` and `Decimal`.
    """
    text = ""
    for piece in _Writer(limit, float_text).pieces(value):
        text += piece
        if len(text) > limit:
            return text[:limit] + CUT
    return text


class _Writer:
    def __init__(self, limit: int, float_text: Callable[[float], str]) -> None:
        self._limit = limit
        self._float_text = float_text

    def pieces(self, value: Any) -> Iterator[str]:
        kind = type(value)
        if kind is list:
            yield from self._joined("[", value, "]")
        elif kind is tuple:
            yield from self._joined("(", value, ",)" if len(value) == 1 else ")")
        elif kind in (set, frozenset) and value:
            # Sorted, since the order of a set of strings changes from one process to the next.
            elements = sorted(python_text(e, self._limit, self._float_text) for e in value)
            braced = "{" + ", ".join(elements) + "}"
            yield braced if kind is set else f"frozenset({braced})"
        elif kind is dict:
            yield from self._dict(value)
        elif kind is Table:
            yield from self._table(value)
        elif kind is Related:
            yield from self.pieces(value.value)
        elif isinstance(value, np.ndarray):
            usual = value.dtype.name in ("float64", "int64", "bool") or value.dtype.kind in "US"
            ending = ")" if usual else f", dtype={value.dtype.name!r})"
            yield from self._joined("np.array(", [value.tolist()], ending)
        else:
            yield self._atom(value.item() if isinstance(value, np.generic) else value)

    def _joined(self, opening: str, elements: Iterable[Any], closing: str) -> Iterator[str]:
        yield opening
        for index, element in enumerate(elements):
            yield ", " if index else ""
            yield from self.pieces(element)
        yield closing

    def _dict(self, value: dict[Any, Any]) -> Iterator[str]:
        yield "{"
        for index, (key, entry) in enumerate(value.items()):
            yield ", " if index else ""
            yield from self.pieces(key)
            yield ": "
            yield from self.pieces(entry)
        yield "}"

    def _table(self, table: Table) -> Iterator[str]:
        if table.is_series:
            yield from self._joined("pd.Series(", table.columns, "")
            yield from self._option("name", table.labels[0])
        elif all(type(name) is str for name in table.labels) and _are_distinct(table.labels):
            columns = dict(zip(table.labels, table.columns, strict=True))
            yield from self._joined("pd.DataFrame(", [columns], "")
        else:
            yield from self._joined("pd.DataFrame(", [table.rows], ", columns=")
            yield from self._index(table.labels, table.label_names, "object")
        if not table.has_default_index or table.index_names != [None]:
            yield ", index="
            yield from self._index(table.index, table.index_names, table.index_type)
        yield ")"
        for label, cells, data_type in zip(table.labels, table.columns, table.types, strict=True):
            if not _is_inferred(data_type, cells):
                yield from (
                    [".astype("] if table.is_series else self._joined(".astype({", [label], ": ")
                )
                yield from self._data_type(data_type)
                yield ")" if table.is_series else "})"

    def _index(self, labels: list[Any], names: list[Any], data_type: DataType) -> Iterator[str]:
        if len(names) > 1:
            yield from self._joined("pd.MultiIndex.from_tuples(", [labels], "")
            yield from self._option("names", names)
        elif names == [None] and _is_inferred(data_type, labels):
            yield from self.pieces(labels)
            return
        else:
            yield from self._joined("pd.Index(", [labels], "")
            yield from self._option("name", names[0] if names else None)
            if not _is_inferred(data_type, labels):
                yield ", dtype="
                yield from self._data_type(data_type)
        yield ")"

    def _data_type(self, data_type: DataType) -> Iterator[str]:
        if isinstance(data_type, str):
            return self.pieces(data_type)
        return self._joined("pd.CategoricalDtype(", data_type, ")")

    def _option(self, name: str, value: Any) -> Iterator[str]:
        if value is not None:
            yield from self._joined(f", {name}=", [value], "")

    def _atom(self, value: Any) -> str:
        if type(value) is Timestamp:
            return f"pd.Timestamp({str(value).removesuffix(' 00:00:00')!r})"
        if type(value) is Timedelta:
            return f"pd.Timedelta({without_pandas(value)!r})"
        if type(value) is float:
            return self._float_text(value) if math.isfinite(value) else f"float('{value}')"
        if type(value) is int and value.bit_length() > MAX_DECIMAL_BITS:
            return hex(value)
        if type(value) in (str, bytes):
            return repr(value[: self._limit])
        return repr(value)


def _is_inferred(data_type: DataType, cells: list[Any]) -> bool:
    """Whether pandas gives these cells that type by itself."""
    is_usual = data_type in ("int64", "float64", "bool", "str", "object")
    is_naive_date = (
        isinstance(data_type, str) and data_type[:10] == "datetime64" and "," not in data_type
    )
    return (is_usual or is_naive_date) and any(cell is not None for cell in cells)


def _are_distinct(labels: list[str]) -> bool:
    return len(set(labels)) == len(labels)
