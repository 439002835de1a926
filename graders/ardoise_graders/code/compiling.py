"""Runs an author's file once, and keeps all that grading will need."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

from ardoise_graders.base.messages import Prose
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.comparing import ask_check, changed_arguments, compare
from ardoise_graders.code.parts import Case, CodePart, Mistake, Observation
from ardoise_graders.code.runners.base import Runner, Spec
from ardoise_graders.code.runners.registry import runner_class
from ardoise_graders.code.step_compiling import case_by_steps
from ardoise_graders.sandbox.authors_python import AuthorsPython, value_of
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport
from ardoise_graders.values.codec import decode_trusted
from ardoise_graders.values.comparison import matches
from ardoise_graders.values.plain import has_length
from ardoise_graders.values.tolerances import fitted_rule

DRAWS_PER_SIZE = 4


@dataclass(frozen=True)
class Compiled:
    runner_name: str
    files: dict[str, bytes]
    parts: tuple[CodePart, ...]
    """Their mistakes' messages are not yet rendered."""
    starter: str


def compile_python(
    python: AuthorsPython, item_id: str, read: Callable[[str, bool], bytes]
) -> Compiled:
    """`read` is given a path, and whether students will have that file."""
    python.use_files({path: read(path, True) for path in python.named_files()} or None)
    declarations = python.declarations()
    if not declarations:
        raise AuthorsError("No function is marked @reference, so there is nothing to grade.")
    name = declarations[0]["runner"]
    specs = tuple(Spec(**declared["spec"]) for declared in declarations)
    public = {path for spec in specs for path in spec.files}
    private = {path for declared in declarations for path in declared["files"]}
    files = {path: read(path, path in public) for path in sorted(public | private)}
    if both := public & private:
        raise AuthorsError(f'"{min(both)}" is a reference, and students can read all of `files`.')
    runner = runner_class(name)(specs, python.packages, files)
    python.use_files(runner.working_files)
    starter = runner.starter(python)
    parts = []
    for spec, declared in zip(specs, declarations, strict=True):
        try:
            if declared["runner"] != name:
                raise AuthorsError(f"A {declared['runner']} and a {name} cannot share an item.")
            parts.append(_part(runner, python, item_id, spec, declared))
        except AuthorsError as error:
            raise AuthorsError(error.text, error.line or declared["line"]) from None
    if scripts := [case.input for part in parts for case in part.cases if case.is_script]:
        starter = runner.starter(python, scripts)
    return Compiled(name, files, tuple(_with_own_mistakes(part, parts) for part in parts), starter)


def _with_own_mistakes(part: CodePart, parts: list[CodePart]) -> CodePart:
    """Parts of one declaration share its mistakes. One that none catches is left to be reported."""
    if not part.declared_by:
        return part
    caught = {each.line for other in parts for each in other.mistakes if any(each.failures)}
    own = (
        each
        for each in part.mistakes
        if any(each.failures) or (each.line not in caught and part is parts[0])
    )
    return part.but(mistakes=tuple(own))


def _part(
    runner: Runner, python: AuthorsPython, item_id: str, spec: Spec, declared: dict[str, Any]
) -> CodePart:
    if own := runner.own_cases(python, spec, item_id):
        spec = own.spec
        declared = declared | {"examples": own.examples, "cases": own.cases, "secret": own.secret}
    size = partial(runner.size, spec)
    showable, secret = (sorted(some, key=size) for some in _inputs(python, item_id, declared))
    spec, reports = runner.run_reference(python, spec, showable + secret)
    cases = {
        encoded: _case(spec, encoded, report)
        for encoded, report in zip(showable + secret, reports, strict=False)
    }
    results = (case.expected.result for case in _with_values(spec, cases.values()))
    part = CodePart(
        **dict(spec),
        line=declared["line"],
        rule=fitted_rule(declared["rule"], [decode_trusted(one) for one in results if one]),
        examples=tuple(cases[encoded] for encoded in declared["examples"]),
        showable=tuple(cases[encoded] for encoded in showable),
        secret=tuple(cases[encoded] for encoded in secret),
    )
    _require_rule_fits(runner, python, part)
    mistakes = [_mistake(runner, python, part, *each) for each in enumerate(declared["mistakes"])]
    return part.but(mistakes=tuple(mistakes))


def _inputs(
    python: AuthorsPython, item_id: str, declared: dict[str, Any]
) -> tuple[list[bytes], list[bytes]]:
    """The showable inputs and the secret ones, with no repeats."""
    name = declared["spec"]["name"]
    draws = [
        (f"{item_id}/{name}/{number}", math.ceil(number / DRAWS_PER_SIZE))
        for number in range(1, declared["draws"] + 1)
    ]
    drawn = python.ask(("inputs", name), draws, f"`inputs` of {name}", shows_input=False)
    listed = declared["examples"] + declared["cases"]
    # What the author declared secret stays so, even if a draw falls on it.
    showable = dict.fromkeys(listed + [a for a in drawn[0::2] if a not in declared["secret"]])
    secret = dict.fromkeys(a for a in declared["secret"] + drawn[1::2] if a not in showable)
    return list(showable), list(secret)


def _case(spec: Spec, encoded: bytes, report: RunReport) -> Case:
    if spec.by_steps:
        case = case_by_steps(spec, encoded, report)
        report = RunReport(Ending.RETURNED, changed_arguments=case.expected.steps[0].arguments)
    else:
        value_of(report, spec.name, decode_trusted(encoded))
        case = Case(input=encoded, expected=Observation(result=report.value))
    if spec.keeps_arguments and changed_arguments(case, report):
        raise AuthorsError(f"{spec.name} changes its own arguments, yet has keeps_arguments=True.")
    return case


def _with_values(spec: Spec, cases: Collection[Case]) -> list[Case]:
    """The cases, or the steps, whose values `compare` is about."""
    if not spec.by_steps:
        return list(cases)
    steps = [step for case in cases for step in case.by_step if step.expected.value is not None]
    if spec.returns_nothing:
        after = [(case.input, case.expected.steps[0].arguments) for case in cases]
        steps += [Case(input=i, expected=Observation(result=a)) for i, a in after if a]
    return steps


def _require_rule_fits(runner: Runner, python: AuthorsPython, part: CodePart) -> None:
    cases = _with_values(part, part.cases)
    if part.rule.ignores and runner.channel == "value" and not part.by_steps:
        raise AuthorsError("`compare` is Text(), which is for printed text. Add prints=True.")
    if part.rule.needs_author and part.returns_nothing:
        raise AuthorsError(
            f"{part.name} returns nothing, so `compare` has no result to check. Write its cases "
            "as scripts that end with the value to check."
        )
    fitting = (has_length(case.expected.value, len(part.rule.elements)) for case in cases)
    if cases and part.rule.kind == "each" and not any(fitting):
        raise AuthorsError(
            f"`compare` is a tuple that does not fit what {part.name} returns. "
            "Give one comparison for each element of the result."
        )
    for case in cases if part.rule.needs_author else ():

        def check(path: tuple[int, ...], case: Case = case) -> bool:
            report = ask_check(
                python, part, case, decode_trusted(case.expected.result or b""), path
            )
            label = f"The check of {part.name}"
            if not value_of(report, label, decode_trusted(case.input)):
                raise AuthorsError(
                    f"{label} refuses the reference's own result. It is called as "
                    "check(arguments, got, expected), and returns True when `got` is right."
                )
            return True

        matches(part.rule, case.expected.value, case.expected.value, check)


def _mistake(
    runner: Runner, python: AuthorsPython, part: CodePart, index: int, declared: dict[str, Any]
) -> Mistake:
    reports = runner.run_authors(python, part.spec, [case.input for case in part.cases], index)
    if reports[-1].is_last:
        arguments = decode_trusted(part.cases[len(reports) - 1].input)
        value_of(reports[-1], f"The mistake {declared['name']}", arguments)
    checked = compare(runner, python, part, part.cases, reports)
    return Mistake(
        name=declared["name"],
        say=Prose(text=declared["say"], html=""),
        line=declared["line"],
        failures=tuple(map(_failure, checked)),
    )


def _failure(each: CheckedCase) -> Observation | None:
    if each.passed:
        return None
    return Observation(
        result=each.report.value if each.report.ending is Ending.RETURNED else None,
        raises=each.report.error_type,
        changes_arguments=each.changed_arguments,
    )
