"""A student's code, compared with the author's on stored cases."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import ClassVar, Self, TypeVar

from pydantic import AliasChoices, Field, JsonValue

from ardoise_graders.base.behaviours import Cause, behaviour, cause_of
from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.problems import Finding
from ardoise_graders.base.results import Call, Raised, Result, Run, Status
from ardoise_graders.code.audit import audit
from ardoise_graders.code.compiling import Compiled, compile_python
from ardoise_graders.code.constants import Constants
from ardoise_graders.code.judging import judge
from ardoise_graders.code.notebooks import is_notebook, notebook_code
from ardoise_graders.code.parts import CodePart, Mistake
from ardoise_graders.code.runners.base import MAX_INPUT_CHARACTERS, DoesNotCompile, Runner
from ardoise_graders.code.runners.registry import runner_class
from ardoise_graders.code.running import run_parts
from ardoise_graders.code.showing import show_case
from ardoise_graders.kinds.code_rubric import CodeRubric, RubricKeys, code_rubric
from ardoise_graders.question import (
    Answer,
    Compiling,
    Criterion,
    KnownMistake,
    Question,
    Unreadable,
)
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.errors import AuthorsError, SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.python_file import Files
from ardoise_graders.sandbox.trace_rows import Trace
from ardoise_graders.values.comparison import Comparison
from ardoise_graders.values.display import as_json
from ardoise_graders.values.plain import plain

T = TypeVar("T")


class DrawingKeys(Frozen):
    figure: str
    compute: str


class CodeKeys(RubricKeys):
    starter: str | None = None
    drawing: DrawingKeys | None = None


class Drawing(Frozen):
    """A figure of what the student's functions give, beside what the references do."""

    figure: str
    """The name of its script among the version's assets."""
    compute: str
    """Python whose last expression is drawn. It runs beside the student's code."""
    expected: JsonValue


class CodeQuestion(Question):
    kind = "code"
    Schema = CodeKeys
    can_run: ClassVar[bool] = True

    parts: tuple[CodePart, ...] = Field(validation_alias=AliasChoices("parts", "functions"))
    runner_name: str = "function"
    files: dict[str, bytes] = Field(default_factory=dict)
    made_starter: str
    given_starter: str | None
    python: str
    packages: tuple[str, ...]
    drawing: Drawing | None = None
    rubric: CodeRubric | None = None

    @classmethod
    def compile(cls, keys: CodeKeys, context: Compiling) -> Self:
        if context.python is None:
            raise context.stop(
                "A code exercise needs a .py file of the same name beside it, which holds its "
                "@reference functions.",
                "type",
            )
        constants = Constants.of(context.parameters)
        python = constants.in_python(context.python)
        compiled = _compiled(context, python, constants)
        specs = tuple(part.spec for part in compiled.parts)
        runner = runner_class(compiled.runner_name)(specs, context.packages, compiled.files)
        files = runner.working_files
        return cls(
            parts=tuple(_with_checked_mistakes(part, context) for part in compiled.parts),
            runner_name=compiled.runner_name,
            files=compiled.files,
            made_starter=constants.in_text(compiled.starter),
            given_starter=keys.starter and constants.in_text(keys.starter),
            python=python,
            packages=context.packages,
            drawing=_drawing(keys.drawing, context, python, files) if keys.drawing else None,
            rubric=code_rubric(keys, context),
        )

    @property
    def starter(self) -> str:
        return self.made_starter if self.given_starter is None else self.given_starter

    @property
    def graded_parts(self) -> set[str]:
        return {part.name for part in self.parts}

    @property
    def comparison_rules(self) -> list[Comparison]:
        return [part.rule for part in self.parts]

    @property
    def public_files(self) -> dict[str, bytes]:
        return {name: self.files[name] for part in self.parts for name in part.files}

    @property
    def input_layout(self) -> str:
        if any(part.by_steps for part in self.parts):
            return "script"
        return runner_class(self.runner_name).layout

    @property
    def sql_schema(self) -> tuple[str, ...]:
        return self.parts[0].sql_schema

    @property
    def takes_notebooks(self) -> bool:
        return runner_class(self.runner_name).takes_notebooks

    @property
    def editor_language(self) -> str:
        return runner_class(self.runner_name).language

    @property
    def can_trace(self) -> bool:
        return bool(self._runner(self.parts).traced_as)

    @property
    def review_criteria(self) -> tuple[Criterion, ...]:
        return self.rubric.criteria if self.rubric else ()

    def is_starter(self, answer: Answer) -> bool:
        return isinstance(answer, str) and answer.split() == self.starter.split()

    def examples(self) -> tuple[Call, ...]:
        runner = self._runner(self.parts)
        shown = [[show_case(runner, part, case) for case in part.examples] for part in self.parts]
        # The parts of one declaration share their examples, which then read best one at a time.
        groups = zip(*shown, strict=True) if self.parts[0].declared_by else shown
        return tuple(call for group in groups for call in group)

    def read(self, answer: Answer) -> str:
        if not isinstance(answer, str) or not answer.strip():
            raise Unreadable("There is no code to run.")
        source = answer.removeprefix("\ufeff")
        if self.takes_notebooks and is_notebook(source):
            return notebook_code(source)
        _require_length(answer, limits.SOURCE_CHARACTERS)
        return source

    def grade(self, reading: str, sandbox: Sandbox) -> Result:
        result = self._grade(sandbox, reading, self.parts)
        return self.rubric.added_to(result) if self.rubric else result

    def compiles(self, source: str, sandbox: Sandbox) -> bool:
        try:
            with self._runner(self.parts).prepare(source, sandbox):
                return True
        except DoesNotCompile:
            return False

    def run(self, source: str, sandbox: Sandbox, expression: str | None = None) -> Run:
        """A free run of the examples, or of the student's own input."""
        from ardoise_graders.code.free_run import run_examples, run_own_input  # Only pages need it.

        if self.sql_schema:  # What a student tries is another statement, on the example.
            source = self._own_input(expression) or source
        source, runner = self.read(source), self._runner(self.parts)
        try:
            if (text := self._own_input(expression)) is not None:
                _require_length(text, MAX_INPUT_CHARACTERS)
                return _retried(lambda: run_own_input(runner, sandbox, source, text))
            python = AuthorsPython(sandbox, self.python, self.packages, runner.working_files)
            drawing = self.drawing.compute if self.drawing else None
            return _retried(lambda: run_examples(runner, python, source, self.parts, drawing))
        except DoesNotCompile as error:
            return Run(raised=error.raised)

    def trace(self, source: str, sandbox: Sandbox, expression: str) -> Trace:
        """A run to step through, on the student's own input or else on the first example."""
        from ardoise_graders.code.tracing import record  # Only pages need it.

        text = self._own_input(expression)
        if text is None:
            text = next((each.source for each in self.examples() if each.source), None)
        try:
            source = self.read(source)
            if text is None:
                raise Unreadable("Type a call to step through.")
            _require_length(text, MAX_INPUT_CHARACTERS)
        except Unreadable as unreadable:
            return Trace(raised=Raised(summary="", explanation=unreadable.message, line=None))
        return _retried(lambda: record(self._runner(self.parts), sandbox, source, text))

    def right_answer(self) -> Answer:
        return self._runner(self.parts).solution(self.python).source

    def known_mistakes(self) -> Iterator[KnownMistake]:
        solution = self._runner(self.parts).solution(self.python)
        for part in self.parts:
            for mistake in part.mistakes:
                if source := solution.with_mistake(part.name, mistake.line):
                    yield KnownMistake(mistake.name, source)

    def keeps_behaviour(self, earlier: Question, name: str, parts: set[str]) -> bool | None:
        now = next((part for part in self.parts if part.name in parts), None)
        if now is None:
            return False
        if cause_of(name) is Cause.DECLARED:
            return name in (behaviour(Cause.DECLARED, now.name, each.name) for each in now.mistakes)
        before = earlier.parts if isinstance(earlier, CodeQuestion) else ()
        return now.model_dump() in (part.model_dump() for part in before) or None

    def contradicts(self, other: Question) -> bool:
        if not isinstance(other, CodeQuestion) or other.starter != self.starter:
            return False
        keys = {(p.name, case.input): case.expected for p in other.parts for case in p.cases}
        return any(
            keys.get((part.name, case.input), case.expected).result != case.expected.result
            for part in self.parts
            for case in part.cases
        )

    def audit(self, sandbox: Sandbox, *, with_mutants: bool = True) -> Iterator[Finding]:
        runner = self._runner(self.parts)
        return audit(
            runner,
            self.python,
            self.starter,
            self.parts,
            partial(self._grade, sandbox),
            with_mutants,
        )

    def _own_input(self, typed: str | None) -> str | None:
        """In a program's input, spaces and blank lines count, and so does having none."""
        if typed is not None and self.input_layout == "input":
            return typed.replace("\r\n", "\n")
        return (typed or "").strip() or None

    def _grade(self, sandbox: Sandbox, source: str, parts: Sequence[CodePart]) -> Result:
        runner = self._runner(parts)

        def attempt() -> Result:
            with runner.prepare(source, sandbox) as prepared:
                reports = run_parts(prepared, parts)
            with AuthorsPython(sandbox, self.python, self.packages, runner.working_files) as python:
                return Result.graded(judge(runner, python, source, parts, prepared, reports))

        try:
            return _retried(attempt)
        except DoesNotCompile as error:
            raised = error.raised
            return Result(status=Status.INVALID, message=raised.explanation, line=raised.line)

    def _runner(self, parts: Sequence[CodePart]) -> Runner:
        specs = tuple(part.spec for part in parts)
        return runner_class(self.runner_name)(specs, self.packages, self.files)


def _retried(attempt: Callable[[], T]) -> T:
    """A child lost with its template gets one more try, on the template that replaces it."""
    try:
        return attempt()
    except SandboxUnavailable:
        return attempt()


def _require_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise Unreadable("The code is longer than {limit} characters.", limit=limit)


def _compiled(context: Compiling, source: str, constants: Constants) -> Compiled:
    def read(path: str, is_public: bool) -> bytes:
        content = context.file(path, is_public)
        return content if is_public else constants.in_file(path, content)

    old = context.previous
    # A regrade offers the question that a student had, which may come from other Python.
    if (
        isinstance(old, CodeQuestion)
        and (old.python, old.packages) == (source, context.packages)
        and all(read(path, path in old.public_files) == old.files[path] for path in old.files)
    ):
        return Compiled(old.runner_name, old.files, old.parts, old.made_starter)
    with AuthorsPython(context.sandbox, source, context.packages) as python:
        return compile_python(python, context.item_id, read)


def _with_checked_mistakes(part: CodePart, context: Compiling) -> CodePart:
    def checked(mistake: Mistake) -> Mistake:
        if not any(mistake.failures):
            text = f"No case catches the mistake {mistake.name}. Add one to `cases`."
            context.report_python(text, mistake.line)
        elif not any(mistake.failures[: len(part.showable)]):
            text = (
                f"Only secret cases catch the mistake {mistake.name}, so students get no "
                "counterexample. Add one to `cases`."
            )
            context.report_python(text, mistake.line, is_warning=True)
        return mistake.but(say=context.inline(mistake.say.text))

    return part.but(mistakes=tuple(map(checked, part.mistakes)))


def _drawing(keys: DrawingKeys, context: Compiling, source: str, files: Files) -> Drawing:
    if not keys.figure.endswith(".js"):
        raise context.stop(
            "A drawing is a script. Give a file that ends in .js.", "drawing", "figure"
        )
    try:
        # Without the author's helpers and data, which a student's file does not have either.
        with AuthorsPython(context.sandbox, source, context.packages, files) as python:
            value = python.ask(("evaluate", True), [(keys.compute,)], "`compute`", False)[0]
    except AuthorsError as error:
        raise context.stop(error.text, "drawing", "compute") from None
    figure = context.asset(keys.figure, "drawing", "figure")
    return Drawing(figure=figure, compute=keys.compute, expected=as_json(plain(value)))
