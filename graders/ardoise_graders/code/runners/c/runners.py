"""A C program reads its case on standard input. C functions are called by their case."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import ClassVar

from ardoise_graders.base.messages import Message, say
from ardoise_graders.base.results import Argument, Call, Raised
from ardoise_graders.code.runners.base import DoesNotCompile, Input, Spec
from ardoise_graders.code.runners.c.building import require_safe_flags
from ardoise_graders.code.runners.c.compiler_errors import BAD_CALLS
from ardoise_graders.code.runners.c.crashes import explain_crash
from ardoise_graders.code.runners.c.prepared import CompiledC
from ardoise_graders.code.runners.c.solution import CSolution
from ardoise_graders.code.runners.standard_input import StandardInputRunner
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.native.toolchain import NoCompiler
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport
from ardoise_graders.values import text_display
from ardoise_graders.values.codec import decode_trusted


class CProgramRunner(StandardInputRunner):
    language = "c"
    knows_last_case = True
    by_statements: ClassVar[bool] = False

    @contextmanager
    def prepare(self, source: str, sandbox: Sandbox) -> Iterator[CompiledC]:
        (spec,) = self.specs
        require_safe_flags(spec.flags)
        files = self.working_files or {}
        yield CompiledC(sandbox, source, spec, files, by_statements=self.by_statements)

    def own_cause(self, report: RunReport, name: str) -> Message | None:
        return explain_crash(report.error_type) if report.ending is Ending.CRASHED else None

    def explain_ending(self, ending: Ending, name: str, seconds: float) -> Message:
        match ending:
            case Ending.CRASHED | Ending.EXITED:
                return explain_crash("")
            case Ending.TOO_LARGE:
                return say("The program prints far too much. Look for a loop that never ends.")
            case Ending.MEMORY:
                return say(
                    "The program needs more than {megabytes} MB of memory. Look for a very large "
                    "array, or for `malloc` in a loop that never ends.",
                    megabytes=limits.MEMORY_BYTES // limits.MIB,
                )
            case Ending.MISSING:
                return say(BAD_CALLS)
        return super().explain_ending(ending, name, seconds)

    def run_authors(
        self, python: AuthorsPython, spec: Spec, inputs: Sequence[bytes], mistake: int | None = None
    ) -> list[RunReport]:
        solution = self.solution(python.source)
        source, subject, line = solution.source, spec.source_file, None
        if mistake is not None:
            declared = python.declarations()[0]["mistakes"][mistake]
            subject, line = f"The mistake {declared['name']}", declared["line"]
            source = solution.with_mistake(spec.name, line)
        python.close()
        sized = [Input(each, limits.PROGRAM_OUTPUT_BYTES) for each in inputs]
        try:
            with self.prepare(source, python.sandbox) as prepared:
                reports = prepared.run(spec, sized)
        except NoCompiler as error:
            raise AuthorsError(str(error)) from None
        except DoesNotCompile as error:
            raise _fault(f"{subject} does not compile.", error.raised, line) from None
        for encoded, report in zip(inputs, reports, strict=False):
            if report.is_last or (mistake is None and report.ending is not Ending.RETURNED):
                raised = self.explain(report, spec.name, spec.cpu_seconds)
                case = decode_trusted(encoded)[0]
                raise _fault(f"{subject} fails on {case!r:.300}.", raised, line)
        if mistake is None and not any(decode_trusted(each.value).strip() for each in reports):
            raise AuthorsError(
                "Nothing is printed on any case, so any code would earn the points. C is graded "
                "on what is printed."
            )
        return reports

    def starter(self, python: AuthorsPython, scripts: Sequence[bytes] = ()) -> str:
        if len(self.specs) > 1:
            raise AuthorsError("A C file is the whole of its item. Move the rest to another.")
        if "comprehension" in self.specs[0].require:
            raise AuthorsError("C has no comprehensions. Remove that word from `require`.")
        solution = self.solution(python.source)
        return solution.functions_starter() if self.by_statements else solution.program_starter()

    def solution(self, python: str) -> CSolution:
        file = self.specs[0].source_file
        return CSolution(python, self.text_of(file), file)


class CFunctionRunner(CProgramRunner):
    layout = "statements"
    by_statements = True

    def show(self, spec: Spec, encoded: bytes) -> Call:
        (text,) = decode_trusted(encoded)
        statements = Argument(name="statements", value=text_display.show(text))
        return super().show(spec, encoded).but(arguments=(statements,))


def _fault(what: str, raised: Raised, line: int | None) -> AuthorsError:
    return AuthorsError(f"{what} {raised.explanation.to('en').text}", line)
