"""Runs that earn nothing: the examples, or a call that the student wrote."""

from collections.abc import Sequence

from pydantic import JsonValue

from ardoise_graders.base.messages import storable
from ardoise_graders.base.results import Call, Run
from ardoise_graders.code import kept_state
from ardoise_graders.code.comparing import compare
from ardoise_graders.code.figures import drawn_on, last_drawn
from ardoise_graders.code.judging import explain_loading
from ardoise_graders.code.parts import Case, CodePart
from ardoise_graders.code.rule_messages import broken_rule
from ardoise_graders.code.runners.base import Input, Prepared, Runner
from ardoise_graders.code.running import forbidden_use, run_cases
from ardoise_graders.code.showing import show_checked, show_reported
from ardoise_graders.code.step_showing import show_own_script
from ardoise_graders.code.steps import read_steps
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport
from ardoise_graders.values.codec import Malformed, decode, encode
from ardoise_graders.values.display import as_json
from ardoise_graders.values.plain import plain


def run_examples(
    runner: Runner,
    python: AuthorsPython,
    source: str,
    parts: Sequence[CodePart],
    drawing: str | None,
) -> Run:
    with runner.prepare(source, python.sandbox) as prepared:
        if prepared.loading.ending is not Ending.RETURNED:
            return _not_loaded(runner, prepared.loading)
        figures = last_drawn(runner, prepared)
        reports = [run_cases(prepared, part, part.examples) for part in parts]
        is_alive = not any(report.is_last for listed in reports for report in listed)
        drawn = _drawn(prepared.run_text(drawing)) if drawing and is_alive else None
    with python:
        calls: list[Call] = []
        earlier: list[tuple[CodePart, Case]] = []
        for part, listed in zip(parts, reports, strict=True):
            results = compare(runner, python, part, part.examples, listed)
            first_failed = next((each for each in results if not each.passed), None)
            for checked in results:
                call = show_checked(runner, part, checked)
                if checked is first_failed and (
                    kept := kept_state.recognise(runner, python, prepared, part, earlier, checked)
                ):
                    call = call.but(note=kept.message)
                calls.append(_with_rule(call, part, prepared))
                earlier.append((part, checked.case))
    if is_alive:
        inputs = [(part.spec, case.for_runner) for part in parts for case in part.examples]
        by_call = drawn_on(runner, python.sandbox, source, inputs)
        calls = [call.but(figures=some) for call, some in zip(calls, by_call, strict=True)]
    return Run(calls=tuple(calls), printed=prepared.loading.printed, figures=figures, drawing=drawn)


def run_own_input(runner: Runner, sandbox: Sandbox, source: str, text: str) -> Run:
    """No expected value comes with it, or students could ask the reference about any input."""
    with runner.prepare(source, sandbox) as prepared:
        if prepared.loading.ending is not Ending.RETURNED:
            return _not_loaded(runner, prepared.loading)
        figures = last_drawn(runner, prepared)
        if spec := next((spec for spec in runner.specs if spec.by_steps), None):
            (report,) = prepared.run(spec, [Input(encode(text), limits.FREE_RESULT_BYTES)])
            call = show_own_script(runner, spec, text, read_steps(report))
            call = call.but(figures=last_drawn(runner, prepared))
            return Run(calls=(call,), printed=prepared.loading.printed, figures=figures)
        report = prepared.run_text(text)
        drawn = last_drawn(runner, prepared)
    got = show_reported(runner, report)
    call = Call(
        source=storable(text), layout=runner.layout, got=got, printed=report.printed, figures=drawn
    )
    if report.ending is Ending.RETURNED and not got:
        report = RunReport(Ending.TOO_LARGE)
    if report.ending is not Ending.RETURNED:
        call = call.but(raised=runner.explain(report, "", runner.longest_seconds))
    return Run(calls=(call,), printed=prepared.loading.printed, figures=figures)


def _not_loaded(runner: Runner, loading: RunReport) -> Run:
    return Run(printed=loading.printed, raised=explain_loading(runner, loading))


def _with_rule(call: Call, part: CodePart, prepared: Prepared) -> Call:
    """Tells of a broken rule now, before it costs an attempt."""
    use = forbidden_use(prepared, part)
    return call.but(passed=False, note=broken_rule(*use)) if use else call


def _drawn(report: RunReport) -> JsonValue:
    try:
        return as_json(plain(decode(report.value))) if report.ending is Ending.RETURNED else None
    except Malformed:
        return None
