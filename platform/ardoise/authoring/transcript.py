"""A result as lines for a terminal."""

import re
import textwrap
from collections.abc import Iterator

from ardoise_graders.base.results import Block, Call, Result, Shown
from ardoise_graders.base.translations import Language

# A student's text must not drive the teacher's terminal.
_CONTROL = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def transcript(label: str, result: Result, language: Language) -> str:
    outcome = result.status.value if result.score is None else f"{result.score * 100:.4g} %"
    details = (line for text in _details(result, language) for line in text.splitlines())
    return _CONTROL.sub("\ufffd", "\n  ".join([f"{label}: {outcome}", *details]))


def _details(result: Result, language: Language) -> Iterator[str]:
    if result.message:
        yield result.message.to(language).text
    if result.rubric:
        yield f"for the tests alone: staff give {result.rubric.share * 100:.4g} % of the points"
    if result.reading is not None:
        yield f"read as {result.reading}"
    for part in result.parts:
        yield f"{part.name}: {part.outcome.value}" + (f" (line {part.line})" if part.line else "")
        if part.message:
            yield f"  {part.message.to(language).text}"
        if part.counterexample:
            yield from _counterexample(part.counterexample)


def _counterexample(call: Call) -> Iterator[str]:
    if call.layout == "input":
        yield f"  input:    {_value(call.arguments[0].value)}"
    elif call.layout == "tables":
        yield f"  tables:   {_value(call.arguments[0].value)}"
    elif call.heading:
        for argument in call.arguments:
            yield f"  {argument.name} = {_value(argument.value)}"
        yield f"  call:     {call.heading}"
    elif call.console:
        for line in call.console:
            yield "  >>> " + line.source.replace("\n", "\n  ... ")
            yield textwrap.indent(line.output, "  ")
    elif call.source:
        yield "  call:     " + call.source.replace("\n", "; ")
    if call.expected:
        yield f"  expected: {_value(call.expected)}"
    if call.got:
        yield f"  got:      {_value(call.got)}"
    if call.raised and call.raised.summary:
        yield f"  raised:   {call.raised.summary}"


def _value(shown: Shown) -> str:
    if shown.has_table:
        return "\n    ".join(line for block in shown.blocks for line in _table(block))
    data = shown.data
    return str(data["repr"]) if isinstance(data, dict) and set(data) == {"repr"} else repr(data)


def _table(block: Block) -> Iterator[str]:
    """Brackets mark the cells that differ."""
    rows = [[f"[{cell.text}]" if cell.differs else cell.text for cell in row] for row in block.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield block.table
    yield from ("  ".join(map(str.rjust, row, widths)) for row in rows if any(row))
