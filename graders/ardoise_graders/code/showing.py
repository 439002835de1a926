"""One case, laid out for the student."""

from typing import Any

from ardoise_graders.base.messages import say
from ardoise_graders.base.results import Call, Shown
from ardoise_graders.code.channels import CHANNELS
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.parts import Case, CodePart
from ardoise_graders.code.runners.base import Runner
from ardoise_graders.code.step_showing import show_checked_steps, show_example
from ardoise_graders.sandbox.python_file import RunReport
from ardoise_graders.values.codec import Malformed, decode
from ardoise_graders.values.plain import plain


def show_case(runner: Runner, part: CodePart, case: Case) -> Call:
    if part.by_steps:
        return show_example(runner, part, case)
    expected = CHANNELS[runner.channel].show(case.expected.value)
    return runner.show(part.spec, case.input).but(expected=expected)


def show_reported(runner: Runner, report: RunReport) -> Shown | None:
    """Its result, or what a program had printed when it failed. None if there is none to read."""
    try:
        return CHANNELS[runner.channel].show(plain(decode(report.value)))
    except Malformed:
        return None


def show_checked(runner: Runner, part: CodePart, checked: CheckedCase) -> Call:
    """Never for a secret case."""
    if part.by_steps:
        return show_checked_steps(runner, part, checked)
    channel = CHANNELS[runner.channel]
    fields: dict[str, Any] = {"passed": checked.passed, "printed": checked.report.printed}
    if not checked.returned:
        fields["raised"] = runner.explain(checked.report, part.name, part.cpu_seconds)
        fields["got"] = show_reported(runner, checked.report)
    elif checked.is_right:
        fields["got"] = channel.show(checked.value)
    else:
        expected = checked.case.expected.value
        fields["got"], fields["expected"] = channel.show_both(part.rule, checked.value, expected)
    if checked.changed_arguments:
        fields["note"] = say("This call changed its arguments.")
    return show_case(runner, part, checked.case).but(**fields)
