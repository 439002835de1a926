"""A short text for any value. It never calls the student's `__repr__`, which may change things."""

import re
import sys
import types
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any

import numpy as np

from ardoise_graders.sandbox import limits

_ADDRESS = re.compile(r" at 0x[0-9a-f]+")
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]"}
_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))
_ATOMS = (type(None), bool, int, float, complex)
_DEEPEST = 6
_LONGEST_INTEGER_BITS = 10_000
"""Writing an integer takes a time that grows with the square of its length."""


def value_text(value: object) -> str:
    text = ""
    try:
        for piece in _pieces(value, ()):
            text += piece
            if len(text) > limits.TRACE_VALUE_CHARACTERS:
                return text[: limits.TRACE_VALUE_CHARACTERS] + "…"
    except Exception:  # Such as an array of objects whose `__repr__` fails.
        return f"<{type(value).__name__[:100]}>"
    return text


def is_students(kind: type) -> bool:
    return kind.__module__ in ("solution", "__main__")


def _pieces(value: Any, outer: tuple[int, ...]) -> Iterator[str]:
    kind = type(value)
    if kind is int and value.bit_length() > _LONGEST_INTEGER_BITS:
        yield f"<int of {value.bit_length()} bits>"
    elif kind in _ATOMS:
        yield repr(value)
    elif kind in (str, bytes):
        yield repr(value[: limits.TRACE_VALUE_CHARACTERS + 1])
    elif id(value) in outer or len(outer) > _DEEPEST:
        yield "…"
    elif issubclass(kind, Enum):
        yield f"{kind.__name__}.{value._name_}"
    elif kind in (list, tuple, dict) or (kind is set and value):
        yield from _contents(value, (*outer, id(value)))
    elif is_students(kind) or issubclass(kind, (dict, *_BRACKETS, *_VIEWS, BaseException)):
        yield f"{kind.__name__}("
        yield from _joined(_members(value, (*outer, id(value))))
        yield ")"
    else:
        yield _library_text(value)


def _contents(value: Any, outer: tuple[int, ...]) -> Iterator[str]:
    if issubclass(type(value), dict):
        opening, closing = "{", "}"
        entries = (_entry(key, each, outer) for key, each in dict.items(value))
    else:
        base: Any = next(kind for kind in (*_BRACKETS, *_VIEWS) if issubclass(type(value), kind))
        brackets = _BRACKETS.get(base, "[]")
        opening, closing = brackets[0], brackets[1]
        closing = ",)" if base is tuple and tuple.__len__(value) == 1 else closing
        entries = (_pieces(each, outer) for each in base.__iter__(value))
    yield opening
    yield from _joined(entries)
    yield closing


def _members(value: Any, outer: tuple[int, ...]) -> Iterator[Iterable[str]]:
    """What goes between the brackets that follow the name of its class."""
    kind = type(value)
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        pairs = zip(kind._fields, tuple.__iter__(value), strict=False)
        yield from (_named(name, each, outer) for name, each in pairs)
    elif issubclass(kind, (dict, *_BRACKETS, *_VIEWS)):
        if kind not in (set, frozenset) or value:
            yield _contents(value, outer)
    elif issubclass(kind, BaseException):
        yield from (_pieces(each, outer) for each in value.args)
    elif base := next((each for each in (int, float, str) if issubclass(kind, each)), None):
        yield [base.__repr__(value)]
    if is_students(kind):
        yield from (_named(name, each, outer) for name, each in _attributes(value))


def _attributes(value: object) -> Iterator[tuple[str, object]]:
    slots = (
        name
        for kind in type(value).__mro__
        for name, member in vars(kind).items()
        if is_students(kind) and type(member) is types.MemberDescriptorType
    )
    for name in (*slots, "__dict__"):
        try:
            found = object.__getattribute__(value, name)
        except AttributeError:
            continue
        yield from found.items() if name == "__dict__" else [(name, found)]


def _entry(key: object, value: object, outer: tuple[int, ...]) -> Iterator[str]:
    yield from _pieces(key, outer)
    yield ": "
    yield from _pieces(value, outer)


def _named(name: str, value: object, outer: tuple[int, ...]) -> Iterator[str]:
    yield f"{name}="
    yield from _pieces(value, outer)


def _joined(entries: Iterable[Iterable[str]]) -> Iterator[str]:
    for index, pieces in enumerate(entries):
        yield ", " if index else ""
        yield from pieces


def _library_text(value: Any) -> str:
    pandas = sys.modules.get("pandas")
    if isinstance(value, types.ModuleType):  # Its usual text holds a path on the server.
        return f"<module {value.__name__}>"
    if isinstance(value, types.MethodType):
        return f"<method {value.__qualname__}>"
    if isinstance(value, np.ndarray):
        with np.printoptions(precision=4, threshold=30, edgeitems=2, suppress=True, linewidth=60):
            return repr(value)
    if isinstance(value, np.generic):
        return repr(value.item())
    if pandas and isinstance(value, pandas.DataFrame):
        return str(value.to_string(max_rows=4, max_cols=4, max_colwidth=14, show_dimensions=True))
    if pandas and isinstance(value, pandas.Series):
        return str(value.to_string(max_rows=6))
    return _ADDRESS.sub("", repr(value))
