"""`variables`: an exercise written as in a notebook, and graded on the variables that it sets."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ardoise_graders.authors import Declaration, Function, check_comparator, declare, run_options
from ardoise_graders.comparators import Comparator

Values = tuple[Any, ...]


def variables(
    *misplaced: object,
    examples: Iterable[Values] = (),
    cases: Iterable[Values] = (),
    secret: Iterable[Values] = (),
    inputs: Callable[[Any, int], Values] | None = None,
    draws: int = 40,
    compare: "Comparator | Mapping[str, Comparator]" = None,
    exact_type: bool = False,
    forbid: Iterable[str] = (),
    require: Iterable[str] = (),
    files: Iterable[str] = (),
    cpu_seconds: float = 2,
) -> Callable[[Function], Function]:
    """Marks a function whose parameters students are given, and whose dict of names they set."""
    by_name = dict(compare) if isinstance(compare, Mapping) else {}
    for each in by_name.values():
        check_comparator(each)
    declaration = Declaration(
        runner="variables",
        options={
            **run_options(forbid, require, files, cpu_seconds),
            "exact_type": bool(exact_type),
        },
        examples=_tuples("examples", examples),
        cases=_tuples("cases", cases),
        secret=_tuples("secret", secret),
        inputs=inputs,
        draws=draws,
        compare=None if isinstance(compare, Mapping) else compare,
        compare_by_name=by_name,
    )
    if misplaced or not declaration.has_cases:
        raise ValueError(
            "@variables needs `examples=`, `cases=`, `secret=` or `inputs=`, "
            "as in @variables(examples=[([1, 2],)]). With no parameter, a case is ()."
        )
    mark = declare(declaration)

    def checked(function: Function) -> Function:
        if not inspect.isfunction(function) or any(
            each.kind is not each.POSITIONAL_OR_KEYWORD
            for each in inspect.signature(function).parameters.values()
        ):
            raise ValueError("@variables marks a function with plain parameters, as in f(a, b).")
        return mark(function)

    return checked


def _tuples(option: str, given: Iterable[Values]) -> list[Values]:
    listed = list(given)
    for values in listed:
        if not isinstance(values, tuple):
            raise ValueError(
                f"Each entry of `{option}` is a tuple, with one value for each parameter. "
                f"For one value, add a comma: ({values!r:.60},)."
            )
    return listed
