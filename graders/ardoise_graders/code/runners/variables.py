"""The runner of notebook-style code. An input gives some variables, and each part is another."""

import ast
from collections.abc import Sequence

from ardoise_graders.base.messages import Message, say
from ardoise_graders.base.results import Call
from ardoise_graders.code.runners.base import MAX_INPUT_CHARACTERS, Input, Runner, Spec, if_typable
from ardoise_graders.code.runners.function import FunctionRunner, WholeFile
from ardoise_graders.code.runners.program_solution import ProgramSolution
from ardoise_graders.sandbox.authors_python import AuthorsPython, decode_authors
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import PythonFile, RunReport, Target
from ardoise_graders.values.codec import decode_trusted
from ardoise_graders.values.python_text import python_text


class VariablesRunner(Runner):
    channel = "variable"
    takes_notebooks = True

    @property
    def traced_as(self) -> Target:
        return ("variables", *self.specs[0].parameters)

    def prepare(self, source: str, sandbox: Sandbox) -> "CompiledCells":
        return CompiledCells(self, source, sandbox)

    def own_cause(self, report: RunReport, name: str) -> Message | None:
        if report.ending is Ending.MISSING:
            return say("The code gives no value to the variable `{name}`.", name=name)
        if report.ending is Ending.EXITED or report.error_type == "SystemExit":
            return say("The code stops before its end. Remove `exit()`.")
        if report.error_type == "EOFError":
            return say("Nobody can answer `input()` here. The data are already in variables.")
        return None

    def show(self, spec: Spec, encoded: bytes) -> Call:
        values = zip(spec.parameters, decode_trusted(encoded), strict=True)
        given = [f"{name} = {python_text(value, MAX_INPUT_CHARACTERS)}" for name, value in values]
        repeats = if_typable("; ".join([*given, spec.name]))
        return self._as_function.show(spec, encoded).but(source=repeats, heading=spec.name)

    def size(self, spec: Spec, encoded: bytes) -> tuple[int, int]:
        values = decode_authors(encoded, f"A case of {spec.declared_by}")
        if type(values) is not tuple or len(values) != len(spec.parameters):
            raise AuthorsError(
                f"Each case of {spec.declared_by} is a tuple, with one value for each parameter."
            )
        return self._as_function.size(spec, encoded)

    def run_authors(
        self, python: AuthorsPython, spec: Spec, inputs: Sequence[bytes], mistake: int | None = None
    ) -> list[RunReport]:
        target = ("authors_variable", spec.name, *(() if mistake is None else (mistake,)))
        return python.reports(spec.target(target), inputs, spec.cpu_seconds)

    def starter(self, python: AuthorsPython, scripts: Sequence[bytes] = ()) -> str:
        if len({spec.declared_by for spec in self.specs}) > 1:
            raise AuthorsError("@variables is the whole of its item. Move the rest to another.")
        blanks = "".join(f"{spec.name} = ...\n" for spec in self.specs)
        return self.solution(python.source).starter + blanks

    def solution(self, python: str) -> "VariablesSolution":
        return VariablesSolution(python, self.specs)

    @property
    def _as_function(self) -> FunctionRunner:
        return FunctionRunner(self.specs, self.packages, self.files)


class CompiledCells(WholeFile):
    def _call(
        self, file: PythonFile, spec: Spec, inputs: Sequence[Input], seconds: float
    ) -> list[RunReport]:
        target = spec.target(("variable", spec.name, *spec.parameters))
        sizes = [each.max_result_size for each in inputs]
        reports = file.call(target, [each.encoded for each in inputs], sizes, seconds)
        if reports[-1].is_fatal:
            return reports
        for index, report in enumerate(reports):
            if report.error_type == "NoSuchVariable":
                text = report.error_text
                is_line = text.isascii() and text.isdigit() and int(text) <= report.file_lines
                line = int(text) if is_line else None
                return [*reports[:index], report._replace(ending=Ending.MISSING, line=line)]
        return reports

    @property
    def _evaluation(self) -> Target:
        specs = self._runner.specs
        return ("variables", " ".join(spec.name for spec in specs), *specs[0].parameters)


class VariablesSolution(ProgramSolution):
    def __init__(self, python: str, specs: Sequence[Spec]) -> None:
        self._specs = specs
        super().__init__(python, specs[0].declared_by)
        self.reseeded = f"import random, numpy\nrandom.seed(1)\nnumpy.random.seed(1)\n{self.source}"

    def _call_of(self, function: ast.FunctionDef) -> str:
        call = f"_values = {function.name}({', '.join(self._specs[0].parameters)})\n"
        return call + "".join(f"{s.name} = _values.get({s.name!r})\n" for s in self._specs)
