"""Turns the steps of a reference into a case, or says what is wrong with them."""

from ardoise_graders.code.parts import Case, Observation, Step
from ardoise_graders.code.runners.base import Spec
from ardoise_graders.code.steps import StepReport, read_steps
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.authors_python import value_of
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport
from ardoise_graders.values.codec import MORE_ITEMS, Instance, decode_trusted
from ardoise_graders.values.plain import leaves, plain


def case_by_steps(spec: Spec, encoded: bytes, report: RunReport) -> Case:
    case = decode_trusted(encoded)
    steps = tuple(_step(spec, case, each) for each in read_steps(report))
    if not steps:
        raise AuthorsError(f"A script of {spec.name} is empty.")
    return Case(input=encoded, expected=Observation(steps=steps))


def _step(spec: Spec, case: str | tuple[object, ...], step: StepReport) -> Step:
    report = step.report
    label, arguments = (spec.name, case) if isinstance(case, tuple) else (_label(case, step), ())
    if len(step.output.encode()) > limits.STEP_PRINTED_BYTES:
        raise AuthorsError(f"{label} prints more than {limits.STEP_PRINTED_BYTES:,} bytes at once.")
    common = {"source": step.source, "printed": step.output, "arguments": report.changed_arguments}
    if set(step.classes) & set(spec.raises):
        return Step(raises=report.error_type, message=report.error_text, **common)
    try:
        value = value_of(report, label, arguments)
    except AuthorsError as error:
        if report.ending is not Ending.RAISED or not step.classes or not report.line:
            raise
        hint = f"If it should, give @reference `raises={report.error_type}`."
        raise AuthorsError(f"{error.text.rstrip('.: ')}. {hint}", error.line) from None
    if isinstance(case, tuple) and not spec.is_class:
        for leaf in leaves(plain(value)):
            if isinstance(leaf, Instance) and leaf != MORE_ITEMS:
                raise AuthorsError(
                    f"{spec.name} gives {leaf}, which is not plain data. Write its cases as "
                    "scripts, which can look at such a result."
                )
    return Step(result=report.value, by_name=step.by_name, **common)


def _label(script: str, step: StepReport) -> str:
    whole = f"The script {script.strip()[:300]!r}"
    return f"{whole}, at `{step.source[:100]}`," if step.source not in ("", script) else whole
