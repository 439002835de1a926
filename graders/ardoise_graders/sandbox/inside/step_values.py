"""The value of a script's step as plain data: iterators are read, and objects become names."""

from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from contextlib import suppress
from enum import Enum
from itertools import islice
from typing import Any

from ardoise_graders.sandbox import limits
from ardoise_graders.values.codec import MORE_ITEMS, Instance, Opaque, decode_trusted, encode_result
from ardoise_graders.values.exact_types import KEEPS_TYPES, Related

MODULE_NAME = "solution"
_NONE = encode_result(None)
_ATOMS = frozenset({int, float, str, bool, bytes, complex, type(None)})
_DATA = (int, float, complex, str, bytes, list, tuple, set, frozenset, dict, Iterator, Enum)


def encode_step(value: object) -> tuple[bytes, bytes]:
    """The value, then the same with only the names of the file's classes if that differs.

    It differs for a class such as a named tuple, whose instances are data too.
    """
    if value is None:
        return _NONE, b""
    if type(value) in _ATOMS:
        return encode_result(value), b""
    reader = _Reader()
    as_data = encode_result(reader.read(value))
    if not reader.met_data_class:
        return as_data, b""
    reader.by_name = True
    return as_data, encode_result(reader.read(value))


class _Reader:
    def __init__(self) -> None:
        self.by_name = False
        self.met_data_class = False
        # With the iterator itself, so that its id is not reused.
        self._items: dict[int, tuple[object, list[Any]]] = {}

    def read(self, value: Any) -> Any:
        kind = type(value)
        if kind in _ATOMS:
            return value
        if kind.__module__ == MODULE_NAME:
            if self.by_name or not isinstance(value, _DATA):
                return Instance(f"<{kind.__name__} object>")
            self.met_data_class = True
        if isinstance(value, int | float | complex | str | bytes):
            return value
        if isinstance(value, Enum):
            return Instance(f"<{kind.__name__}.{value.name}>")
        if isinstance(value, tuple):
            return tuple(map(self.read, value))
        if isinstance(value, Mapping | Set | Sequence | ValuesView):
            contents = self._contents(value)
            is_related = KEEPS_TYPES.get() and kind not in (list, dict, set, frozenset)
            return Related(kind.__name__, contents) if is_related else contents
        if isinstance(value, Iterator):
            return list(map(self.read, self._first_items(value)))
        if isinstance(value, type):
            return Instance(f"<class '{value.__name__}'>")
        return Instance("<function>") if callable(value) else _other(value)

    def _first_items(self, iterator: Iterator[Any]) -> list[Any]:
        if id(iterator) not in self._items:
            items = list(islice(iterator, limits.ITERATOR_ITEMS + 1))
            if len(items) > limits.ITERATOR_ITEMS:
                items[-1] = MORE_ITEMS
            self._items[id(iterator)] = iterator, items
        return self._items[id(iterator)][1]

    def _contents(self, collection: Any) -> Any:
        if isinstance(collection, Mapping):
            return _whole(dict, [(self.read(k), self.read(v)) for k, v in collection.items()])
        members = list(map(self.read, collection))
        if isinstance(collection, Set):
            return _whole(frozenset if isinstance(collection, frozenset) else set, members)
        return members


def _other(value: Any) -> Any:
    """Plain data such as an array or a date, or a library's object, which is known by its repr."""
    spelt = decode_trusted(encode_result(value))
    return Instance(spelt.description) if isinstance(spelt, Opaque) else value


def _whole(kind: type, members: list[Any]) -> Any:
    """A set or a dict, or a sorted list if it would lose members that now look alike."""
    with suppress(TypeError):
        if len(collection := kind(members)) == len(members):
            return collection
    return sorted(members, key=repr)
