"""One case, after a run has been compared with it."""

from dataclasses import dataclass
from typing import Any

from ardoise_graders.code.parts import Case
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport


@dataclass(frozen=True, slots=True)
class CheckedCase:
    case: Case
    report: RunReport
    value: Any = None
    is_right: bool = False
    """Whether the value is right, even if the arguments were changed."""
    changed_arguments: bool = False

    @property
    def passed(self) -> bool:
        return self.is_right and not self.changed_arguments

    @property
    def returned(self) -> bool:
        return self.report.ending is Ending.RETURNED
