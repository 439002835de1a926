"""The runner of Python functions. An input is a tuple of arguments."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, Self

from ardoise_graders.base.messages import storable
from ardoise_graders.base.results import Argument, Call, Raised
from ardoise_graders.code.explanations import explain
from ardoise_graders.code.runners.base import (
    MAX_INPUT_CHARACTERS,
    DoesNotCompile,
    Input,
    Runner,
    Spec,
)
from ardoise_graders.code.runners.python_mutants import PythonSolution
from ardoise_graders.code.runners.python_syntax import explain_syntax
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.authors_python import AuthorsPython, decode_authors
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import (
    Pixels,
    PythonFile,
    RunReport,
    SyntaxFault,
    Usage,
    python_child,
)
from ardoise_graders.values.codec import decode_trusted, encode
from ardoise_graders.values.display import show
from ardoise_graders.values.plain import NUMBERS, leaves, plain
from ardoise_graders.values.python_text import python_text


class FunctionRunner(Runner):
    channel = "value"

    def prepare(self, source: str, sandbox: Sandbox) -> "LoadedModule":
        return LoadedModule(self, source, sandbox)

    def explain(self, report: RunReport, name: str, seconds: float) -> Raised:
        return explain(report, name, seconds)

    def show(self, spec: Spec, encoded: bytes) -> Call:
        arguments = decode_trusted(encoded)
        names = [*spec.parameters, *map(str, range(len(spec.parameters) + 1, 1000))]
        shown = tuple(
            Argument(name=name, value=show(plain(value)))
            for name, value in zip(names, arguments, strict=False)
        )
        has_table = any(each.value.has_table for each in shown)
        heading = f"{spec.name}({', '.join(each.name for each in shown)})" if has_table else ""
        return Call(source=_call_text(spec.name, arguments), arguments=shown, heading=heading)

    def size(self, spec: Spec, encoded: bytes) -> tuple[int, int]:
        """How much there is to read, then how large its numbers are."""
        arguments = decode_authors(encoded, f"A case of {spec.name}")
        if type(arguments) is not tuple:
            raise AuthorsError(
                f"`inputs` of {spec.name} must return a tuple of arguments. "
                "For one argument, add a comma: return (values,)."
            )
        atoms = list(leaves(plain(arguments)))
        length = sum(len(atom) if type(atom) in (str, bytes) else 1 for atom in atoms)
        finite = (abs(n) for n in atoms if type(n) in NUMBERS and abs(n) < math.inf)
        return length, sum(map(math.ceil, finite))

    def run_authors(
        self, python: AuthorsPython, spec: Spec, inputs: Sequence[bytes], mistake: int | None = None
    ) -> list[RunReport]:
        target = ("function", spec.name) if mistake is None else ("mistake", spec.name, mistake)
        return python.reports(target, inputs, spec.cpu_seconds, watch=spec.keeps_arguments)

    def starter(self, python: AuthorsPython) -> str:
        return str(
            python.ask(("starter", *(spec.name for spec in self.specs)), [()], "The file")[0]
        )

    def solution(self, python: str) -> PythonSolution:
        return PythonSolution(python)


class LoadedModule:
    """A student's file in a child. If a call kills the child, the file is loaded in a new one."""

    def __init__(self, runner: Runner, source: str, sandbox: Sandbox) -> None:
        self._runner = runner
        self._source = source
        self._sandbox = sandbox
        self._seconds = max(spec.cpu_seconds for spec in runner.specs)
        self._used = dict.fromkeys((spec.name for spec in runner.specs), 0.0)
        self._stack = ExitStack()
        self._file: PythonFile | None = None

    def __enter__(self) -> Self:
        try:
            self.usages, self.loading = self._start()
        except BaseException:
            self._stack.close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def run(self, spec: Spec, inputs: Sequence[Input]) -> list[RunReport]:
        if not inputs:
            return []
        if self._file is None:
            _, loading = self._start()
            if self._file is None:
                return [loading]
        before = self._file.child.spent
        allowed = spec.cpu_seconds - self._used[spec.name]
        reports = self._file.call(
            ("function", spec.name),
            [each.encoded for each in inputs],
            [each.max_result_size for each in inputs],
            allowed,
            watch_arguments=spec.keeps_arguments,
        )
        if not reports[-1].is_fatal:
            spent = self._file.child.spent - before
            self._used[spec.name] += spent
            # The child's own timer can be turned off, and does not count sleep.
            if spent > allowed:
                reports[-1] = RunReport(Ending.TIMEOUT)
        return self._kept(reports)

    def run_text(self, text: str) -> RunReport:
        """The value of a snippet's last expression, among the student's own definitions."""
        if self._file is None:
            _, loading = self._start()
            if self._file is None:
                return loading
        call = [encode((text,))]
        sizes = [limits.FREE_RESULT_BYTES]
        return self._kept(self._file.call(("evaluate",), call, sizes, self._seconds))[0]

    def figures(self) -> list[Pixels]:
        drawn = self._file.figures() if self._file else None
        if drawn is None:
            self._file = None
        return drawn or []

    def _kept(self, reports: list[RunReport]) -> list[RunReport]:
        if reports[-1].is_fatal:
            self._file = None
        return reports

    def _start(self) -> tuple[dict[str, Usage], RunReport]:
        self._stack.close()
        child = python_child(self._sandbox, self._runner.packages, self._runner.working_files)
        file = PythonFile(self._stack.enter_context(child), self._source)
        usages = file.compile({spec.name: spec.forbid for spec in self._runner.specs})
        if isinstance(usages, SyntaxFault):
            raise DoesNotCompile(explain_syntax(usages))
        loading = file.load(self._seconds)
        self._file = file if loading.ending is Ending.RETURNED else None
        return usages, loading


def _call_text(name: str, arguments: tuple[Any, ...]) -> str | None:
    texts = [python_text(argument, MAX_INPUT_CHARACTERS) for argument in arguments]
    source = f"{name}({', '.join(texts)})"
    return storable(source) if len(source) <= MAX_INPUT_CHARACTERS else None
