"""Reads the steps that a child reports. Like all that it says, they prove nothing."""

from dataclasses import dataclass

from ardoise_graders.base.messages import storable
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport
from ardoise_graders.values.codec import Malformed, decode, encode

_CLAIMS = (Ending.RETURNED, Ending.RAISED, Ending.TOO_LARGE, Ending.MISSING, Ending.TIMEOUT)


@dataclass(frozen=True, slots=True)
class StepReport:
    source: str
    """Empty for a call with a tuple of arguments."""
    report: RunReport
    by_name: bytes = b""
    """Its value with only the names of the file's classes, if that differs."""
    output: str = ""
    """Standard output alone, and not cut as `report.printed` is."""
    classes: tuple[str, ...] = ()
    """Of its exception: the class, then those that it inherits from."""


def _only_value(value: bytes) -> StepReport:
    return StepReport("", RunReport(Ending.RETURNED, value))


_COMMON = {value: _only_value(value) for value in map(encode, (None, True, False, *range(128)))}


def read_steps(report: RunReport) -> list[StepReport]:
    """If the run stopped, the last one says why."""
    try:
        packed = decode(report.value) if report.value else b"\x90"
        if type(packed) is not bytes:
            raise Malformed("not steps")
        rows = decode(packed)
        if type(rows) is not list:
            raise Malformed("not steps")
        steps = [_step(row, report.file_lines) for row in rows]
    except Malformed:
        return [StepReport("", RunReport(Ending.GARBLED))]
    if report.ending is Ending.RETURNED:
        return steps
    stopped = report._replace(value=b"")
    if steps and steps[-1].report.ending is Ending.TIMEOUT:
        return [*steps[:-1], StepReport(steps[-1].source, stopped)]
    return [*steps, StepReport("", stopped)]


def _step(row: object, lines: int) -> StepReport:
    match row:
        case bytes(value):
            return _COMMON.get(value) or _only_value(value)
        case (
            str(source),
            str(claim),
            bytes(value),
            bytes(by_name),
            bytes(arguments),
            bytes(printed),
            bytes(errors),
            [*classes],
            str(message),
            line,
        ) if claim in _CLAIMS and all(type(name) is str for name in classes):
            names = tuple(storable(str(name)[:100]) for name in classes)
            report = RunReport(
                Ending(claim),
                value,
                arguments,
                printed=_text(printed + errors, limits.PRINTED_BYTES),
                error_type=names[0] if names else "",
                error_text=storable(message[: limits.EXCEPTION_CHARACTERS]),
                line=line if type(line) is int and 0 < line <= lines else None,
            )
            output = _text(printed, limits.STEP_PRINTED_BYTES)
            return StepReport(storable(source), report, by_name, output, names)
    raise Malformed("not a step")


def _text(printed: bytes, limit: int) -> str:
    if not printed:
        return ""
    return storable(printed[:limit].decode(errors="replace")) + ("…" * (len(printed) > limit))
