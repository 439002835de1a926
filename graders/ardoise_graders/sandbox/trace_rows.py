"""A run line by line, as a child reports it. `code.tracing` checks it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.values.terminal import TextRole

if TYPE_CHECKING:  # Every template imports this module, and pydantic would slow each fork.
    from ardoise_graders.base.results import Raised

GLOBALS = "<module>"
OWN_INPUT = "<input>"
"""These two stand for a function's name: the file's top level, and the call or script typed."""


class Event(StrEnum):
    LINE = "line"
    """The line is about to run."""
    CALL = "call"
    RETURN = "return"
    YIELD = "yield"
    RAISE = "raise"
    VALUE = "value"
    """A line of the typed call or script gave a value."""
    END = "end"


class ScopeRow(NamedTuple):
    number: int
    """The same in every step of one call."""
    name: str
    variables: list[int]
    """Indexes in `TraceRow.variables`."""


class TraceStep(NamedTuple):
    event: Event
    line: int
    is_in_input: bool
    detail: str
    """The function that is called, or the value or exception that comes out."""
    scopes: list[ScopeRow]
    """The innermost comes last."""
    hidden_calls: int
    output: list[tuple[TextRole, str]]
    """What was printed or read since the step before."""


class TraceRow(NamedTuple):
    ending: Ending
    """`TOO_LARGE` when the run was stopped because the trace was full."""
    error: tuple[str, str, int | None]
    variables: list[tuple[str, str]]
    """Each name with a value that it had, once for all the steps."""
    steps: list[TraceStep]


@dataclass(frozen=True)
class Trace:
    """Never stored. Its texts come from the student's code."""

    lines: Sequence[str] = ()
    input_lines: Sequence[str] = ()
    variables: Sequence[tuple[str, str]] = ()
    steps: Sequence[TraceStep] = ()
    is_cut: bool = False
    """The code had more steps than a trace holds."""
    raised: "Raised | None" = None
