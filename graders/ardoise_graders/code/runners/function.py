"""The runner of Python functions and classes. An input is a tuple of arguments, or a script."""

import math
import textwrap
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from itertools import compress
from typing import Any, Self

from ardoise_graders.base.messages import Message, say
from ardoise_graders.base.results import Argument, Call
from ardoise_graders.code.runners.base import (
    MAX_INPUT_CHARACTERS,
    DoesNotCompile,
    Input,
    Runner,
    Spec,
    if_typable,
)
from ardoise_graders.code.runners.python_mutants import PythonSolution
from ardoise_graders.code.runners.python_syntax import explain_syntax
from ardoise_graders.code.steps import read_steps
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.authors_python import AuthorsPython, decode_authors
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import WHOLE_FILE, Ending
from ardoise_graders.sandbox.python_file import (
    NO_ARGUMENTS,
    Pixels,
    PythonFile,
    RunReport,
    SyntaxFault,
    Target,
    Usage,
    python_child,
)
from ardoise_graders.values.codec import Malformed, Opaque, decode, decode_trusted, encode
from ardoise_graders.values.display import show
from ardoise_graders.values.plain import NUMBERS, leaves, plain
from ardoise_graders.values.python_text import python_text

_ONE_ARGUMENT = b"\x91"
"""Put before an encoded value, it makes a list of that one value."""


class FunctionRunner(Runner):
    channel = "value"
    takes_notebooks = True

    @property
    def traced_as(self) -> Target:
        return ("call", any(spec.by_steps for spec in self.specs))

    def prepare(self, source: str, sandbox: Sandbox) -> "LoadedModule":
        return LoadedModule(self, source, sandbox)

    def explain_ending(self, ending: Ending, name: str, seconds: float) -> Message:
        if ending is Ending.EXITED:
            return say("The code ends the program instead of returning a result.")
        if ending is Ending.MISSING and any(s.is_class for s in self.specs if s.name == name):
            owner = name.partition(".")[0]
            return say("No class is named `{name}`. Keep the name that is asked for.", name=owner)
        return super().explain_ending(ending, name, seconds)

    def show(self, spec: Spec, encoded: bytes) -> Call:
        arguments = decode_trusted(encoded)
        if isinstance(arguments, str):
            return Call(source=if_typable(textwrap.dedent(arguments).strip()), layout="script")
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
        if type(arguments) is str:
            return len(arguments), 0
        if type(arguments) is not tuple:
            raise AuthorsError(
                f"`inputs` of {spec.name} must return a tuple of arguments, or a script. "
                "For one argument, add a comma: return (values,)."
            )
        atoms = list(leaves(plain(arguments)))
        length = sum(len(atom) if type(atom) in (str, bytes) else 1 for atom in atoms)
        finite = (abs(n) for n in atoms if type(n) in NUMBERS and abs(n) < math.inf)
        return length, sum(map(math.ceil, finite))

    def run_authors(
        self, python: AuthorsPython, spec: Spec, inputs: Sequence[bytes], mistake: int | None = None
    ) -> list[RunReport]:
        if spec.by_steps:
            steps = ("steps", spec.name) if mistake is None else ("steps", spec.name, mistake)
            reports = python.reports(
                spec.target(steps), [_ONE_ARGUMENT + i for i in inputs], spec.cpu_seconds
            )
            if spec.is_class and mistake is not None:
                python.close()  # The mistake may have replaced the loaded class.
            return reports
        target = ("function", spec.name) if mistake is None else ("mistake", spec.name, mistake)
        return python.reports(
            spec.target(target), inputs, spec.cpu_seconds, watch=spec.keeps_arguments
        )

    def run_reference(
        self, python: AuthorsPython, spec: Spec, inputs: Sequence[bytes]
    ) -> tuple[Spec, list[RunReport]]:
        is_call = [type(decode_trusted(each)) is tuple for each in inputs]
        if spec.raises or spec.prints or spec.is_class or not all(is_call):
            return self._by_steps(python, spec, inputs, is_call)
        reports = self.run_authors(python, spec, inputs)
        has_generator = any(map(_is_generator, reports))
        if has_generator or all(map(_returns_none, reports)):
            python.close()
            completed, stepped = self._by_steps(python, spec, inputs, is_call)
            changes = (s.report.changed_arguments for each in stepped for s in read_steps(each))
            if has_generator or completed.prints or any(changes):
                return completed, stepped
        return spec, reports

    def _by_steps(
        self, python: AuthorsPython, spec: Spec, inputs: Sequence[bytes], is_call: list[bool]
    ) -> tuple[Spec, list[RunReport]]:
        spec = spec.but(by_steps=True, has_scripts=not all(is_call))
        if spec.has_scripts:
            python.use_files(self.working_files or {})
        reports = self.run_authors(python, spec, inputs)
        calls = [step for report in compress(reports, is_call) for step in read_steps(report)]
        returned = [step.report for step in calls if step.report.ending is Ending.RETURNED]
        if returned and all(map(_returns_none, returned)):
            prints = spec.prints or any(step.output for step in calls)
            spec = spec.but(returns_nothing=True, prints=prints)
        return spec, reports

    def starter(self, python: AuthorsPython, scripts: Sequence[bytes] = ()) -> str:
        target = ("starter", *(spec.name for spec in self.specs))
        texts = tuple(map(decode_trusted, scripts))
        return str(python.ask(target, [texts], "The file", shows_input=False)[0])

    def solution(self, python: str) -> PythonSolution:
        return PythonSolution(python)


class LoadedModule:
    """A student's file in a child. If a call kills the child, the file is loaded in a new one."""

    def __init__(self, runner: Runner, source: str, sandbox: Sandbox) -> None:
        self._runner = runner
        self.source = source
        self._sandbox = sandbox
        self._seconds = runner.longest_seconds
        self._used = dict.fromkeys((spec.name for spec in runner.specs), 0.0)
        self._stack = ExitStack()
        self._file: PythonFile | None = None
        self._has_timed_out = False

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
        reports = self._call(self._file, spec, inputs, allowed)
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
        target = max(self._runner.specs, key=lambda spec: spec.exact_type).target(self._evaluation)
        return self._kept(self._file.call(target, call, sizes, self._seconds))[0]

    def figures(self) -> list[Pixels]:
        drawn = self._file.figures() if self._file else None
        if drawn is None:
            self._file = None
        return drawn or []

    def run_first(
        self, calls: Sequence[tuple[Spec, Input]]
    ) -> tuple[RunReport, list[tuple[str, str]]]:
        """The first call's report in a new child, and the places in the file that they all change.

        It takes a child of its own, so this module must be closed.
        """
        with type(self)(self._runner, self.source, self._sandbox) as fresh:
            fresh._changed_places()
            first, *_ = [fresh.run(spec, [each])[0] for spec, each in calls]
            return first, fresh._changed_places()

    def _changed_places(self) -> list[tuple[str, str]]:
        if self._file is None:
            return []
        asked = self._file.call(("kept_state",), [NO_ARGUMENTS], [limits.KIB], self._seconds)
        try:
            return [(str(k), str(name)) for k, name in decode(self._kept(asked)[0].value)]
        except (ValueError, TypeError):
            return []

    def _kept(self, reports: list[RunReport]) -> list[RunReport]:
        if reports[-1].is_fatal:
            self._file = None
            self._has_timed_out |= reports[-1].ending is Ending.TIMEOUT
        return reports

    def _start(self) -> tuple[dict[str, Usage], RunReport]:
        self._stack.close()
        files = self._runner.files_for(self.source)
        child = python_child(self._sandbox, self._runner.packages, files)
        file = PythonFile(self._stack.enter_context(child), self.source)
        if self._has_timed_out:
            file.child.on_slow()  # This verdict is already a long job, in whichever child.
        usages = self._compile(file)
        if isinstance(usages, SyntaxFault):
            raise DoesNotCompile(explain_syntax(usages))
        loading = self._load(file)
        self._file = file if loading.ending is Ending.RETURNED else None
        return usages, loading

    def _compile(self, file: PythonFile) -> SyntaxFault | dict[str, Usage]:
        return file.compile({spec.name: spec.source_rules for spec in self._runner.specs})

    def _load(self, file: PythonFile) -> RunReport:
        return file.load(self._seconds)

    def _call(
        self, file: PythonFile, spec: Spec, inputs: Sequence[Input], seconds: float
    ) -> list[RunReport]:
        sizes = [each.max_result_size for each in inputs]
        if spec.by_steps:
            cases = [_ONE_ARGUMENT + each.encoded for each in inputs]
            return file.call(spec.target(("steps", spec.name)), cases, sizes, seconds)
        calls = [each.encoded for each in inputs]
        watch = spec.keeps_arguments
        return file.call(
            spec.target(("function", spec.name)), calls, sizes, seconds, watch_arguments=watch
        )

    @property
    def _evaluation(self) -> Target:
        return ("evaluate",)


class WholeFile(LoadedModule):
    """Nothing runs when it loads: the whole file runs for each case of each part."""

    def _compile(self, file: PythonFile) -> SyntaxFault | dict[str, Usage]:
        specs = self._runner.specs
        usages = file.compile({WHOLE_FILE: specs[0].source_rules})
        if isinstance(usages, SyntaxFault):
            return usages
        return {spec.name: usage for spec in specs for usage in usages.values()}

    def _load(self, file: PythonFile) -> RunReport:
        return RunReport(Ending.RETURNED)


def _returns_none(report: RunReport) -> bool:
    return report.value == encode(None)


def _is_generator(report: RunReport) -> bool:
    with suppress(Malformed):
        value = decode(report.value)
        return isinstance(value, Opaque) and value.type_name == "generator"
    return False


def _call_text(name: str, arguments: tuple[Any, ...]) -> str | None:
    texts = [python_text(argument, MAX_INPUT_CHARACTERS) for argument in arguments]
    return if_typable(f"{name}({', '.join(texts)})")
