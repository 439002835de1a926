"""A C source that compiles, run once for each input."""

from collections.abc import Mapping, Sequence

from ardoise_graders.base.messages import storable
from ardoise_graders.code.runners.base import DoesNotCompile, Input, Prepared, Spec
from ardoise_graders.code.runners.c import crashes
from ardoise_graders.code.runners.c.building import build, static_bytes
from ardoise_graders.code.runners.c.compiler_errors import explain_build
from ardoise_graders.code.runners.c.rules import broken_rule
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.native.launch import Finished
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import RunReport, Usage
from ardoise_graders.values.codec import decode_trusted, encode

_STARTING_SECONDS = 0.003
"""Added for each case, so that a program does not pay for being started."""
_NEARLY_ALL_MEMORY = 0.9 * limits.MEMORY_BYTES


class CompiledC(Prepared):
    """With `by_statements`, each batch of inputs is built into a program of its own.

    So secret cases are in no build whose messages are shown, and in no program whose output is.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        source: str,
        spec: Spec,
        files: Mapping[str, bytes],
        *,
        by_statements: bool,
    ) -> None:
        self._sandbox = sandbox
        self._source = source.replace("\r\n", "\n").replace("\r", "\n")
        self._spec = spec
        self._files = files
        self._by_statements = by_statements
        self._seconds_left = spec.cpu_seconds
        self._program = self._built([] if by_statements else None)
        self.usages = {spec.name: Usage((), broken_rule(self._source, spec.source_rules))}

    def run(self, spec: Spec, inputs: Sequence[Input]) -> list[RunReport]:
        if not inputs:
            return []
        texts: list[str] = [decode_trusted(each.encoded)[0] for each in inputs]
        is_secret = any(each.is_secret for each in inputs)
        program, typed = self._program, texts
        if self._by_statements:
            typed = [str(index) for index in range(len(texts))]
            if not is_secret:
                program = self._built(texts)
            elif not (program := self._built_in_silence(texts)):
                return [RunReport(Ending.MISSING)]
        reports = self._runs(program, typed, [each.max_result_size for each in inputs])
        if reports[-1].ending is Ending.CRASHED and not is_secret:
            reports[-1] = self._investigated(reports[-1], texts[len(reports) - 1])
        return reports

    def run_text(self, text: str) -> RunReport:
        return self.run(self._spec, [Input(encode((text,)), limits.FREE_RESULT_BYTES)])[0]

    def _built(self, statements: Sequence[str] | None) -> bytes:
        built = build(self._sandbox, self._source, self._spec.flags, self._files, statements)
        if built.program is None:
            raise DoesNotCompile(explain_build(built, self._source))
        return built.program

    def _built_in_silence(self, statements: Sequence[str]) -> bytes:
        flags = [*self._spec.flags, "-w"]
        return build(self._sandbox, self._source, flags, self._files, statements).program or b""

    def _runs(self, program: bytes, typed: Sequence[str], sizes: Sequence[int]) -> list[RunReport]:
        if static_bytes(program) > _NEARLY_ALL_MEMORY:
            return [RunReport(Ending.MEMORY)]
        reports = []
        most = self._spec.cpu_seconds + _STARTING_SECONDS * len(typed)
        with self._sandbox.native().program(program, self._files, most) as launch:
            for text, size in zip(typed, sizes, strict=True):
                self._seconds_left = min(most, self._seconds_left + _STARTING_SECONDS)
                done = launch.run(_bytes(text), self._seconds_left, size)
                self._seconds_left -= done.seconds
                reports.append(self._report(done))
                if reports[-1].is_last:
                    break
        return reports

    def _report(self, done: Finished) -> RunReport:
        ending, crash = done.ending, crashes.Crash("")
        if ending is Ending.CRASHED and done.peak_bytes > _NEARLY_ALL_MEMORY:
            ending = Ending.MEMORY
        elif ending is Ending.CRASHED:
            crash = crashes.by_signal(-done.status, done.errors)
        output = done.output if ending is Ending.RETURNED else done.output[: limits.PRINTED_BYTES]
        return RunReport(
            ending,
            encode(output.decode(errors="backslashreplace")),
            printed=storable(done.errors[: limits.PRINTED_BYTES].decode(errors="replace")),
            error_type=crash.cause,
            line=self._own(crash.line),
        )

    def _investigated(self, report: RunReport, text: str) -> RunReport:
        if report.error_type == "assertion":
            return report
        statements, typed = ([text], "0") if self._by_statements else (None, text)
        crash = crashes.investigate(
            self._sandbox, self._source, self._spec.flags, self._files, statements, _bytes(typed)
        )
        return (
            report._replace(error_type=crash.cause, line=self._own(crash.line)) if crash else report
        )

    def _own(self, line: int | None) -> int | None:
        """The program may have printed any number."""
        return line if line and line <= self._source.count("\n") + 1 else None


def _bytes(typed: str) -> bytes:
    return typed.encode(errors="replace")
