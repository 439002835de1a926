"""Which of the author's mistakes, if any, behaves as a student's code does."""

import cmath
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any

from ardoise_graders.code.channels import CHANNELS
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.parts import CodePart, Mistake, Observation
from ardoise_graders.code.runners.base import Runner
from ardoise_graders.values.plain import as_array, leaves

_Matches = Callable[[Any, Any], bool]


class _Fit(Enum):
    SAME_VALUE = auto()
    SAME_BREAKDOWN = auto()
    POSSIBLE = auto()
    NO = auto()


def recognise(runner: Runner, part: CodePart, checked: Sequence[CheckedCase]) -> Mistake | None:
    """The mistake that no case contradicts, and that the most cases confirm."""

    def matches(got: Any, mistaken: Any) -> bool:
        return CHANNELS[runner.channel].matches(part.rule, got, mistaken, None)

    support = [_support(matches, mistake, checked) for mistake in part.mistakes]
    return part.mistakes[support.index(max(support))] if any(support) else None


def _support(matches: _Matches, mistake: Mistake, checked: Sequence[CheckedCase]) -> int:
    fits = []
    for failure, each in zip(mistake.failures, checked, strict=False):
        if failure is None:
            if not each.passed:
                return 0
        elif (fit := _fit(matches, failure, each)) is _Fit.NO:
            return 0
        else:
            fits.append(fit)
    # Many faults raise the same exception: alone, it counts only if it comes on the same cases.
    if _Fit.SAME_VALUE not in fits and _Fit.POSSIBLE in fits:
        return 0
    return len(fits) - fits.count(_Fit.POSSIBLE)


def _fit(matches: _Matches, failure: Observation, each: CheckedCase) -> _Fit:
    if failure.result is not None and not _has_no_number(failure.value):
        is_same = (
            each.returned
            and each.changed_arguments == failure.changes_arguments
            and _same_values(matches, each.value, failure.value)
        )
        return _Fit.SAME_VALUE if is_same else _Fit.NO
    # Where the mistake divides by zero, say, the same idea may raise, give NaN or be guarded.
    if each.passed:
        return _Fit.POSSIBLE
    if each.returned:
        if not _has_no_number(each.value):
            return _Fit.POSSIBLE if _same_where_defined(matches, each, failure) else _Fit.NO
        return _Fit.SAME_BREAKDOWN if failure.result else _Fit.POSSIBLE
    if each.report.is_last:
        return _Fit.NO
    return _Fit.SAME_BREAKDOWN if each.report.error_type == failure.raises else _Fit.POSSIBLE


def _same_values(matches: _Matches, got: Any, mistaken: Any) -> bool:
    if matches(got, mistaken):
        return True
    # numpy drops axes of length 1 here and there, as `np.cov` does. The idea is the same.
    given, wanted = as_array(got), as_array(mistaken)
    return bool(given and wanted and len(wanted[1]) == 1 and matches(given[1], wanted[1]))


def _same_where_defined(matches: _Matches, each: CheckedCase, failure: Observation) -> bool:
    given, wanted = as_array(each.value), as_array(failure.value)
    if not given or not wanted or given[0] != wanted[0]:
        return False
    defined = [index for index, entry in enumerate(wanted[1]) if not _has_no_number(entry)]
    return matches([given[1][i] for i in defined], [wanted[1][i] for i in defined])


def _has_no_number(value: Any) -> bool:
    return any(type(leaf) is float and not cmath.isfinite(leaf) for leaf in leaves(value))
