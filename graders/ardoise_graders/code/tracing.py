"""A student's code, run line by line on an input that they could have typed.

It is given no case, so it cannot show a secret one.
"""

import re

import msgpack
from pydantic import TypeAdapter

from ardoise_graders.base.messages import storable
from ardoise_graders.base.results import Raised
from ardoise_graders.code.runners.base import Runner
from ardoise_graders.code.runners.python_syntax import explain_syntax
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.child import ChildStopped
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import PythonFile, RunReport, SyntaxFault, python_child
from ardoise_graders.sandbox.trace_rows import Trace, TraceRow

_ROW = TypeAdapter(TraceRow)
_CLAIMS = (Ending.RETURNED, Ending.TOO_LARGE, Ending.RAISED, Ending.TIMEOUT, Ending.MEMORY)
_REPLY_BYTES = 3 * limits.TRACE_BYTES
"""The step that fills a trace is kept whole."""
_LINE_END = re.compile(r"\r\n?|\n")


def record(runner: Runner, sandbox: Sandbox, source: str, text: str) -> Trace:
    lines = _LINE_END.split(source)
    seconds = runner.longest_seconds
    allowed = seconds + limits.TRACE_SECONDS
    # The text of a program's input is on its terminal, and has no lines to run.
    own_lines = [] if runner.layout == "input" else _LINE_END.split(text)
    with python_child(sandbox, runner.packages, runner.files_for(source)) as child:
        if isinstance(fault := PythonFile(child, source).compile({}), SyntaxFault):
            return Trace(raised=explain_syntax(fault))
        try:
            reply = child.exchange(
                ("trace", runner.traced_as, text, allowed), allowed, _REPLY_BYTES
            )
            row = _checked(reply, len(lines))
        except ChildStopped as stopped:
            return Trace(raised=runner.explain(RunReport(stopped.ending), "", seconds))
    return Trace(
        lines=lines,
        input_lines=own_lines,
        variables=row.variables,
        steps=row.steps,
        is_cut=row.ending is Ending.TOO_LARGE,
        raised=_why_it_stopped(runner, row, seconds),
    )


def _checked(reply: bytes, line_count: int) -> TraceRow:
    """The student's code could have written all of it."""
    try:
        row = _ROW.validate_python(msgpack.unpackb(reply, max_map_len=0, max_ext_len=0))
    except (ValueError, TypeError, msgpack.UnpackException):
        raise ChildStopped(Ending.GARBLED) from None
    indexes = (i for step in row.steps for scope in step.scopes for i in scope.variables)
    if (
        row.ending not in _CLAIMS
        or len(row.steps) > limits.TRACE_STEPS
        or not all(0 <= index < len(row.variables) for index in indexes)
        or not 0 <= (row.error[2] or 0) <= line_count
    ):
        raise ChildStopped(Ending.GARBLED)
    return row


def _why_it_stopped(runner: Runner, row: TraceRow, seconds: float) -> Raised | None:
    if row.ending in (Ending.RETURNED, Ending.TOO_LARGE):
        return None
    kind, text, line = row.error
    report = RunReport(
        row.ending,
        error_type=storable(kind[:100]),
        error_text=storable(text[: limits.EXCEPTION_CHARACTERS]),
        line=line,
    )
    if kind == "TooMuchOutput":
        report = RunReport(Ending.TOO_LARGE)
    return runner.explain(report, "", seconds)
