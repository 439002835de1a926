"""Groups wrong code that fits no known mistake or pattern, by what it does."""

from collections.abc import Callable, Sequence
from typing import Any

from ardoise_graders.base.behaviours import Cause, behaviour
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.parts import CodePart
from ardoise_graders.values.plain import NUMBERS, SEQUENCES, SETS
from ardoise_graders.values.python_text import python_text
from ardoise_graders.values.table import Table

_LONGEST_ATOM = 500
_SMALL_INTEGER = 10**5


def unnamed(part: CodePart, shown: Sequence[CheckedCase], essence: Callable[[Any], Any]) -> str:
    """Uses only the failed cases, so that adding a case which passes changes nothing."""
    failed = [each for each in shown if not each.passed]
    # Which cases come after a limit or a crash depends on the machine.
    if not failed[0].returned:
        report = failed[0].report
        return behaviour(Cause.FAILURE, part.name, report.ending.name, report.error_type)
    given = [
        (each.case.input.hex(), _gist(essence(each.value))) for each in failed if each.returned
    ]
    return behaviour(Cause.ALIKE, part.name, given)


def _gist(value: Any) -> object:
    """Equal for values that differ by their container, its order if it has none, or rounding."""
    kind = type(value)
    if kind in SEQUENCES:
        return [_gist(each) for each in value]
    if kind is Table:
        return _gist([[] if value.is_series else value.labels, value.index, value.columns])
    if kind in SETS or kind is dict:
        return sorted(ascii(_gist(each)) for each in (value.items() if kind is dict else value))
    if kind in NUMBERS and not (kind is int and abs(value) >= _SMALL_INTEGER):
        return " ".join(f"{round(each, 9) + 0:.5g}" for each in (value.real, value.imag))
    return python_text(value, _LONGEST_ATOM)
