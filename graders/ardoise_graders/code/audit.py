"""What `ardoise check` proves of a code exercise, beyond what compiling it does."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ardoise_graders.base.problems import Finding
from ardoise_graders.base.results import Part, Result
from ardoise_graders.code import known_mistakes
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.parts import Case, CodePart, Observation
from ardoise_graders.code.runners.base import Runner, Solution
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport

MAX_MUTANTS = 200

Grade = Callable[[str, Sequence[CodePart]], Result]


def audit(
    runner: Runner,
    python: str,
    starter: str,
    parts: Sequence[CodePart],
    grade: Grade,
    with_mutants: bool,
) -> Iterator[Finding]:
    solution = runner.solution(python)
    graded = {part.name for part in parts}
    for part, result in zip(parts, grade(starter, parts).parts, strict=False):
        if result.score:
            text = f"The starter already earns the points of {part.name}. Add a case it fails."
            yield Finding(text, part.line)
    for part in parts:
        yield from _confused_mistakes(runner, part)
        started = time.monotonic()
        fault = _reference_fault(solution, part, grade)
        if fault:
            yield fault
        elif with_mutants and not (part.declared_by and part is not parts[0]):
            # A mutant that loops for ever need not be given the whole of a student's time.
            seconds = min(part.cpu_seconds, 0.1 + 2 * (time.monotonic() - started))
            # A mutant of one declaration is caught by any of its parts.
            together = parts if part.declared_by else [part]
            hurried = [each.but(cpu_seconds=seconds, mistakes=()) for each in together]
            yield from _survivors(solution, hurried, graded, grade)


def _reference_fault(solution: Solution, part: CodePart, grade: Grade) -> Finding | None:
    # As showable cases, so that the author sees the input.
    forwards = part.but(showable=part.cases, secret=(), mistakes=())
    result = grade(solution.source, [forwards]).parts[0]
    if not result.score:
        text = f"The reference {part.name} fails when graded as a submission: {_why(result)}"
        return Finding(text, part.line)
    backwards = forwards.but(showable=part.cases[::-1])
    result = grade(solution.reseeded, [backwards]).parts[0]
    if not result.score:
        text = (
            f"{part.name} is not repeatable: its results depend on chance, or on earlier "
            f"calls. Make them depend on its arguments alone. {_why(result)}"
        )
        return Finding(text, part.line)
    return None


def _why(result: Part) -> str:
    if result.mistake == "forbidden":
        return "it breaks its own `forbid` or `require`."
    call = result.counterexample
    where = f" The case is {call.source[:300]}." if call and call.source else ""
    return (result.message.to("en").text if result.message else "") + where


def _confused_mistakes(runner: Runner, part: CodePart) -> Iterator[Finding]:
    for mistake in part.mistakes:
        checked = list(map(_replayed, part.cases, mistake.failures))
        shown = checked[: len(part.showable)]
        seen = checked if all(each.passed for each in shown) else shown
        named = known_mistakes.recognise(runner, part, seen)
        if named and named is not mistake:
            text = (
                f"The mistake {mistake.name} is taken for {named.name}. Add to `cases` one on "
                "which they differ, or remove one of them."
            )
            yield Finding(text, mistake.line)


def _replayed(case: Case, failure: Observation | None) -> CheckedCase:
    if failure is None:
        return CheckedCase(case, RunReport(Ending.RETURNED), case.expected.value, is_right=True)
    if failure.result is None:
        return CheckedCase(case, RunReport(Ending.RAISED, error_type=failure.raises))
    report = RunReport(Ending.RETURNED)
    return CheckedCase(case, report, failure.value, changed_arguments=failure.changes_arguments)


def _survivors(
    solution: Solution, parts: Sequence[CodePart], graded: set[str], grade: Grade
) -> Iterator[Finding]:
    part = parts[0]
    for mutant in islice(solution.mutants(part.name, graded), MAX_MUTANTS):
        if all(grade(mutant.source, [each]).score for each in parts):
            text = (
                f"{part.declared_by or part.name} still passes with `{mutant.after}` in place of "
                f"`{mutant.before}`. Add a case that tells them apart or, if none can, a comment "
                f'"{mutant.marker} why".'
            )
            if mutant.file:
                yield Finding(f"{mutant.file}:{mutant.line}: {text}", part.line, is_warning=True)
            else:
                yield Finding(text, mutant.line, is_warning=True)
