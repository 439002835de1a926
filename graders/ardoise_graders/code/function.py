"""A graded function as compiled: its cases, and what the reference and each mistake gave."""

from functools import cached_property
from typing import Any

from ardoise_graders.frozen import Frozen
from ardoise_graders.messages import Prose
from ardoise_graders.sandbox import limits
from ardoise_graders.values.codec import decode_trusted
from ardoise_graders.values.comparison import Rule
from ardoise_graders.values.plain import plain
from ardoise_graders.values.shortcut import FloatArrays


class Case(Frozen):
    arguments: bytes
    expected: bytes

    @cached_property
    def expected_value(self) -> Any:
        return plain(decode_trusted(self.expected))

    @property
    def max_result_size(self) -> int:
        return limits.RESULT_SLACK_BYTES + limits.RESULT_GROWTH * len(self.expected)


class Misstep(Frozen):
    """How a known mistake fails one case."""

    result: bytes | None = None
    raises: str = ""
    changes_arguments: bool = False

    @cached_property
    def value(self) -> Any:
        return plain(decode_trusted(self.result)) if self.result else None


class Mistake(Frozen):
    name: str
    say: Prose
    line: int | None
    missteps: tuple[Misstep | None, ...]
    """For the showable cases, then the secret ones. None where it passes."""


class Function(Frozen):
    name: str
    line: int | None
    parameters: tuple[str, ...]
    rule: Rule
    keeps_arguments: bool
    forbid: tuple[str, ...]
    cpu_seconds: float
    examples: tuple[Case, ...]
    showable: tuple[Case, ...]
    """Smallest first, the examples among them."""
    secret: tuple[Case, ...]
    mistakes: tuple[Mistake, ...] = ()

    @property
    def cases(self) -> tuple[Case, ...]:
        return self.showable + self.secret

    @cached_property
    def float_arrays(self) -> FloatArrays | None:
        return FloatArrays.of(self.rule, [case.expected_value for case in self.cases])

    def but(self, **changes: object) -> "Function":
        """A changed copy. `model_copy` would keep what is cached."""
        return Function(**{name: getattr(self, name) for name in Function.model_fields} | changes)
