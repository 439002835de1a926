"""Python functions, compared with the author's on stored cases."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import ClassVar, Self, TypeVar

from pydantic import JsonValue
from werkzeug.datastructures import MultiDict

from ardoise_graders.code.audit import audit
from ardoise_graders.code.calls import MAX_CALL_CHARACTERS, show_case
from ardoise_graders.code.compiling import compile_functions
from ardoise_graders.code.free_run import run_examples, run_expression
from ardoise_graders.code.function import Function, Mistake
from ardoise_graders.code.judging import judge
from ardoise_graders.code.mutants import Solution
from ardoise_graders.code.observation import Observer
from ardoise_graders.code.syntax import explain_syntax
from ardoise_graders.code.trial import DoesNotCompile, Submitted, run_trial
from ardoise_graders.frozen import Frozen
from ardoise_graders.kinds.base import (
    Answer,
    Compiling,
    KnownMistake,
    Question,
    Uncompilable,
    Unreadable,
)
from ardoise_graders.kinds.disguise import Disguise
from ardoise_graders.messages import say
from ardoise_graders.problems import Finding
from ardoise_graders.results import Call, Result, Run, Status
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.errors import AuthorsError, SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.values.display import as_json
from ardoise_graders.values.plain import plain

T = TypeVar("T")


class DrawingKeys(Frozen):
    figure: str
    compute: str


class CodeKeys(Frozen):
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
    kind: ClassVar[str] = "code"
    Schema: ClassVar[type[Frozen]] = CodeKeys
    can_run: ClassVar[bool] = True

    functions: tuple[Function, ...]
    made_starter: str
    given_starter: str | None
    python: str
    packages: tuple[str, ...]
    drawing: Drawing | None = None

    @classmethod
    def compile(cls, keys: CodeKeys, context: Compiling) -> Self:
        if context.python is None:
            context.report(
                "A code exercise needs a .py file of the same name beside it, which holds its "
                "@reference functions.",
                "type",
            )
            raise Uncompilable
        try:
            functions, starter = _functions_and_starter(context, context.python)
        except AuthorsError as error:
            context.report_python(error.text, error.line)
            raise Uncompilable from None
        return cls(
            functions=tuple(_with_checked_mistakes(function, context) for function in functions),
            made_starter=starter,
            given_starter=keys.starter,
            python=context.python,
            packages=context.packages,
            drawing=_drawing(keys.drawing, context, context.python) if keys.drawing else None,
        )

    @property
    def starter(self) -> str:
        return self.made_starter if self.given_starter is None else self.given_starter

    @property
    def graded_parts(self) -> set[str]:
        return {function.name for function in self.functions}

    def is_starter(self, answer: Answer) -> bool:
        return isinstance(answer, str) and answer.split() == self.starter.split()

    def examples(self) -> tuple[Call, ...]:
        return tuple(show_case(f, case) for f in self.functions for case in f.examples)

    def from_form(self, form: MultiDict[str, str], field: str, disguise: Disguise) -> Answer:
        return form.get(field, "")

    def read(self, answer: Answer) -> str:
        if not isinstance(answer, str) or not answer.strip():
            raise Unreadable(say("There is no code to run."))
        _require_length(answer, limits.SOURCE_CHARACTERS)
        return answer.removeprefix("\ufeff")

    def grade(self, reading: str, sandbox: Sandbox) -> Result:
        return self._grade(sandbox, reading, self.functions)

    def run(self, source: str, sandbox: Sandbox, expression: str | None = None) -> Run:
        """A free run of the examples, or of the student's own call."""
        submitted = partial(Submitted, self.read(source), self.functions, sandbox, self.packages)
        try:
            if expression and (call := expression.strip()):
                _require_length(call, MAX_CALL_CHARACTERS)
                return _retried(lambda: run_expression(submitted(), self.functions, call))
            observer = partial(self._observer, sandbox)
            drawing = self.drawing.compute if self.drawing else None
            return _retried(lambda: run_examples(submitted(), self.functions, observer, drawing))
        except DoesNotCompile as error:
            return Run(raised=explain_syntax(error.fault))

    def right_answer(self) -> Answer:
        return Solution(self.python).source

    def known_mistakes(self) -> Iterator[KnownMistake]:
        solution = Solution(self.python)
        for function in self.functions:
            for mistake in function.mistakes:
                if source := solution.with_mistake(function.name, mistake.line):
                    yield KnownMistake(mistake.name, source)

    def audit(self, sandbox: Sandbox) -> Iterator[Finding]:
        return audit(self.python, self.starter, self.functions, partial(self._grade, sandbox))

    def _grade(self, sandbox: Sandbox, source: str, functions: Sequence[Function]) -> Result:
        def attempt() -> Result:
            with Submitted(source, functions, sandbox, self.packages) as submitted:
                trial = run_trial(submitted, functions)
            with self._observer(sandbox) as observer:
                return Result.graded(judge(functions, trial, observer))

        try:
            return _retried(attempt)
        except DoesNotCompile as error:
            raised = explain_syntax(error.fault)
            return Result(status=Status.INVALID, message=raised.explanation, line=raised.line)

    def _observer(self, sandbox: Sandbox) -> Observer:
        return Observer(partial(AuthorsPython, sandbox, self.python, self.packages))


def _retried(attempt: Callable[[], T]) -> T:
    """A child lost with its template gets one more try, on the template that replaces it."""
    try:
        return attempt()
    except SandboxUnavailable:
        return attempt()


def _require_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise Unreadable(say("The code is longer than {limit} characters.", limit=limit))


def _functions_and_starter(context: Compiling, source: str) -> tuple[tuple[Function, ...], str]:
    if isinstance(context.previous, CodeQuestion):
        return context.previous.functions, context.previous.made_starter
    with AuthorsPython(context.sandbox, source, context.packages) as python:
        return compile_functions(python, context.item_id)


def _with_checked_mistakes(function: Function, context: Compiling) -> Function:
    def checked(mistake: Mistake) -> Mistake:
        if not any(mistake.missteps):
            text = f"No case catches the mistake {mistake.name}. Add one to `cases`."
            context.report_python(text, mistake.line)
        elif not any(mistake.missteps[: len(function.showable)]):
            text = (
                f"Only secret cases catch the mistake {mistake.name}, so students get no "
                "counterexample. Add one to `cases`."
            )
            context.report_python(text, mistake.line, is_warning=True)
        return mistake.model_copy(update={"say": context.inline(mistake.say.text)})

    return function.but(mistakes=tuple(map(checked, function.mistakes)))


def _drawing(keys: DrawingKeys, context: Compiling, source: str) -> Drawing:
    if not keys.figure.endswith(".js"):
        context.report("A drawing is a script. Give a file that ends in .js.", "drawing", "figure")
        raise Uncompilable
    try:
        # Without the author's helpers and data, which a student's file does not have either.
        with AuthorsPython(context.sandbox, source, context.packages) as python:
            value = python.ask(("evaluate", True), [(keys.compute,)], "`compute`", False)[0]
    except AuthorsError as error:
        context.report(error.text, "drawing", "compute")
        raise Uncompilable from None
    figure = context.asset(keys.figure, "drawing", "figure")
    return Drawing(figure=figure, compute=keys.compute, expected=as_json(plain(value)))
