"""A value as the Python that rebuilds it, in bounded time whatever its size."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

CUT = "…"
MAX_DECIMAL_BITS = 12_000
"""Python refuses to write more than 4,300 digits, which takes quadratic time."""


def python_text(value: Any, limit: int, float_text: Callable[[float], str] = repr) -> str:
    """At most `limit` characters, then `CUT` if there was more. Arrays need `np`."""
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

    def _atom(self, value: Any) -> str:
        if type(value) is float:
            return self._float_text(value) if math.isfinite(value) else f"float('{value}')"
        if type(value) is int and value.bit_length() > MAX_DECIMAL_BITS:
            return hex(value)
        if type(value) in (str, bytes):
            return repr(value[: self._limit])
        return repr(value)
