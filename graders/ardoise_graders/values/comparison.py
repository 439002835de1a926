"""Whether a result is the expected one. Both are plain values, compared outside the sandbox."""

import cmath
import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping
from datetime import datetime, time
from typing import Any, Literal

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.comparators import Tolerance
from ardoise_graders.values.exact_types import EXACT_NUMBERS
from ardoise_graders.values.plain import NUMBERS, SEQUENCES, SETS, as_array, has_length, map_numbers
from ardoise_graders.values.table import Table

INTEGER_SLACK = 1e-9
_LARGEST_FLOAT_BITS = 1023

Check = Callable[[tuple[int, ...]], bool]
"""Asks the author's checking function about the element at a path in the result."""


class Comparison(Frozen):
    """An author's `compare=`, as stored."""

    kind: Literal["default", "close", "exact", "up_to_sign", "any_order", "each", "check"] = (
        "default"
    )
    absolute: float = 1e-9
    relative: float = Tolerance.relative
    noise: float | None = None
    """The share of an array's largest entry that any entry may be off by. None for `relative`."""
    elements: tuple["Comparison", ...] = ()
    by_key: Mapping[str, "Comparison"] = {}
    """For the values of a dict that have a scale of their own."""
    ignores: tuple[str, ...] = ()
    """In printed text: "case", "spacing", "punctuation" or "words". Beside it: "values"."""
    with_prompts: bool = False

    @property
    def compares_prompts(self) -> bool:
        return self.with_prompts or self.kind == "exact"

    @property
    def share_of_largest(self) -> float:
        return self.relative if self.noise is None else min(self.noise, self.relative)

    @property
    def needs_author(self) -> bool:
        return self.kind == "check" or any(element.needs_author for element in self.elements)

    def element(self, index: int) -> "Comparison":
        return self.elements[index] if index < len(self.elements) else self


_LABELS = Comparison(absolute=1e-12, relative=1e-12)
EXACT = Comparison(kind="exact", absolute=0, relative=0)


def matches(
    rule: Comparison,
    got: Any,
    expected: Any,
    check: Check | None = None,
    path: tuple[int, ...] = (),
) -> bool:
    """Without `check`, a checking function gives way to the default rules."""
    match rule.kind:
        case "each" if has_length(expected, len(rule.elements)):
            return has_length(got, len(expected)) and all(
                matches(element, got[i], expected[i], check, (*path, i))
                for i, element in enumerate(rule.elements)
            )
        case "check" if check:
            return check(path)
        case "up_to_sign":
            return _equal(rule, got, expected) or _equal(rule, got, opposite(expected))
        case "any_order" if _is_collection(expected):
            return _is_collection(got) and _same_elements(rule, got, expected)
    return _equal(rule, got, expected)


def opposite(value: Any) -> Any:
    return map_numbers(value, lambda number: -number)


def same_shape(got: tuple[int, ...], expected: tuple[int, ...]) -> bool:
    """A d×1 column is also a vector."""
    if got == expected:
        return True
    vector, column = sorted((got, expected), key=len)
    return len(vector) == 1 and column == (*vector, 1)


def entry_test(rule: Comparison, expected: Collection[Any]) -> Callable[[Any, Any], bool]:
    """Compares one number with its counterpart in the expected array."""
    absolute, relative = rule.absolute, rule.relative
    largest = None

    def is_close(got: Any, wanted: Any) -> bool:
        nonlocal largest
        if got == wanted:
            return True
        try:
            if type(wanted) is not int:
                gap = abs(got - wanted)
                if gap <= absolute + relative * abs(wanted) < math.inf:
                    return True
            else:
                # Subtracting at once would round a large integer to the float that it is not.
                whole = round(got.real)
                gap = abs(whole - wanted + (got - whole))
            if largest is None:  # Most right entries never need it.
                largest = max(map(_magnitude, expected), default=0)
            return bool(gap <= _slack(rule, got, wanted, largest)) or _both_nan(got, wanted)
        except (OverflowError, ValueError):
            return False

    return is_close


def _slack(rule: Comparison, got: Any, wanted: Any, largest: float) -> float:
    if type(wanted) is not int or rule.kind == "close":
        own = rule.relative * _magnitude(wanted)
        return rule.absolute + max(own, rule.share_of_largest * largest)
    if rule.kind == "exact":
        return 0
    # A reference may write 0 among its floats, where another method leaves rounding noise.
    is_noise = not wanted and type(got) is not int
    return max(INTEGER_SLACK, is_noise * (rule.noise or 0) * largest)


def _equal(rule: Comparison, got: Any, expected: Any) -> bool:
    kind = type(expected)
    if kind in NUMBERS:
        return type(got) in NUMBERS and (
            got == expected or entry_test(rule, [expected])(got, expected)
        )
    if kind in SEQUENCES:
        return type(got) in SEQUENCES and _equal_sequences(rule, got, expected)
    if kind in SETS:
        return type(got) in SETS and _same_elements(rule, got, expected)
    if kind is dict:
        return type(got) is dict and _same_elements(rule, got.items(), expected.items(), True)
    if kind is Table:
        return type(got) is Table and _equal_tables(rule, got, expected)
    if kind in (datetime, time):  # The same instant in another time zone is another answer.
        return type(got) is kind and bool(got.isoformat() == expected.isoformat())
    return type(got) is kind and bool(got == expected)


def _equal_tables(rule: Comparison, got: Table, expected: Table) -> bool:
    """By labels and values. The names of a Series and of an index do not count."""
    sizes = {(each.is_series, len(each.columns), len(each.index)) for each in (got, expected)}
    if len(sizes) > 1:
        return False
    if rule.kind == "any_order":
        return _same_rows(rule, got, expected)
    return (
        (got.is_series or _equal(_LABELS, got.labels, expected.labels))
        and _equal(_LABELS, got.index, expected.index)
        and all(_equal(rule, *pair) for pair in zip(got.columns, expected.columns, strict=True))
    )


def _same_rows(rule: Comparison, got: Table, expected: Table) -> bool:
    """A row keeps its label, unless the expected rows are only numbered."""
    if not got.is_series:
        positions = [at for at in got.positions_of(expected.labels) if at is not None]
        if len(positions) < len(expected.labels):
            return False
        got = got.with_columns(positions)
    is_labelled = not expected.has_default_index
    given, wanted = (
        [(label if is_labelled else None, *row) for label, row in zip(t.index, t.rows, strict=True)]
        for t in (got, expected)
    )
    return _same_elements(rule, given, wanted)


def _equal_sequences(rule: Comparison, got: Any, expected: Any) -> bool:
    if len(got) != len(expected):
        return False
    wanted = as_array(expected)
    if wanted is None or not wanted[1]:
        return all(_equal(rule, a, b) for a, b in zip(got, expected, strict=True))
    given = as_array(got)
    if given is None or not same_shape(given[0], wanted[0]):
        return False
    return given[1] == wanted[1] or all(map(entry_test(rule, wanted[1]), given[1], wanted[1]))


def _same_elements(
    rule: Comparison, got: Collection[Any], expected: Collection[Any], are_entries: bool = False
) -> bool:
    if len(got) != len(expected):
        return False
    if all(type(n) in (int, float) and n == n for n in (*got, *expected)):
        return _equal_sequences(rule, sorted(got), sorted(expected))
    same = _equal_entries if are_entries else _equal
    # Identical elements pair off by hash. Only the rest is searched, within the tolerance.
    spare, unpaired = _surplus(got, expected), _surplus(expected, got)
    for wanted in unpaired:
        found = next((i for i, given in enumerate(spare) if same(rule, given, wanted)), None)
        if found is None:
            return False
        del spare[found]
    return True


def _equal_entries(rule: Comparison, got: Any, expected: Any) -> bool:
    """A key is not one more entry of an array, whose magnitude would widen the tolerance."""
    own = rule.by_key.get(expected[0], rule)
    return _equal(rule, got[0], expected[0]) and _equal(own, got[1], expected[1])


def _surplus(these: Collection[Any], those: Collection[Any]) -> list[Any]:
    available = Counter(map(_identity, those))
    surplus = []
    for element in these:
        identity = _identity(element)
        if available[identity]:
            available[identity] -= 1
        else:
            surplus.append(element)
    return surplus


def _identity(value: Any) -> Hashable:
    """Equal only for values that match under any rule: unlike Python, True is not 1 here."""
    kind = type(value)
    if kind in SEQUENCES:
        return (list, *map(_identity, value))
    if kind in SETS:
        return (set, frozenset(map(_identity, value)))
    if kind is dict:
        return (dict, frozenset(map(_identity, value.items())))
    if kind in (datetime, time):
        return (datetime, value.isoformat())
    if kind is Table:
        return (Table, id(value))
    return (kind.__name__, value) if kind is bool or kind in EXACT_NUMBERS else value


def _magnitude(number: Any) -> float:
    if type(number) is int:
        return abs(number) if number.bit_length() <= _LARGEST_FLOAT_BITS else 0
    return float(abs(number)) if cmath.isfinite(number) else 0


def _both_nan(got: Any, expected: Any) -> bool:
    return bool(got != got and expected != expected)


def _is_collection(value: Any) -> bool:
    return type(value) in SEQUENCES or type(value) in SETS
