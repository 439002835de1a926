"""What the shared code asks of a runner. A runner is given inputs, never expected results."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.messages import Message, storable
from ardoise_graders.base.results import Call, Raised
from ardoise_graders.code.explanations import (
    exception_summary,
    explain_ending,
    explain_exception,
    stopped_by,
)
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import EXACT_TYPES, Ending
from ardoise_graders.sandbox.python_file import Files, Pixels, RunReport, Target, Usage
from ardoise_graders.source_rules import REQUIRED

MAX_INPUT_CHARACTERS = 20_000
"""Of an input that a student types, or loads from a counterexample."""
EQUIVALENT = "# equivalent:"
"""A comment that starts so says why its line's mutants cannot be told from the reference."""


class Spec(Frozen):
    """How to run one part: the options that its author declared."""

    name: str
    cpu_seconds: float
    parameters: tuple[str, ...] = ()
    keeps_arguments: bool = False
    forbid: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    exact_type: bool = False
    declared_by: str = ""
    """The author's function, where one gives several parts."""
    files: tuple[str, ...] = ()
    """Public: they are in the working folder, and students can download them."""
    source_file: str = ""
    """The reference, if it is a file of its own: a name in `Runner.files`."""
    raises: tuple[str, ...] = ()
    same_message: bool = False
    prints: bool = False
    is_class: bool = False
    """A class, or one of its methods."""
    has_scripts: bool = False
    by_steps: bool = False
    """Whether more than a returned value is compared. A report's value then lists its steps."""
    returns_nothing: bool = False
    """Its calls are graded on what they print and on what they do to their arguments."""
    flags: tuple[str, ...] = ()
    """For the C compiler."""
    database_file: str = ""
    database_draws: int = 0
    sql_schema: tuple[str, ...] = ()
    """The CREATE statements of `database_file`."""
    example_database: bytes = b""
    """Its rows, as an input."""

    @property
    def source_rules(self) -> tuple[str, ...]:
        return (*self.forbid, *(REQUIRED + word for word in self.require))

    def target(self, target: Target) -> Target:
        return (EXACT_TYPES, *target) if self.exact_type else target


class Input(NamedTuple):
    encoded: bytes
    max_result_size: int
    is_secret: bool = False


class OwnCases(NamedTuple):
    """Inputs that a runner makes itself, with the spec that it has completed."""

    spec: Spec
    examples: list[bytes]
    cases: list[bytes]
    secret: list[bytes]


class DoesNotCompile(Exception):
    def __init__(self, raised: Raised) -> None:
        super().__init__(raised.summary)
        self.raised = raised


class Prepared(Protocol):
    """A student's source, ready to run."""

    loading: RunReport = RunReport(Ending.RETURNED)
    """How it started. Nothing is run unless it returned."""
    usages: dict[str, Usage]
    """By part. A part with no entry breaks no rule on the source."""

    def run(self, spec: Spec, inputs: Sequence[Input]) -> list[RunReport]:
        """A report for each input, up to the first that `is_last`. Time adds up by part."""

    def run_text(self, text: str) -> RunReport:
        """Runs an input as a student types it."""

    def figures(self) -> list[Pixels]:
        """What its last run drew, or else its loading. Asked only where matplotlib is allowed."""
        return []


@dataclass(frozen=True)
class Mutant:
    source: str
    line: int
    before: str
    after: str
    file: str = ""
    """Where its line is, if not in the item's Python."""
    marker: str = EQUIVALENT
    """How that comment is written in its language."""


class Solution(Protocol):
    """The author's reference, as a student would send it."""

    source: str
    reseeded: str
    """The same, with other random numbers."""

    def with_mistake(self, name: str, line: int | None) -> str | None:
        """With the mistake declared at that line in place of the part `name`, if possible."""

    def mutants(self, name: str, graded: set[str]) -> Iterator[Mutant]:
        """Small wrong changes to the part `name`. The other `graded` parts are left alone."""


@dataclass(frozen=True)
class Runner(ABC):
    channel: ClassVar[str]
    """How its results are compared, shown and diagnosed: a name in `channels.CHANNELS`."""
    language: ClassVar[str] = "python"
    """The editor's mode: a name in the frontend's `editor/languages.js`."""
    takes_notebooks: ClassVar[bool] = False
    knows_last_case: ClassVar[bool] = False
    """Whether a run that was killed, or crashed, is known to have been on its report's input."""
    layout: ClassVar[str] = "arguments"
    """What a student types to try their code: "arguments" for a call, "input" for a text."""

    specs: tuple[Spec, ...]
    packages: tuple[str, ...]
    files: Mapping[str, bytes]
    """Those that the declarations name. They may hold the reference."""

    @property
    def longest_seconds(self) -> float:
        """For a run that belongs to no one part."""
        return max(spec.cpu_seconds for spec in self.specs)

    @property
    def needs_folder(self) -> bool:
        """Whether each input is run in a fresh working folder."""
        return any(spec.files or spec.has_scripts for spec in self.specs)

    @property
    def working_files(self) -> Files:
        if not self.needs_folder:
            return None
        return {name: self.files[name] for spec in self.specs for name in spec.files}

    def text_of(self, file: str) -> str:
        try:
            return self.files[file].decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            raise AuthorsError(f"Save {file} as UTF-8.") from None

    def files_for(self, source: str) -> Files:
        return self.working_files

    @property
    def traced_as(self) -> Target:
        """A form of `inside.traced_runs`, then its arguments. Empty if it has no step-through."""
        return ()

    @abstractmethod
    def prepare(self, source: str, sandbox: Sandbox) -> AbstractContextManager[Prepared]:
        """Entering it raises `DoesNotCompile`."""

    def explain(self, report: RunReport, name: str, seconds: float) -> Raised:
        """Why a run of the part `name` gave no result."""
        cause, line = self.own_cause(report, name), report.line
        if report.ending is not Ending.RAISED:
            return stopped_by(cause or self.explain_ending(report.ending, name, seconds), line)
        summary = exception_summary(report.error_type, report.error_text)
        return stopped_by(cause or explain_exception(report), line, summary)

    def own_cause(self, report: RunReport, name: str) -> Message | None:
        """Where it has better words than those for any code."""
        return None

    def explain_ending(self, ending: Ending, name: str, seconds: float) -> Message:
        """From the ending alone, as for a secret case."""
        return explain_ending(ending, name, seconds)

    @abstractmethod
    def show(self, spec: Spec, encoded: bytes) -> Call:
        """An input, laid out for the student."""

    @abstractmethod
    def size(self, spec: Spec, encoded: bytes) -> tuple[int, ...]:
        """Sorts inputs, simplest first. Raises `AuthorsError` for one that it cannot run."""

    @abstractmethod
    def run_authors(
        self, python: AuthorsPython, spec: Spec, inputs: Sequence[bytes], mistake: int | None = None
    ) -> list[RunReport]:
        """Runs the reference, or the mistake at that index."""

    def own_cases(self, python: AuthorsPython, spec: Spec, seed: str) -> OwnCases | None:
        """In place of those that an author lists."""
        return None

    def run_reference(
        self, python: AuthorsPython, spec: Spec, inputs: Sequence[bytes]
    ) -> tuple[Spec, list[RunReport]]:
        """With the spec, which a runner may complete from what the reference does."""
        return spec, self.run_authors(python, spec, inputs)

    @abstractmethod
    def starter(self, python: AuthorsPython, scripts: Sequence[bytes] = ()) -> str:
        """With the other names that its scripts need, once those are known."""

    @abstractmethod
    def solution(self, python: str) -> Solution: ...


def if_typable(source: str) -> str | None:
    """For `Call.source`: None if it is too long for a free run."""
    return storable(source) if len(source) <= MAX_INPUT_CHARACTERS else None
