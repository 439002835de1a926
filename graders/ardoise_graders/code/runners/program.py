"""The runner of Python programs: the whole file runs once for each input."""

import re
from collections.abc import Sequence
from importlib.util import decode_source

from ardoise_graders.base.messages import N_, Message, say
from ardoise_graders.code.explanations import first_that_fits
from ardoise_graders.code.runners.base import DoesNotCompile, Input, Spec
from ardoise_graders.code.runners.function import WholeFile
from ardoise_graders.code.runners.program_solution import ProgramSolution
from ardoise_graders.code.runners.standard_input import StandardInputRunner
from ardoise_graders.code.text_messages import TOO_MUCH_INPUT
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.authors_python import AuthorsPython, value_of
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import Files, PythonFile, RunReport, Target
from ardoise_graders.values.codec import decode_trusted, encode
from ardoise_graders.values.terminal import printed

_NO_FILES = (
    "(?:bisect|collections|copy|dataclasses|datetime|decimal|enum|fractions|functools|heapq"
    "|itertools|math|operator|random|re|statistics|string|sys|time|typing)"
)
_HARMLESS_IMPORT = re.compile(
    rf"^(?:from {_NO_FILES} import\b|import {_NO_FILES}(?:, ?{_NO_FILES})*[ \r]*$)", re.MULTILINE
)
_MAY_USE_FILES = re.compile(r"\bopen\b(?!\([01][,)])|\bimport\b|__import__")
"""An empty folder takes time to make and to watch, which most programs can be spared."""
_TEXT_AS_NUMBER = (
    r"'str' and '(int|float|str)'|'(int|float)' and 'str'|can't multiply sequence by non-int"
    r"|'str' object cannot be interpreted|real number, not str|not all arguments converted"
)
_EXCEPTIONS = {
    "^EOFError:": TOO_MUCH_INPUT,
    "^TypeError: can only concatenate str": N_(
        "`+` cannot join a text and a number. To compute, convert the text with `int()` or "
        "`float()`. To print, convert the number with `str()`."
    ),
    f"^TypeError:.*({_TEXT_AS_NUMBER})": N_(
        "A text is used as a number. `input()` always gives a text: convert it with `int()` or "
        "`float()`."
    ),
    "^ValueError: (invalid literal for int|could not convert str)": N_(
        "This text cannot be converted to a number. `int()` takes one whole number, and `float()` "
        "one number with or without decimals."
    ),
}


class ProgramRunner(StandardInputRunner):
    takes_notebooks = True

    @property
    def traced_as(self) -> Target:
        return ("program",)

    def files_for(self, source: str) -> Files:
        files = self.working_files
        if files is None and _MAY_USE_FILES.search(_HARMLESS_IMPORT.sub("", source)):
            return {}
        return files

    def prepare(self, source: str, sandbox: Sandbox) -> "CompiledProgram":
        return CompiledProgram(self, source, sandbox)

    def own_cause(self, report: RunReport, name: str) -> Message | None:
        if report.ending is Ending.TOO_LARGE:
            return say("The program prints far too much. Look for a loop that never ends.")
        return first_that_fits(_EXCEPTIONS, f"{report.error_type}: {report.error_text}")

    def run_authors(
        self, python: AuthorsPython, spec: Spec, inputs: Sequence[bytes], mistake: int | None = None
    ) -> list[RunReport]:
        """As a student's program, so that the reference too starts afresh on each input."""
        line = None
        if mistake is not None:
            line = python.declarations()[0]["mistakes"][mistake]["line"]
        python.close()
        source = self.solution(python.source).runnable(line)
        sized = [Input(each, limits.PROGRAM_OUTPUT_BYTES) for each in inputs]
        try:
            with self.prepare(source, python.sandbox) as prepared:
                reports = prepared.run(spec, sized)
        except DoesNotCompile as error:
            raise _located(spec, error.raised.summary, error.raised.line) from None
        if mistake is None:
            _require_output(spec, inputs, reports)
        return reports

    def starter(self, python: AuthorsPython, scripts: Sequence[bytes] = ()) -> str:
        if len(self.specs) > 1:
            raise AuthorsError("A program is the whole of its item. Move the rest to another.")
        return self.solution(python.source).starter

    def solution(self, python: str) -> ProgramSolution:
        (spec,) = self.specs
        if not spec.source_file:
            return ProgramSolution(python, spec.name)
        try:
            text = decode_source(self.files[spec.source_file])
            return ProgramSolution(python, spec.name, text, spec.source_file)
        except SyntaxError as error:
            raise _located(spec, f"SyntaxError: {error.msg}", error.lineno) from None
        except UnicodeDecodeError:
            raise _located(spec, "Save this file as UTF-8.", None) from None


class CompiledProgram(WholeFile):
    def run_text(self, text: str) -> RunReport:
        (spec,) = self._runner.specs
        return self.run(spec, [Input(encode((text,)), limits.FREE_RESULT_BYTES)])[0]

    def _call(
        self, file: PythonFile, spec: Spec, inputs: Sequence[Input], seconds: float
    ) -> list[RunReport]:
        calls = [encode((*decode_trusted(each.encoded), each.max_result_size)) for each in inputs]
        sizes = [each.max_result_size for each in inputs]
        return list(map(_with_output_limit, file.call(("program",), calls, sizes, seconds)))


def _with_output_limit(report: RunReport) -> RunReport:
    if report.error_type != "TooMuchOutput":
        return report
    return report._replace(ending=Ending.TOO_LARGE, error_type="", error_text="")


def _require_output(spec: Spec, inputs: Sequence[bytes], reports: Sequence[RunReport]) -> None:
    outputs = []
    for encoded, report in zip(inputs, reports, strict=False):
        subject = f"On the input {decode_trusted(encoded)[0]!r:.300}, the program"
        if report.ending is Ending.TOO_LARGE:
            raise _located(spec, f"{subject} prints more than 1 MB.", report.line)
        try:
            outputs.append(printed(value_of(report, subject)))
        except AuthorsError as error:
            raise _located(spec, error.text, error.line) from None
    if not any(map(str.strip, outputs)):
        raise AuthorsError(
            "The program prints nothing on any case, so any code would earn its points. "
            "It is graded on what it prints, not on what it returns."
        )


def _located(spec: Spec, text: str, line: int | None) -> AuthorsError:
    if not spec.source_file:
        return AuthorsError(text, line)
    return AuthorsError(f"{spec.source_file}:{line or 1}: {text}")
