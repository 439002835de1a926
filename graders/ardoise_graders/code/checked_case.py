"""One case, after a run has been compared with it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ardoise_graders.code.parts import Case
from ardoise_graders.code.steps import StepReport
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport


class Aspect(StrEnum):
    """What is wrong with a step."""

    VALUE = "value"
    STOPPED = "stopped"
    """It gave no value, where the reference raises nothing."""
    EXCEPTION = "exception"
    """It does not raise what the reference raises."""
    MESSAGE = "message"
    PRINTED = "printed"
    ARGUMENTS = "arguments"


@dataclass(frozen=True, slots=True)
class Difference:
    """The first step of a case that differs from the reference's."""

    index: int
    aspect: Aspect
    got: Any = None
    """Its value, exception, text or arguments, as `aspect` says."""


@dataclass(frozen=True, slots=True)
class CheckedCase:
    case: Case
    report: RunReport
    value: Any = None
    is_right: bool = False
    """Whether the value is right, even if the arguments were changed."""
    changed_arguments: bool = False
    steps: tuple[StepReport, ...] = ()
    """Up to the first that differs, for a part that is graded `by_steps`."""
    difference: Difference | None = None

    @property
    def passed(self) -> bool:
        return self.is_right and not self.changed_arguments

    @property
    def returned(self) -> bool:
        return self.report.ending is Ending.RETURNED
