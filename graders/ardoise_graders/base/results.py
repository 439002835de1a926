"""What grading gives. All of it may be shown to the student who answered."""

from collections.abc import Callable, Sequence
from enum import StrEnum

from pydantic import JsonValue

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.messages import Message
from ardoise_graders.base.translations import Language


class Status(StrEnum):
    GRADED = "graded"
    INVALID = "invalid"
    """Unreadable: it spends no attempt."""
    ERROR = "error"
    """A grading error: never a zero."""
    PENDING = "pending"
    """Readable, and left for staff to mark."""


class Outcome(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    EXCEPTION = "exception"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    CRASH = "crash"
    MISSING = "missing"


class Cell(Frozen):
    text: str
    differs: bool = False


class Block(Frozen):
    """A vector (one row) or a matrix when `is_array`; otherwise one cell of Python text."""

    rows: tuple[tuple[Cell, ...], ...]
    is_array: bool = False
    table: str = ""
    """The caption of a table. Its first row holds the labels, and its first column the index."""


class Span(Frozen):
    """A stretch of text on a terminal."""

    role: str
    """A `values.terminal.Role`."""
    text: str
    differs: bool = False


class Shown(Frozen):
    """A value for display. A tuple such as (number, vector) has one block per element."""

    data: JsonValue
    blocks: tuple[Block, ...]
    terminal: tuple[Span, ...] | None = None
    """For printed or typed text, in place of the blocks."""

    @property
    def has_table(self) -> bool:
        return any(block.table for block in self.blocks)


class Argument(Frozen):
    name: str
    value: Shown


class Raised(Frozen):
    """Why a student's code stopped."""

    summary: str
    """In Python's words, such as `ZeroDivisionError: division by zero`; empty for a limit."""
    explanation: Message
    line: int | None


class Figure(Frozen):
    """What a student's code drew."""

    png: str
    """In base 64."""
    width: int
    height: int


class ConsoleLine(Frozen):
    """One statement of a script, and what a console shows after it."""

    source: str
    output: str = ""


class Call(Frozen):
    """One input and its outcome: an example, a counterexample, or a step of a free run."""

    source: str | None
    """The text that repeats it in a free run, unless it is too long."""
    layout: str = "arguments"
    """What its input is: a name in `INPUT_JSON`, and its key in the public JSON."""
    arguments: tuple[Argument, ...] = ()
    console: tuple[ConsoleLine, ...] = ()
    """Shown in place of the input. `expected` and `got` are then about its last step."""
    expected: Shown | None = None
    got: Shown | None = None
    raised: Raised | None = None
    printed: str = ""
    figures: tuple[Figure, ...] = ()
    passed: bool | None = None
    """None when nothing is expected of the call."""
    note: Message | None = None
    heading: str = ""
    """Shown with the arguments in place of `source`, where that reads badly, as a table does."""


INPUT_JSON: dict[str, Callable[[Call], JsonValue]] = {
    "arguments": lambda call: [argument.value.data for argument in call.arguments],
    "input": lambda call: call.arguments[0].value.data,
    "statements": lambda call: call.arguments[0].value.data,
    "tables": lambda call: call.arguments[0].value.data,
    "script": lambda call: call.source or "\n".join(line.source for line in call.console),
}


class Part(Frozen):
    name: str
    score: float
    outcome: Outcome
    message: Message | None = None
    mistake: str | None = None
    counterexample: Call | None = None
    line: int | None = None
    """The line of the student's code to mark."""
    behaviour: str | None = None
    """Equal for wrong answers that behave alike, so that staff can group them: see `behaviours`."""


class RubricPart(Frozen):
    """What staff mark in code, beside the tests."""

    share: float
    """Of the exercise's points. The tests' score earns the rest."""
    score: float | None = None
    """None until it is marked."""
    message: Message | None = None


class Result(Frozen):
    status: Status
    score: float | None = None
    parts: tuple[Part, ...] = ()
    message: Message | None = None
    reading: JsonValue = None
    """The number or nested list that a typed answer was read as."""
    line: int | None = None
    """The line to mark in code that does not compile."""
    rubric: RubricPart | None = None
    """It is no part of `score`."""

    @property
    def rubric_share(self) -> float | None:
        return self.rubric.share if self.rubric else None

    @property
    def rubric_score(self) -> float | None:
        return self.rubric.score if self.rubric else None

    @classmethod
    def graded(cls, parts: Sequence[Part], *, reading: JsonValue = None) -> "Result":
        """A result whose parts weigh the same."""
        score = sum(part.score for part in parts) / len(parts)
        return cls(status=Status.GRADED, score=score, parts=tuple(parts), reading=reading)


class Run(Frozen):
    """A free run: it is never stored, and earns nothing."""

    calls: tuple[Call, ...] = ()
    printed: str = ""
    """What the file printed while it loaded."""
    figures: tuple[Figure, ...] = ()
    """What it drew meanwhile."""
    raised: Raised | None = None
    """Why the file did not compile or load."""
    drawing: JsonValue = None
    """What the student's code gave for the exercise's drawing, if it has one."""


def verdict(result: Result, language: Language) -> dict[str, JsonValue]:
    """The public JSON form of a result, shared by `ardoise grade --json` and the API."""
    fields: dict[str, JsonValue] = {
        "status": result.status.value,
        "score": result.score,
        "parts": [_part_verdict(part, language) for part in result.parts],
    }
    if result.message:
        fields["message"] = result.message.to(language).text
    if result.reading is not None:
        fields["reading"] = result.reading
    if result.line:
        fields["line"] = result.line
    if rubric := result.rubric:
        message = rubric.message.to(language).text if rubric.message else ""
        fields["rubric"] = {"share": rubric.share, "score": rubric.score, "message": message}
    return fields


def _part_verdict(part: Part, language: Language) -> JsonValue:
    fields: dict[str, JsonValue] = {
        "name": part.name,
        "score": part.score,
        "outcome": part.outcome.value,
        "message": part.message.to(language).text if part.message else "",
        "mistake": part.mistake,
    }
    if part.line:
        fields["line"] = part.line
    if call := part.counterexample:
        fields["counterexample"] = {
            call.layout: INPUT_JSON[call.layout](call),
            "expected": call.expected.data if call.expected else None,
            "got": call.got.data if call.got else None,
        }
    return fields
