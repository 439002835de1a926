"""Runs a student's source on the cases' inputs, and hides what secret ones could reveal."""

from collections.abc import Sequence

from ardoise_graders.code.parts import Case, CodePart
from ardoise_graders.code.runners.base import Prepared
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport


def run_parts(prepared: Prepared, parts: Sequence[CodePart]) -> dict[str, list[RunReport]]:
    """By part, in the order of its cases, as far as they were run.

    All showable cases run first, so code that has seen a secret one has no way to show it.
    """
    if prepared.loading.ending is not Ending.RETURNED:
        return {}
    allowed = [part for part in parts if not forbidden_use(prepared, part)]
    reports = {part.name: run_cases(prepared, part, part.showable) for part in allowed}
    for part in allowed:
        if all(report.ending is Ending.RETURNED for report in reports[part.name]):
            reports[part.name] += map(_muted, prepared.run(part.spec, part.secret_inputs))
    return reports


def run_cases(prepared: Prepared, part: CodePart, cases: Sequence[Case]) -> list[RunReport]:
    return prepared.run(part.spec, [case.for_runner for case in cases])


def forbidden_use(prepared: Prepared, part: CodePart) -> tuple[str, int] | None:
    usage = prepared.usages.get(part.name)
    return usage.forbidden if usage else None


def _muted(report: RunReport) -> RunReport:
    """Prints, exception text and even a line number could each spell out a secret case."""
    if report.ending is Ending.RETURNED and not report.printed:
        return report
    return RunReport(
        report.ending, report.value, report.changed_arguments, error_type=report.error_type
    )
