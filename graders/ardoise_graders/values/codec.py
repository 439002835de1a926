"""Plain data as bytes: msgpack, with a tag at the head of an array for what msgpack lacks.

`decode` reads what students' processes send. It evaluates nothing, and its time and memory are
linear in the size of its input.
"""

import math
import numbers
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set, ValuesView
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any
from zoneinfo import ZoneInfo

import msgpack
import numpy as np

from ardoise_graders.values.dates import date_fields, rebuild_date
from ardoise_graders.values.exact_types import KEEPS_TYPES, Related, exact_fields, rebuild_exact
from ardoise_graders.values.pandas_values import from_pandas, to_pandas
from ardoise_graders.values.table import Table

MAX_DEPTH = 200
MAX_DESCRIPTION = 200
_NUMERIC_DTYPE = re.compile(r"[<>|](b1|[iu][1248]|f[248]|c8|c16|[Mm]8\[([YMWDhm]|[mun]?s)\])")
_ADDRESS = re.compile(r" at 0x[0-9a-f]+| from '[^']*'")
_CONTAINERS = frozenset({list, tuple, set, frozenset, dict, np.ndarray, Table, Related})
_MAX_HASH_COLLISIONS = 100_000
_MAX_PADDING = 1 << 16
_FIRST_BUFFER = 512


class Malformed(ValueError):
    """The bytes are not an encoded value, or the value is nested too deep."""


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for an object that is not plain data. It equals nothing."""

    type_name: str
    description: str

    def __repr__(self) -> str:
        return self.description


@dataclass(frozen=True)
class Instance:
    """An object that a script gave, known only by a description such as `<Jar object>`."""

    description: str

    def __repr__(self) -> str:
        return self.description


MORE_ITEMS = Instance("…")
"""Ends the items of an iterator that was not read to its end."""


class _Tag(Enum):
    TUPLE = 0
    SET = 1
    FROZENSET = 2
    INTEGER = 3
    COMPLEX = 4
    NUMBER_ARRAY = 5
    OTHER_ARRAY = 6
    NUMPY_SCALAR = 7
    OPAQUE = 8
    DATE = 9
    TABLE = 10
    EXACT_NUMBER = 11
    RELATED = 12
    INSTANCE = 20

    __hash__ = object.__hash__  # An enum's own is written in Python, and each value needs it.


_HEADS = {tag: msgpack.ExtType(tag.value, b"") for tag in _Tag}
_TAGS = {tag.value: tag for tag in _Tag}
_TUPLE_HEAD = msgpack.packb(_HEADS[_Tag.TUPLE])
_ANY_HEAD = _TUPLE_HEAD[:-1]


def encode(value: object) -> bytes:
    """Keeps every type of plain data. Raises ValueError on a cyclic value."""
    return _pack(value, _spell_exactly)


def encode_result(value: object) -> bytes:
    """The same, but numpy scalars become Python's: results compare by value."""
    return _pack(value, _spell)


def decode(data: bytes) -> Any:
    try:
        # A dry run first: building would reserve the room that a lying header announces.
        skipper = msgpack.Unpacker(max_buffer_size=len(data) or 1)
        skipper.feed(data)
        skipper.skip()
        value = decode_trusted(data)
    except Exception as error:
        raise Malformed(f"not an encoded value ({type(error).__name__})") from None
    _check_nesting(value)
    return value


def decode_trusted(data: bytes) -> Any:
    """For bytes that `decode` has accepted before."""
    return _unpack(data, _rebuild)


def decode_arguments(data: bytes) -> Any:
    """For the code that is called, in the sandbox: tables and dates are the real objects."""
    if data.rfind(_ANY_HEAD) == 1 and data.startswith(_TUPLE_HEAD, 1):
        # No other tag follows, so there is no need to look at each list.
        _, *arguments = msgpack.unpackb(
            data, ext_hook=_tag, strict_map_key=False, unicode_errors="surrogatepass"
        )
        return tuple(arguments)
    return _unpack(data, _rebuild_argument)


def _unpack(data: bytes, rebuild: Callable[[list[Any]], object]) -> Any:
    return msgpack.unpackb(
        data,
        list_hook=rebuild,
        object_pairs_hook=_rebuild_dict,
        ext_hook=_tag,
        strict_map_key=False,
        unicode_errors="surrogatepass",
    )


def _tag(code: int, _content: bytes) -> _Tag:
    return _TAGS[code]


def _pack(value: object, spell: Any) -> bytes:
    # Its buffer grows as needed. The default, of 256 KB, is slow to find for each small value.
    packer = msgpack.Packer(  # type: ignore[call-arg]
        default=spell, strict_types=True, unicode_errors="surrogatepass", buf_size=_FIRST_BUFFER
    )
    packed: bytes = packer.pack(value)
    return packed


def _spell_exactly(value: object) -> object:
    if isinstance(value, np.generic) and value.dtype.kind in "biufcUSMm":
        return [_HEADS[_Tag.NUMPY_SCALAR], np.asarray(value)]
    return _spell(value)


def _spell(value: Any) -> object:
    """A value of a type that msgpack does not know, in types that it does."""
    if isinstance(value, tuple):
        return [_HEADS[_Tag.TUPLE], *value]
    if isinstance(value, np.ndarray):
        return _spell_array(value)
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, np.datetime64 | np.timedelta64):
        return [_HEADS[_Tag.NUMPY_SCALAR], np.asarray(value)]
    if isinstance(value, numbers.Complex | Decimal):
        return _spell_number(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bytes):
        return bytes(memoryview(value))
    if isinstance(value, Set | Mapping | Sequence | ValuesView):
        return _spell_collection(value)
    if (converted := from_pandas(value)) is not value:
        return _spell(converted) if isinstance(converted, Table) else converted
    if isinstance(value, Table):
        return [_HEADS[_Tag.TABLE], *vars(value).values()]
    if isinstance(value, date | time | timedelta):
        return [_HEADS[_Tag.DATE], *date_fields(value)]
    if isinstance(value, Related):
        return [_HEADS[_Tag.RELATED], value.type_name, value.value]
    if isinstance(value, Instance):
        return [_HEADS[_Tag.INSTANCE], value.description]
    description = _ADDRESS.sub("", repr(value)[: 2 * MAX_DESCRIPTION])
    return [_HEADS[_Tag.OPAQUE], type(value).__name__, description]


def _spell_collection(value: Any) -> object:
    if isinstance(value, Set):
        spelt: object = [
            _HEADS[_Tag.FROZENSET if isinstance(value, frozenset) else _Tag.SET],
            *value,
        ]
    else:
        spelt = dict(value) if isinstance(value, Mapping) else list(value)
    if KEEPS_TYPES.get() and type(value) not in (set, frozenset):
        return [_HEADS[_Tag.RELATED], type(value).__name__, spelt]
    return spelt


def _spell_number(value: Any) -> object:
    if isinstance(value, float):
        return float(value)
    if (
        KEEPS_TYPES.get()
        and isinstance(value, Fraction | Decimal)
        and (fields := exact_fields(value))
    ):
        return [_HEADS[_Tag.EXACT_NUMBER], *fields]
    whole = isinstance(value, numbers.Rational) and value.denominator == 1
    if whole or (isinstance(value, Decimal) and value.is_finite() and value == int(value)):
        integer = int(value)
        if -(2**63) <= integer < 2**64:
            return integer
        return [_HEADS[_Tag.INTEGER], integer.to_bytes(integer.bit_length() // 8 + 1, signed=True)]
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    return [_HEADS[_Tag.COMPLEX], float(value.real), float(value.imag)]


def _spell_array(value: Any) -> object:
    if type(value) is not np.ndarray:
        # A masked entry is None, as in `tolist`, and not the number that hides under the mask.
        value = np.array(value.tolist()) if hasattr(value, "mask") else np.asarray(value)
    if _NUMERIC_DTYPE.fullmatch(dtype := value.dtype.str):
        return [_HEADS[_Tag.NUMBER_ARRAY], dtype, list(value.shape), value.tobytes()]
    kind = value.dtype.kind if value.dtype.kind in "US" else "O"
    return [_HEADS[_Tag.OTHER_ARRAY], kind, list(value.shape), value.ravel().tolist()]


def _rebuild(items: list[Any]) -> object:
    if not items or type(items[0]) is not _Tag:
        return items
    match items:
        case [_Tag.TUPLE, *elements]:
            return tuple(elements)
        case [_Tag.NUMBER_ARRAY, str(dtype), list(shape), bytes(content)]:
            if _NUMERIC_DTYPE.fullmatch(dtype):
                return np.frombuffer(content, dtype).reshape(_checked_shape(shape)).copy()
        case [_Tag.SET, *elements]:
            return set(_checked_keys(elements))
        case [_Tag.FROZENSET, *elements]:
            return frozenset(_checked_keys(elements))
        case [_Tag.INTEGER, bytes(content)]:
            return int.from_bytes(content, signed=True)
        case [_Tag.COMPLEX, float(real), float(imaginary)]:
            return complex(real, imaginary)
        case [_Tag.OTHER_ARRAY, "U" | "S" | "O" as kind, list(shape), list(elements)]:
            return _other_array(kind, elements).reshape(_checked_shape(shape))
        case [_Tag.NUMPY_SCALAR, np.ndarray(ndim=0) as array] if array.dtype != object:
            return array[()]
        case [_Tag.INSTANCE, str(description)]:
            return Instance(description[:MAX_DESCRIPTION])
        case [_Tag.OPAQUE, str(type_name), str(description)]:
            return Opaque(type_name[:MAX_DESCRIPTION], description[:MAX_DESCRIPTION])
        case [_Tag.DATE, *fields]:
            return rebuild_date(fields)
        case [_Tag.TABLE, *fields]:
            return Table(*fields)
        case [_Tag.EXACT_NUMBER, str(kind), str(text)]:
            return rebuild_exact(kind, text)
        case [_Tag.RELATED, str(type_name), list() | dict() | set() | frozenset() as value]:
            return Related(type_name[:MAX_DESCRIPTION], value)
    raise Malformed("unknown tagged value")


def _rebuild_argument(items: list[Any]) -> object:
    if not items or type(items[0]) is not _Tag:
        return items
    value: Any = to_pandas(_rebuild(items))
    if isinstance(value, datetime) and items[-1]:
        return value.astimezone(ZoneInfo(items[-1]))
    return value.value if type(value) is Related else value


def _rebuild_dict(pairs: Any) -> dict[Any, Any]:
    pairs = list(pairs)
    _checked_keys([key for key, _ in pairs])
    return dict(pairs)


def _checked_keys(keys: list[Any]) -> list[Any]:
    """Keys chosen to share one hash would take quadratic time to insert."""
    if len(keys) ** 2 > _MAX_HASH_COLLISIONS // 10:
        collisions = sum(n * (n - 1) for n in Counter(map(hash, keys)).values())
        if collisions > _MAX_HASH_COLLISIONS + 10 * len(keys):
            raise Malformed("colliding keys")
    return keys


def _checked_shape(shape: list[Any]) -> list[int]:
    """A shape such as (10**9, 0) or (n, 1, 1, 1…) takes few bytes, and a great many lists."""
    if not all(type(length) is int and length >= 0 for length in shape):
        raise Malformed("not a shape")
    lists = sum(math.prod(shape[:axis]) for axis in range(len(shape)))
    if lists > 3 * math.prod(shape) + 32:
        raise Malformed("hollow array")
    return shape


def _other_array(kind: str, elements: list[Any]) -> np.ndarray:
    if kind == "O":
        return np.fromiter(elements, dtype=object, count=len(elements))
    if not all(type(element) is (str if kind == "U" else bytes) for element in elements):
        raise Malformed("not text")
    # numpy pads every string to the longest.
    lengths = [len(element) + 1 for element in elements]
    if len(lengths) * max(lengths, default=0) > 100 * sum(lengths) + _MAX_PADDING:
        raise Malformed("lopsided text array")
    return np.array(elements, dtype=kind)


def _check_nesting(value: object) -> None:
    """Level by level, so that the functions that then recurse on the value cannot overflow."""
    level: list[Any] = [value]
    for _ in range(MAX_DEPTH):
        types = set(map(type, level))
        if not types.isdisjoint((_Tag, msgpack.Timestamp)):
            raise Malformed("stray tag")
        if types.isdisjoint(_CONTAINERS):
            return
        below: list[Any] = []
        for item in level:
            if type(item) is dict:
                below += item
                below += item.values()
            elif type(item) is np.ndarray:
                # Wrapped, so that each axis counts as a level.
                below += [item.tolist()] if item.dtype == object else []
            elif type(item) in (Table, Related):
                below += vars(item).values()
            elif type(item) in _CONTAINERS:
                below += item
        level = below
    raise Malformed(f"nested more than {MAX_DEPTH} deep")
