"""Compares runs with their cases, outside the sandbox."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ardoise_graders.code.channels import CHANNELS
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.parts import Case, CodePart
from ardoise_graders.code.result_types import other_type
from ardoise_graders.code.runners.base import Runner
from ardoise_graders.code.step_comparing import compare_steps
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.authors_python import AuthorsPython, value_of
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport
from ardoise_graders.values.codec import Malformed, Opaque, decode, decode_trusted, encode
from ardoise_graders.values.comparison import EXACT, matches
from ardoise_graders.values.exact_types import Related, exact_types
from ardoise_graders.values.plain import leaves, plain


def compare(
    runner: Runner,
    python: AuthorsPython,
    part: CodePart,
    cases: Sequence[Case],
    reports: Sequence[RunReport],
) -> list[CheckedCase]:
    """`python` runs only if a checking function has to be asked."""
    channel = CHANNELS[runner.channel]

    def checked(case: Case, report: RunReport) -> CheckedCase:
        if report.ending is not Ending.RETURNED:
            return CheckedCase(case, report)
        changed = part.keeps_arguments and changed_arguments(case, report)
        if report.value == case.expected.result:
            return CheckedCase(case, report, case.expected.value, True, changed)
        try:
            got = decode(report.value)
        except Malformed:
            return CheckedCase(case, RunReport(Ending.TOO_LARGE, printed=report.printed))
        value = plain(got)
        is_statement = part.by_steps and case.expected.value is None
        check = None if is_statement else partial(_check, python, part, case, got)
        is_right = channel.matches(part.rule, value, case.expected.value, check)
        if is_right and part.exact_type and case.expected.result:
            is_right = not other_type(part.rule, got, decode_trusted(case.expected.result))
        return CheckedCase(case, report, value, is_right, changed)

    if part.by_steps:
        return list(map(partial(compare_steps, part, checked), cases, reports))
    return list(map(checked, cases, reports))


def _check(
    python: AuthorsPython, part: CodePart, case: Case, got: Any, path: tuple[int, ...]
) -> bool:
    if any(isinstance(leaf, Opaque) for leaf in leaves(plain(got))):
        return False
    report = ask_check(python, part, case, got, path)
    # It accepted the reference's result when compiled. If it raises now, this result is wrong.
    return report.ending is not Ending.RAISED and value_of(report, "The check") is True


def ask_check(
    python: AuthorsPython, part: CodePart, case: Case, got: Any, path: tuple[int, ...]
) -> RunReport:
    expected = decode_trusted(case.expected.result or b"")
    for index in path:
        got, expected = (
            (each.value if type(each) is Related else each)[index] for each in (got, expected)
        )
    with exact_types(part.exact_type):
        call = encode((decode_trusted(case.input), got, expected))
    return python.reports(("check", part.name, *path), [call], limits.AUTHORS_SECONDS)[0]


def changed_arguments(case: Case, report: RunReport) -> bool:
    """By value: a set, or a dict that lost and regained a key, may encode in another order."""
    if not report.changed_arguments:
        return False
    try:
        after = plain(decode(report.changed_arguments))
    except Malformed:
        return True
    return not matches(EXACT, after, plain(decode_trusted(case.input)))
