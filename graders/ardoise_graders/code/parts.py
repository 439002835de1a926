"""One graded part of a code exercise, as a version stores it. Aliases are older stored names."""

from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AliasChoices, BeforeValidator, Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.messages import Prose
from ardoise_graders.code.runners.base import Input, Spec
from ardoise_graders.sandbox import limits
from ardoise_graders.values.codec import decode_trusted, encode
from ardoise_graders.values.comparison import Comparison
from ardoise_graders.values.float_batches import FloatArrays
from ardoise_graders.values.plain import plain


class Observation(Frozen):
    """What an author's code did on one input, with one field for each channel."""

    result: bytes | None = None
    """Encoded. None if it gave no result."""
    raises: str = ""
    changes_arguments: bool = False
    steps: tuple["Step", ...] = ()
    """In place of the rest, for the reference of a part that is graded `by_steps`."""

    @cached_property
    def value(self) -> Any:
        return plain(decode_trusted(self.result)) if self.result else None


class Step(Observation):
    """What the reference did at one statement of a script, or in one call."""

    source: str = ""
    by_name: bytes = b""
    """The result with only the names of the file's classes, if that differs."""
    message: str = ""
    printed: str = ""
    arguments: bytes = b""
    """After the call, if it changed them."""


def _by_channel(stored: object) -> object:
    """Older versions hold the result alone."""
    return {"result": stored} if isinstance(stored, bytes) else stored


class Case(Frozen):
    input: bytes = Field(validation_alias=AliasChoices("input", "arguments"))
    expected: Annotated[Observation, BeforeValidator(_by_channel)]

    @cached_property
    def for_runner(self) -> Input:
        size = len(self.expected.result or b"")
        slack = limits.RESULT_SLACK_BYTES
        if steps := self.expected.steps:
            size = len(self.input) + sum(len(s.result or b"") + len(s.arguments) for s in steps)
            slack += len(steps) * (limits.STEP_PRINTED_BYTES + 2 * limits.PRINTED_BYTES)
        encoded = encode([step.source for step in steps]) if self.is_script else self.input
        return Input(encoded, slack + limits.RESULT_GROWTH * size)

    @property
    def is_script(self) -> bool:
        return bool(self.expected.steps and self.expected.steps[0].source)

    @cached_property
    def by_step(self) -> tuple["Case", ...]:
        """Each step as a case of its own, with the same input."""
        return tuple(Case(input=self.input, expected=step) for step in self.expected.steps)


class Mistake(Frozen):
    name: str
    say: Prose
    line: int | None
    failures: tuple[Observation | None, ...] = Field(
        validation_alias=AliasChoices("failures", "missteps")
    )
    """For the showable cases, then the secret ones. None where it passes."""


class CodePart(Spec):
    """A `Spec` and its key."""

    line: int | None
    rule: Comparison
    examples: tuple[Case, ...]
    showable: tuple[Case, ...]
    """Smallest first, the examples among them."""
    secret: tuple[Case, ...]
    mistakes: tuple[Mistake, ...] = ()

    @property
    def cases(self) -> tuple[Case, ...]:
        return self.showable + self.secret

    @cached_property
    def spec(self) -> Spec:
        """A copy without the key, for the runner."""
        return Spec(**{name: getattr(self, name) for name in Spec.model_fields})

    @cached_property
    def secret_inputs(self) -> tuple[Input, ...]:
        return tuple(case.for_runner._replace(is_secret=True) for case in self.secret)

    @cached_property
    def float_arrays(self) -> FloatArrays | None:
        return FloatArrays.of(self.rule, [case.expected.value for case in self.cases])

    def but(self, **changes: object) -> Self:
        """Built anew: `model_copy` would keep what is cached."""
        return type(self)(**{name: getattr(self, name) for name in CodePart.model_fields} | changes)
