"""Common mistakes in a returned value, found without the author's help.

A pattern is named only if it explains every failed case, and no passed case contradicts it.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ardoise_graders.base.messages import Message, say
from ardoise_graders.code import table_patterns
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.type_names import describe, family
from ardoise_graders.values.comparison import Comparison, matches, same_shape
from ardoise_graders.values.plain import SEQUENCES, as_array, has_length, leaves, map_numbers

_MAX_DECIMALS = 12
_PRINTED_NUMBER = re.compile(r"-?\d{1,300}\.?\d{0,20}(?:e[-+]?\d{1,3})?")


@dataclass(frozen=True)
class Pattern:
    name: str
    message: Message
    traits: tuple[object, ...] = ()
    """What tells apart the functions that it fits."""


@dataclass(frozen=True)
class _Pair:
    got: Any
    expected: Any
    is_right: bool


@dataclass(frozen=True)
class _Results:
    rule: Comparison
    pairs: list[_Pair]

    @property
    def wrong(self) -> list[_Pair]:
        return [pair for pair in self.pairs if not pair.is_right]

    def all_are(self, change: Callable[[Any], Any]) -> bool:
        """Whether each result is the expected one, so changed."""
        with suppress(OverflowError):
            return all(matches(self.rule, p.got, change(p.expected)) for p in self.pairs)
        return False


def recognise(rule: Comparison, checked: Sequence[CheckedCase]) -> Pattern | None:
    if not all(each.returned for each in checked):
        return None
    if all(each.is_right for each in checked):
        return Pattern("changed_arguments", changed_arguments_message())
    if all(o.value is None for o in checked if not o.is_right):
        return _nothing_returned(checked)
    pairs = [_Pair(o.value, o.case.expected.value, o.is_right) for o in checked]
    whole = _Results(rule, pairs)
    if pattern := _first_pattern(whole):
        return pattern
    for position, element in _only_wrong_element(whole):
        if pattern := _first_pattern(element):
            where = say("Element {n} of the result. {cause}", n=position, cause=pattern.message)
            return Pattern(pattern.name, where, (*pattern.traits, position))
    return None


def changed_arguments_message() -> Message:
    return say(
        "The result is right, but the function changes its arguments, which the caller may "
        "still need. Build new values, or work on a copy."
    )


def _first_pattern(results: _Results) -> Pattern | None:
    finders = (_transposed, _swapped_pair, _nan, _rounded, _constant_factor, _wrong_type, _shape)
    return (
        _in_tables(results, table_patterns.LAYOUT)
        or next(filter(None, (find(results) for find in finders)), None)
        or _in_tables(results, table_patterns.VALUES)
    )


def _in_tables(results: _Results, finders: dict[str, table_patterns.Finder]) -> Pattern | None:
    wrong = [(pair.got, pair.expected) for pair in results.wrong]
    found = table_patterns.table_pattern(results.rule, wrong, finders)
    return Pattern(found[0], found[1], found[2:]) if found else None


def _only_wrong_element(whole: _Results) -> Iterator[tuple[int, _Results]]:
    """For a record such as (value, vector) of which one element alone is ever wrong."""
    first = whole.pairs[0].expected
    values = [value for pair in whole.pairs for value in (pair.got, pair.expected)]
    if type(first) is not tuple or not all(has_length(v, len(first)) for v in values):
        return
    wrong = []
    for index in range(len(first)):
        rule = whole.rule.element(index)
        pairs = [(p.got[index], p.expected[index], p.is_right) for p in whole.pairs]
        judged = [_Pair(got, key, right or matches(rule, got, key)) for got, key, right in pairs]
        if not all(pair.is_right for pair in judged):
            wrong.append((index + 1, _Results(rule, judged)))
    if len(wrong) == 1:
        yield wrong[0]


def _nothing_returned(checked: Sequence[CheckedCase]) -> Pattern:
    if all(_prints_result(o) for o in checked if not o.is_right):
        message = say("The function prints its result instead of returning it. Use `return`.")
        return Pattern("printed_not_returned", message)
    message = say("The function returns nothing (`None`) here. Every path must end with `return`.")
    return Pattern("nothing_returned", message)


def _prints_result(each: CheckedCase) -> bool:
    printed = each.report.printed
    if printed.endswith("…"):  # Cut short: the result may have come after.
        return True
    numbers = [float(number) for number in _PRINTED_NUMBER.findall(printed)]

    def appears(leaf: Any) -> bool:
        if type(leaf) is float and math.isfinite(leaf):
            return any(math.isclose(abs(n), abs(leaf), rel_tol=1e-3, abs_tol=6e-3) for n in numbers)
        if type(leaf) is int and leaf.bit_length() > 1000:
            return bool(numbers)
        return str(leaf) in printed or repr(leaf) in printed

    return bool(printed) and all(map(appears, leaves(each.case.expected.value)))


def _transposed(results: _Results) -> Pattern | None:
    def transpose(value: Any) -> Any:
        is_table = type(value) in SEQUENCES and value and type(value[0]) in SEQUENCES
        if is_table and value[0] and all(has_length(row, len(value[0])) for row in value):
            return list(zip(*value, strict=True))
        return value

    if not results.all_are(transpose):
        return None
    return Pattern("transposed", say("The result is transposed: rows and columns are swapped."))


def _swapped_pair(results: _Results) -> Pattern | None:
    if not all(
        has_length(pair.got, 2) and matches(results.rule, pair.got[::-1], pair.expected)
        for pair in results.pairs
    ):
        return None
    return Pattern("swapped_pair", say("The two values are right, but in the opposite order."))


def _nan(results: _Results) -> Pattern | None:
    def has_nan(value: Any) -> bool:
        return any(type(leaf) is float and math.isnan(leaf) for leaf in leaves(value))

    if not all(has_nan(pair.got) and not has_nan(pair.expected) for pair in results.wrong):
        return None
    message = say(
        "The result holds `nan` (not a number). It comes from an operation such as 0/0 or "
        "inf/inf, or from a missing value, and it spreads to all that is computed from it."
    )
    return Pattern("nan", message)


def _rounded(results: _Results) -> Pattern | None:
    given = [n for pair in results.wrong for n in leaves(pair.got) if type(n) in (int, float)]
    if not any(given):  # Zeros alone are no sign of rounding.
        return None
    fitting = (d for d in range(_MAX_DECIMALS) if all(round(n, d) == n for n in given))
    if (decimals := next(fitting, None)) is None:
        return None
    # No further off than rounding or truncation can put it, whichever way a tie went.
    if not all(
        matches(_widened(results.rule, 10**-decimals * 0.999), p.got, p.expected)
        for p in results.wrong
    ):
        return None
    # A passed case with all its digits shows that the function does not round.
    passed = [n for p in results.pairs if p.is_right for n in leaves(p.got) if type(n) is float]
    if any(math.isfinite(n) and round(n, decimals) != n for n in passed):
        return None
    return Pattern("rounded", say("The result is rounded. Return it with all its digits."))


def _widened(rule: Comparison, absolute: float) -> Comparison:
    elements = tuple(_widened(element, absolute) for element in rule.elements)
    return rule.but(absolute=absolute, relative=0, elements=elements)


def _constant_factor(results: _Results) -> Pattern | None:
    samples = [
        (wanted, given)
        for pair in results.wrong
        for wanted, given in zip(leaves(pair.expected), leaves(pair.got), strict=False)
        if {type(wanted), type(given)} <= {int, float} and 1e-6 < abs(wanted) < 1e300
    ]
    # One wrong number is always some multiple of the right one.
    if len({abs(wanted) for wanted, _ in samples}) < 2:
        return None
    wanted, given = max(samples, key=lambda sample: abs(sample[0]))
    if not 0 < abs(given) < 1e300:
        return None
    factor = given / wanted
    if abs(factor - 1) < 1e-4 or not results.all_are(
        lambda v: map_numbers(v, lambda n: n * factor)
    ):
        return None
    if math.isclose(factor, -1):
        return Pattern("constant_factor", say("The result has the wrong sign."), ("-1",))
    message = say(
        "The result is always {factor} times the right one.", factor=float(f"{factor:.6g}")
    )
    return Pattern("constant_factor", message, (f"{factor:.4g}",))


def _wrong_type(results: _Results) -> Pattern | None:
    def differs(pair: _Pair) -> bool:
        both_arrays = as_array(pair.got) and as_array(pair.expected)
        return family(pair.got) != family(pair.expected) and not both_arrays

    if not all(map(differs, results.wrong)):
        return None
    return Pattern("wrong_type", _instead_of(results.wrong[0]))


def _shape(results: _Results) -> Pattern | None:
    def differs(pair: _Pair) -> bool:
        given, wanted = as_array(pair.got), as_array(pair.expected)
        return bool(given and wanted and not same_shape(given[0], wanted[0]))

    if not all(map(differs, results.wrong)):
        return None
    return Pattern("wrong_shape", _instead_of(results.wrong[0]))


def _instead_of(pair: _Pair) -> Message:
    return say(
        "The function returns {got} instead of {expected}.",
        got=describe(pair.got),
        expected=describe(pair.expected),
    )
