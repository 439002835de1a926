"""Which of the author's mistakes, if any, behaves as a student's function does."""

import cmath
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from ardoise_graders.code.function import Function, Misstep, Mistake
from ardoise_graders.code.observation import Observation
from ardoise_graders.values.comparison import Rule, matches
from ardoise_graders.values.plain import as_array, leaves


class _Fit(Enum):
    SAME_VALUE = auto()
    SAME_BREAKDOWN = auto()
    POSSIBLE = auto()
    NO = auto()


def recognise(function: Function, observations: Sequence[Observation]) -> Mistake | None:
    """The mistake that no observation contradicts, and that the most of them bear out."""
    support = [_support(function.rule, mistake, observations) for mistake in function.mistakes]
    return function.mistakes[support.index(max(support))] if any(support) else None


def _support(rule: Rule, mistake: Mistake, observations: Sequence[Observation]) -> int:
    fits = []
    for misstep, observation in zip(mistake.missteps, observations, strict=False):
        if misstep is None:
            if not observation.passed:
                return 0
        elif (fit := _fit(rule, misstep, observation)) is _Fit.NO:
            return 0
        else:
            fits.append(fit)
    # Many faults raise the same exception: alone, it counts only if it comes on the same cases.
    if _Fit.SAME_VALUE not in fits and _Fit.POSSIBLE in fits:
        return 0
    return len(fits) - fits.count(_Fit.POSSIBLE)


def _fit(rule: Rule, misstep: Misstep, observation: Observation) -> _Fit:
    if misstep.result is not None and not _has_no_number(misstep.value):
        is_same = (
            observation.returned
            and observation.changed_arguments == misstep.changes_arguments
            and _same_values(rule, observation.value, misstep.value)
        )
        return _Fit.SAME_VALUE if is_same else _Fit.NO
    # Where the mistake divides by zero, say, the same idea may raise, give NaN or be guarded.
    if observation.passed:
        return _Fit.POSSIBLE
    if observation.returned:
        if not _has_no_number(observation.value):
            return _Fit.POSSIBLE if _same_where_defined(rule, observation, misstep) else _Fit.NO
        return _Fit.SAME_BREAKDOWN if misstep.result else _Fit.POSSIBLE
    if observation.record.is_last:
        return _Fit.NO
    return _Fit.SAME_BREAKDOWN if observation.record.error_type == misstep.raises else _Fit.POSSIBLE


def _same_values(rule: Rule, got: Any, mistaken: Any) -> bool:
    if matches(rule, got, mistaken):
        return True
    # numpy drops axes of length 1 here and there, as `np.cov` does. The idea is the same.
    given, wanted = as_array(got), as_array(mistaken)
    return bool(given and wanted and len(wanted[1]) == 1 and matches(rule, given[1], wanted[1]))


def _same_where_defined(rule: Rule, observation: Observation, misstep: Misstep) -> bool:
    given, wanted = as_array(observation.value), as_array(misstep.value)
    if not given or not wanted or given[0] != wanted[0]:
        return False
    defined = [index for index, entry in enumerate(wanted[1]) if not _has_no_number(entry)]
    return matches(rule, [given[1][i] for i in defined], [wanted[1][i] for i in defined])


def _has_no_number(value: Any) -> bool:
    return any(type(leaf) is float and not cmath.isfinite(leaf) for leaf in leaves(value))
