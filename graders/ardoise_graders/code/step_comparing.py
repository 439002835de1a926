"""Compares the steps of a run with the reference's, in order, up to the first that differs."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ardoise_graders.code.checked_case import Aspect, CheckedCase, Difference
from ardoise_graders.code.parts import Case, CodePart, Step
from ardoise_graders.code.steps import StepReport, read_steps
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport
from ardoise_graders.values.codec import Malformed, decode, decode_trusted, encode
from ardoise_graders.values.comparison import EXACT, Comparison, matches
from ardoise_graders.values.plain import plain
from ardoise_graders.values.text_comparison import lines, same_text

CompareValue = Callable[[Case, RunReport], CheckedCase]
"""Compares one returned value, as for a plain function."""

_PASSED = RunReport(Ending.RETURNED)


def compare_steps(
    part: CodePart, compare_value: CompareValue, case: Case, report: RunReport
) -> CheckedCase:
    steps = read_steps(report)
    for index, (expected, step) in enumerate(zip(case.by_step, steps, strict=False)):
        try:
            found = _difference(part, compare_value, expected, case.expected.steps[index], step)
        except Malformed:
            steps[index] = replace(step, report=RunReport(Ending.TOO_LARGE))
            found = Aspect.STOPPED, None
        if found:
            return _failed(case, steps[: index + 1], Difference(index, *found))
    if report.ending is not Ending.RETURNED:
        return CheckedCase(case, report._replace(value=b""))
    if len(steps) != len(case.by_step):
        return CheckedCase(case, RunReport(Ending.GARBLED))
    return CheckedCase(case, _PASSED, is_right=True, steps=tuple(steps))


def compares_value(part: CodePart, expected: Step) -> bool:
    if "values" in part.rule.ignores:
        return False
    return not expected.raises and not (part.returns_nothing and not expected.source)


def _difference(
    part: CodePart, compare_value: CompareValue, case: Case, expected: Step, step: StepReport
) -> tuple[Aspect, Any] | None:
    report = step.report
    if report.is_last or (report.ending is not Ending.RETURNED and not expected.raises):
        return Aspect.STOPPED, None
    if expected.raises:
        if report.ending is not Ending.RAISED:
            return Aspect.EXCEPTION, plain(decode(report.value)) if report.value else None
        if expected.raises not in step.classes:
            return Aspect.EXCEPTION, None
        if part.same_message and report.error_text != expected.message:
            return Aspect.MESSAGE, report.error_text
    elif compares_value(part, expected) and report.value != expected.result:
        checked = compare_value(case, report)
        if not checked.returned:
            raise Malformed("not a value")
        if not checked.is_right and not _same_by_name(expected, step):
            return Aspect.VALUE, checked.value
    is_call = not expected.source
    if is_call and part.keeps_arguments and report.changed_arguments:
        after = plain(decode(report.changed_arguments))
        if not matches(EXACT, after, plain(decode_trusted(case.input))):
            return Aspect.ARGUMENTS, after
    elif is_call and part.returns_nothing and report.changed_arguments != expected.arguments:
        after = plain(decode(report.changed_arguments or case.input))
        if not _same_arguments(part.rule, after, arguments_after(case, expected)):
            return Aspect.ARGUMENTS, after
    is_text_compared = bool(expected.printed) if expected.source else part.prints
    is_text_compared |= "values" in part.rule.ignores
    if is_text_compared and not same_text(part.rule, step.output, expected.printed):
        return Aspect.PRINTED, step.output
    return None


def arguments_after(case: Case, expected: Step) -> tuple[Any, ...]:
    after: tuple[Any, ...] = plain(decode_trusted(expected.arguments or case.input))
    return after


def _same_arguments(rule: Comparison, got: Any, expected: tuple[Any, ...]) -> bool:
    if type(got) is not tuple or len(got) != len(expected):
        raise Malformed("not arguments")
    return all(matches(rule.element(i), got[i], each) for i, each in enumerate(expected))


def _same_by_name(expected: Step, step: StepReport) -> bool:
    """One file's class may be data, such as a named tuple, where the other's is not."""
    if bool(expected.by_name) == bool(step.by_name):
        return False
    got = plain(decode(step.by_name or step.report.value))
    return matches(
        Comparison(), got, plain(decode_trusted(expected.by_name or expected.result or b""))
    )


def _failed(case: Case, steps: list[StepReport], difference: Difference) -> CheckedCase:
    """Its `value` says where and how it differs, so mistakes and groups are found as usual."""
    report = steps[-1].report
    value: Any = None
    is_unexpected = difference.aspect in (Aspect.STOPPED, Aspect.EXCEPTION)
    if report.ending is Ending.RETURNED or not is_unexpected:
        got = difference.got
        if difference.aspect is Aspect.PRINTED:
            got = "\n".join(lines(got))
        is_call_value = difference.aspect is Aspect.VALUE and not case.is_script
        value = got if is_call_value else {f"{difference.index} {difference.aspect}": got}
        report = RunReport(Ending.RETURNED, encode(value), printed=report.printed)
    return CheckedCase(case, report, value, steps=tuple(steps), difference=difference)
