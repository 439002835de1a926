"""For `exact_type=True`: where a result's types differ from the reference's."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ardoise_graders.base.messages import say
from ardoise_graders.code.checked_case import Aspect, CheckedCase
from ardoise_graders.code.patterns import Pattern
from ardoise_graders.values.codec import Malformed, Opaque, decode, decode_trusted
from ardoise_graders.values.comparison import Comparison
from ardoise_graders.values.exact_types import Related
from ardoise_graders.values.plain import SEQUENCES, SETS
from ardoise_graders.values.table import DataType, Table

_FAMILY = re.compile(r"int|float|complex|bool|datetime|timedelta|period")


def other_type(rule: Comparison, got: Any, expected: Any) -> tuple[str, str] | None:
    """The first type that differs, and the expected one. Both values are as decoded."""
    return next(_differences(rule, got, expected), None)


def recognise(rule: Comparison, checked: Sequence[CheckedCase]) -> Pattern | None:
    """On the case that is shown, whose values may well look equal."""
    first = next(each for each in checked if not each.passed)
    got, expected = first.report.value, first.case.expected.result
    if difference := first.difference:
        if difference.aspect is not Aspect.VALUE:
            return None
        got = first.steps[-1].report.value
        expected = first.case.by_step[difference.index].expected.result
    with suppress(Malformed):
        value = decode(got)
        is_comparable = expected and value is not None
        if is_comparable and (types := other_type(rule, value, decode_trusted(expected or b""))):
            message = say(
                "The type counts here: `{expected}` is expected where the code gives `{got}`.",
                got=types[0],
                expected=types[1],
            )
            return Pattern("wrong_type", message, types)
    return None


def _differences(rule: Comparison, got: Any, expected: Any) -> Iterator[tuple[str, str]]:
    if _name(got) != _name(expected):
        yield _name(got), _name(expected)
        return
    got, expected = (each.value if type(each) is Related else each for each in (got, expected))
    kind = type(expected)
    if type(got) is not kind:
        yield kind.__name__, type(got).__name__
    elif kind is Table:
        positions = [0] if got.is_series else got.positions_of(expected.labels)
        for position, wanted in zip(positions, expected.types, strict=True):
            if position is not None and _family(got.types[position]) != _family(wanted):
                yield _family(got.types[position]), _family(wanted)
    elif kind is dict:
        yield from _unpaired(rule, list(got), list(expected))
        for key in (key for key in expected if key in got):
            yield from _differences(rule, got[key], expected[key])
    elif (
        kind in SEQUENCES and len(got) == len(expected) and rule.kind not in ("any_order", "check")
    ):
        for index, pair in enumerate(zip(got, expected, strict=True)):
            yield from _differences(rule.element(index), *pair)
    elif kind in SEQUENCES or kind in SETS:
        yield from _unpaired(rule, list(got), list(expected))


def _unpaired(rule: Comparison, got: list[Any], expected: list[Any]) -> Iterator[tuple[str, str]]:
    """Each element has the types of one of those expected."""
    for element in got if expected else ():
        if all(other_type(rule, element, wanted) for wanted in expected):
            yield from _differences(rule, element, expected[0])


def _name(value: Any) -> str:
    if isinstance(value, Related | Opaque | Table):
        return value.type_name
    if isinstance(value, np.ndarray):
        return f"ndarray[{_family(value.dtype.name)}]"
    return type(value).__name__


def _family(data_type: DataType) -> str:
    """Widths and units depend on the machine and on the library's version."""
    if not isinstance(data_type, str):
        return "category"
    found = _FAMILY.search(data_type.lower())
    return found[0] if found else "object"
