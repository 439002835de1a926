"""A case that is graded by steps, laid out as a console."""

from collections.abc import Sequence
from typing import Any

from pydantic import JsonValue

from ardoise_graders.base.messages import storable
from ardoise_graders.base.results import Block, Call, Cell, ConsoleLine, Shown
from ardoise_graders.code.checked_case import Aspect, CheckedCase, Difference
from ardoise_graders.code.explanations import exception_summary
from ardoise_graders.code.parts import Case, CodePart, Step
from ardoise_graders.code.runners.base import MAX_INPUT_CHARACTERS, Runner, Spec, if_typable
from ardoise_graders.code.step_comparing import arguments_after
from ardoise_graders.code.step_diagnosis import describe
from ardoise_graders.code.steps import StepReport
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.values import display, text_display
from ardoise_graders.values.codec import Malformed, decode, decode_trusted
from ardoise_graders.values.comparison import matches
from ardoise_graders.values.plain import plain
from ardoise_graders.values.python_text import CUT, python_text


def show_example(runner: Runner, part: CodePart, case: Case) -> Call:
    call, steps = runner.show(part.spec, case.input), case.expected.steps
    if case.is_script:
        lines = [ConsoleLine(source=step.source, output=_expected_output(step)) for step in steps]
        return call.but(console=tuple(lines))
    step = steps[0]
    if part.returns_nothing and step.arguments:
        lines = _in_place_lines(part, case, step)
        return call.but(console=tuple(lines), source=_joined(lines))
    if call.source and (step.raises or part.prints):
        line = ConsoleLine(source=call.source, output=_expected_output(step))
        return call.but(console=(line,))
    return call.but(expected=_expected(part, step))


def show_checked_steps(runner: Runner, part: CodePart, checked: CheckedCase) -> Call:
    """Never for a secret case."""
    case, difference = checked.case, checked.difference
    call = runner.show(part.spec, case.input)
    fields: dict[str, Any] = {"passed": checked.passed}
    if case.is_script:
        # The statements are the reference's: those that the child reports could be anything.
        sources = [step.source for step in case.expected.steps]
        before = checked.steps[: difference.index] if difference else checked.steps
        outputs = [_output(step) for step in before]
        count = difference.index + 1 if difference else len(sources)
        outputs += [""] * (count - len(outputs))
        lines = [ConsoleLine(source=s, output=o) for s, o in zip(sources, outputs, strict=False)]
        fields |= {"console": tuple(lines), "source": _joined(lines)}
    elif part.returns_nothing and case.expected.steps[0].arguments:
        example = show_example(runner, part, case)
        fields |= {"source": example.source, "heading": call.heading or call.source}
        fields["console"] = example.console if checked.passed else ()
    elif checked.passed:
        line = ConsoleLine(source=call.source or part.name, output=_output(checked.steps[0]))
        fields["console"] = (line,)
    if difference:
        fields |= _last_step(part, checked, difference)
    if not checked.returned:
        fields["raised"] = runner.explain(checked.report, part.name, part.cpu_seconds)
    return call.but(**fields)


def show_own_script(runner: Runner, spec: Spec, script: str, steps: Sequence[StepReport]) -> Call:
    lines = [ConsoleLine(source=step.source, output=_output(step)) for step in steps if step.source]
    stopped = next((s.report for s in steps if s.report.ending is not Ending.RETURNED), None)
    return Call(
        source=storable(script),
        layout="script",
        console=tuple(lines),
        raised=runner.explain(stopped, spec.name, spec.cpu_seconds) if stopped else None,
    )


def _last_step(part: CodePart, checked: CheckedCase, difference: Difference) -> dict[str, Any]:
    step, report = checked.case.expected.steps[difference.index], checked.steps[-1].report
    expected: Shown | None = _expected(part, step)
    got, printed = None, report.printed
    match difference.aspect:
        case Aspect.VALUE:
            got, expected = display.show_both(part.rule, difference.got, step.value)
        case Aspect.EXCEPTION | Aspect.MESSAGE if report.ending is Ending.RAISED:
            got = _exception(report.error_type, report.error_text)
        case Aspect.EXCEPTION if report.ending is Ending.RETURNED:
            got = display.show(difference.got)
        case Aspect.PRINTED:
            got, expected = text_display.show_both(part.rule, difference.got, step.printed)
            printed = ""
        case Aspect.ARGUMENTS:
            got, expected = _arguments(part, difference.got, arguments_after(checked.case, step))
        case Aspect.STOPPED if step.value is None and not step.raises:
            expected = None
    note = describe(part, checked, difference)
    return {"expected": expected, "got": got, "printed": printed, "note": note}


def _arguments(part: CodePart, got: Any, expected: tuple[Any, ...]) -> tuple[Shown, Shown]:
    """The first argument that differs."""
    pairs = zip(got, expected, strict=False) if type(got) is tuple else ()
    for index, (given, wanted) in enumerate(pairs):
        if not matches(rule := part.rule.element(index), given, wanted):
            return display.show_both(rule, given, wanted)
    return display.show_both(part.rule, got, expected)


def _expected(part: CodePart, step: Step) -> Shown:
    if step.raises:
        return _exception(step.raises, step.message if part.same_message else "")
    return display.show(step.value)


def _exception(name: str, message: str) -> Shown:
    data: dict[str, JsonValue] = {"raises": name, **({"message": message} if message else {})}
    cell = Cell(text=exception_summary(name, message))
    return Shown(data=data, blocks=(Block(rows=((cell,),)),))


def _in_place_lines(part: CodePart, case: Case, step: Step) -> list[ConsoleLine]:
    """The arguments that change get a name, so that they can be looked at afterwards."""
    before, after = decode_trusted(case.input), decode_trusted(step.arguments)
    names = [*part.parameters, *(f"x{n}" for n in range(len(part.parameters), len(before)))]
    texts = [_text(argument) for argument in before]
    changed = [i for i, text in enumerate(texts) if text != _text(after[i])]
    passed = ", ".join(names[i] if i in changed else text for i, text in enumerate(texts))
    return [
        *(ConsoleLine(source=f"{names[i]} = {texts[i]}") for i in changed),
        ConsoleLine(source=f"{part.name}({passed})", output=_expected_output(step)),
        *(ConsoleLine(source=names[i], output=_value_text(after[i])) for i in changed),
    ]


def _expected_output(step: Step) -> str:
    last = exception_summary(step.raises, step.message) if step.raises else _value_text(step.value)
    return _console(step.printed, last)


def _output(step: StepReport) -> str:
    report = step.report
    try:
        last = _value_text(plain(decode(report.value))) if report.value else ""
    except Malformed:
        last = CUT
    return _console(report.printed, last or exception_summary(report.error_type, report.error_text))


def _console(printed: str, last: str) -> str:
    if len(printed) > limits.PRINTED_BYTES:
        printed = printed[: limits.PRINTED_BYTES] + CUT
    return "\n".join(filter(None, [printed.removesuffix("\n"), last]))


def _value_text(value: Any) -> str:
    if value is None:
        return ""
    return storable(python_text(value, display.MAX_TEXT, display.short_float))


def _text(value: Any) -> str:
    return storable(python_text(value, MAX_INPUT_CHARACTERS))


def _joined(lines: Sequence[ConsoleLine]) -> str | None:
    return if_typable("\n".join(line.source for line in lines))
