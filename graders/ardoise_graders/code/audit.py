"""What `ardoise check` proves of a code exercise, beyond what compiling it does."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ardoise_graders.code import known_mistakes
from ardoise_graders.code.function import Case, Function, Misstep
from ardoise_graders.code.mutants import EQUIVALENT, Solution
from ardoise_graders.code.observation import Observation
from ardoise_graders.problems import Finding
from ardoise_graders.results import Part, Result
from ardoise_graders.sandbox.program import Record
from ardoise_graders.sandbox.wire import Ending

MAX_MUTANTS = 200
_RESEED = "\nimport random as _r, numpy as _n\n_r.seed(1)\n_n.random.seed(1)\n"

Grade = Callable[[str, Sequence[Function]], Result]


def audit(
    python: str, starter: str, functions: Sequence[Function], grade: Grade
) -> Iterator[Finding]:
    solution = Solution(python)
    graded = {function.name for function in functions}
    for function, part in zip(functions, grade(starter, functions).parts, strict=False):
        if part.score:
            text = f"The starter already earns the points of {function.name}. Add a case it fails."
            yield Finding(text, function.line)
    for function in functions:
        yield from _confused_mistakes(function)
        started = time.monotonic()
        fault = _reference_fault(solution, function, grade)
        if fault:
            yield fault
        else:
            # A mutant that loops for ever need not be given the whole of a student's time.
            seconds = min(function.cpu_seconds, 0.1 + 2 * (time.monotonic() - started))
            hurried = function.but(cpu_seconds=seconds, mistakes=())
            yield from _survivors(solution, hurried, graded, grade)


def _reference_fault(solution: Solution, function: Function, grade: Grade) -> Finding | None:
    # As showable cases, so that the author sees the input.
    forwards = function.but(showable=function.cases, secret=(), mistakes=())
    part = grade(solution.source, [forwards]).parts[0]
    if not part.score:
        text = f"The reference {function.name} fails when graded as a submission: {_why(part)}"
        return Finding(text, function.line)
    backwards = forwards.but(showable=function.cases[::-1])
    part = grade(solution.source + _RESEED, [backwards]).parts[0]
    if not part.score:
        text = (
            f"{function.name} is not repeatable: its results depend on chance, or on earlier "
            f"calls. Make them depend on its arguments alone. {_why(part)}"
        )
        return Finding(text, function.line)
    return None


def _why(part: Part) -> str:
    if part.mistake == "forbidden":
        return "it uses a name that its own `forbid` rules out."
    call = part.counterexample
    where = f" The case is {call.source[:300]}." if call and call.source else ""
    return (part.message.to("en").text if part.message else "") + where


def _confused_mistakes(function: Function) -> Iterator[Finding]:
    for mistake in function.mistakes:
        observations = list(map(_replayed, function.cases, mistake.missteps))
        shown = observations[: len(function.showable)]
        seen = observations if all(observation.passed for observation in shown) else shown
        named = known_mistakes.recognise(function, seen)
        if named and named is not mistake:
            text = (
                f"The mistake {mistake.name} is taken for {named.name}. Add to `cases` one on "
                "which they differ, or remove one of them."
            )
            yield Finding(text, mistake.line)


def _replayed(case: Case, misstep: Misstep | None) -> Observation:
    if misstep is None:
        return Observation(case, Record(Ending.RETURNED), case.expected_value, is_right=True)
    if misstep.result is None:
        return Observation(case, Record(Ending.RAISED, error_type=misstep.raises))
    record = Record(Ending.RETURNED)
    return Observation(case, record, misstep.value, changed_arguments=misstep.changes_arguments)


def _survivors(
    solution: Solution, function: Function, graded: set[str], grade: Grade
) -> Iterator[Finding]:
    for mutant in islice(solution.mutants(function.name, graded), MAX_MUTANTS):
        if grade(mutant.source, [function]).score:
            text = (
                f"{function.name} still passes with `{mutant.after}` in place of "
                f"`{mutant.before}`. Add a case that tells them apart or, if none can, a comment "
                f'"{EQUIVALENT} why".'
            )
            yield Finding(text, mutant.line, is_warning=True)
