"""The lifecycle that every kind shares: schema, compile, read, grade."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

from pydantic import JsonValue

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.messages import Message, Prose, say
from ardoise_graders.base.problems import Finding
from ardoise_graders.base.results import Result, Run
from ardoise_graders.base.translations import Language
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.values.comparison import Comparison

if TYPE_CHECKING:
    from ardoise_graders.sandbox.trace_rows import Trace

Answer = JsonValue
"""As stored and as the API takes it: text as typed, a list of the author's ids, or an object."""

Key = str | int
"""One step of a path into the front matter."""


class Unreadable(Exception):
    """The answer cannot be understood. It spends no attempt."""

    def __init__(self, reason: Message | str, /, **values: object) -> None:
        """A text is a template, which is translated and filled in as by `say`."""
        self.message = say(reason, **values) if isinstance(reason, str) else reason
        super().__init__(self.message.to("en").text)


class FormData(Protocol):
    """Flask's `request.form`. Naming its class would load a web server with every command."""

    def get(self, key: str, default: str, /) -> str: ...

    def getlist(self, key: str, /) -> list[str]: ...


class Compiling(Protocol):
    """What a kind may use while one variant of one item is compiled."""

    item_id: str
    language: Language
    packages: tuple[str, ...]
    """What the course allows in the sandbox, besides numpy."""
    python: str | None
    """The text of the item's sibling `.py`."""
    parameters: object
    """What `draw` returned for this variant, or None."""
    is_in_exam: bool
    sandbox: Sandbox
    previous: "Question | None"
    """The published question, if it came from the same Python: its cases are to be kept."""

    def prose(self, markdown: str, *at: Key) -> Prose:
        """Paragraphs, with their placeholders filled and their images stored."""

    def inline(self, markdown: str, *at: Key) -> Prose:
        """The same, with no `<p>` around a lone paragraph."""

    def asset(self, path: str, *at: Key) -> str:
        """Stores a file, given relative to the item, and returns its name in the version."""

    def file(self, path: str, is_public: bool) -> bytes:
        """Reads any file, given relative to the item. If public, it must hold no key."""

    def report(self, text: str, *at: Key, is_warning: bool = False) -> None:
        """Records a problem at a key of the front matter. After an error, nothing is published."""

    def stop(self, text: str, *at: Key) -> "Uncompilable":
        """Records an error, and gives what to raise."""

    def report_python(self, text: str, line: int | None, *, is_warning: bool = False) -> None:
        """Records a problem in the sibling `.py`."""

    def within(self, *at: Key) -> "Compiling":
        """The same, for a question nested under a key."""


class Uncompilable(Exception):
    """Ends a `compile` that has reported an error and cannot go on."""


@dataclass(frozen=True)
class KnownMistake:
    """A wrong answer that the author foresaw, and the `Part.mistake` that it must get."""

    name: str
    answer: Answer


class Criterion(Frozen):
    id: str
    text: Prose
    points: Decimal
    """Its weight in the rubric, whose total stands for the question's own points."""


class Question(Frozen, ABC):
    """One variant of an item, key included, as stored in a version."""

    kind: ClassVar[str]
    Schema: ClassVar[type[Frozen]]
    """The keys of the front matter that belong to the kind."""
    takes_answers: ClassVar[bool] = True
    can_run: ClassVar[bool] = False
    """Whether it offers free runs."""

    @property
    def earns_points(self) -> bool:
        return self.takes_answers

    @property
    def is_instant(self) -> bool:
        """Whether grading needs no sandbox, and hardly more time than `read`."""
        return False

    @property
    def graded_parts(self) -> set[str]:
        """The names of the parts that earn points, if it has parts."""
        return set()

    @property
    def comparison_rules(self) -> list[Comparison]:
        """How the results of code are compared, if it runs any."""
        return []

    @property
    def takes_notebooks(self) -> bool:
        return False

    @property
    def editor_language(self) -> str:
        """That of its code. Only if `can_run`."""
        raise NotImplementedError

    @property
    def starter(self) -> str:
        """The code that the editor holds at first."""
        return ""

    @property
    def can_trace(self) -> bool:
        return False

    @property
    def review_criteria(self) -> tuple[Criterion, ...]:
        """What staff mark in an answer that is also graded automatically."""
        return ()

    @property
    def public_files(self) -> dict[str, bytes]:
        """What students may download, by path."""
        return {}

    @classmethod
    @abstractmethod
    def compile(cls, keys: Any, context: Compiling) -> Self:
        """Builds the question from an instance of `Schema`."""

    def from_form(self, form: FormData, field: str, id_mask: IdMask) -> Answer:
        """The answer in the inputs whose names start with `field`. It never raises."""
        return form.get(field, "")

    @abstractmethod
    def read(self, answer: Answer) -> Any:
        """Understands an answer, quickly and without looking at the key, or raises `Unreadable`."""

    @abstractmethod
    def grade(self, reading: Any, sandbox: Sandbox) -> Result:
        """Judges what `read` returned."""

    def right_answer(self) -> Answer:
        """An answer that earns full marks, or None where no answer is graded automatically."""
        return None

    def known_mistakes(self) -> Iterator[KnownMistake]:
        return iter(())

    def is_starter(self, answer: Answer) -> bool:
        """Whether the answer is only what the form held at first."""
        return False

    def compiles(self, source: str, sandbox: Sandbox) -> bool:
        """What `read` cannot tell of code without a sandbox. Only if `can_run`."""
        raise NotImplementedError

    def run(self, source: str, sandbox: Sandbox, expression: str | None = None) -> Run:
        """A free run of the examples, or of the student's own input. Only if `can_run`."""
        raise NotImplementedError

    def trace(self, source: str, sandbox: Sandbox, expression: str) -> "Trace":
        """A run to step through. Only if `can_trace`."""
        raise NotImplementedError

    def keeps_behaviour(self, earlier: "Question", name: str, parts: set[str]) -> bool | None:
        """Whether a behaviour that `earlier` found in those parts is still found. None if only
        grading can tell."""
        return None

    def contradicts(self, other: "Question") -> bool:
        """Whether code that is right for another variant must be wrong for this one."""
        return False

    def audit(self, sandbox: Sandbox, *, with_mutants: bool = True) -> Iterator[Finding] | None:
        """The kind's own proofs. With None, `check` grades the key and the known mistakes."""
        return None
