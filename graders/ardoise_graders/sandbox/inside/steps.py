"""Runs a case step by step, and notes each step's value, exception and printed text.

A script has one step for each top-level statement. A tuple of arguments is a single step.
"""

import ast
import builtins
import sys
import textwrap
import types
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial, reduce
from typing import Any

import msgpack

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.inside.interpreter import seed_generators
from ardoise_graders.sandbox.inside.loaded_file import FILE_NAME, LoadedFile
from ardoise_graders.sandbox.inside.output import Output
from ardoise_graders.sandbox.inside.step_values import MODULE_NAME, encode_step
from ardoise_graders.sandbox.inside.written_values import date_module, scope_for
from ardoise_graders.sandbox.protocol import Ending, StepRow
from ardoise_graders.values.codec import encode

SCRIPT_NAME = "script"
_Row = StepRow | bytes
"""A step that gave a value, and did nothing else, is sent as that value."""


class FileNames(dict[str, Any]):
    """A script's built-ins: the file's names as they now are, then Python's.

    A script's own variables thus never overwrite the student's.
    """

    def __init__(self, replaced: dict[str, Any], module: types.ModuleType) -> None:
        super().__init__(vars(builtins), **scope_for("", {}))
        self._scopes = (replaced, vars(module), vars(builtins))

    def __getitem__(self, name: str) -> Any:
        for scope in self._scopes:
            if name in scope:
                return scope[name]
        return super().__getitem__(name)


class StepRunner:
    """Called with one case. `replace` puts an author's mistake in a loaded file."""

    def __init__(
        self,
        file: LoadedFile,
        name: str,
        replace: Callable[[types.ModuleType], dict[str, Any]] = lambda module: {},
    ) -> None:
        self._file = file
        self._name = name
        self._replace = replace
        self._errors = Output()
        self._function: Any = None
        self._names_steps = False
        self._rows: list[_Row] = []
        self._running: str | None = None

    def __call__(self, case: str | list[str] | tuple[Any, ...]) -> bytes:
        """A list holds a script's statements, which spares each student's child from parsing it."""
        self._names_steps = isinstance(case, str)
        with self._file.output.apart_from(self._errors, limits.STEP_PRINTED_BYTES):
            if isinstance(case, tuple):
                self._run_call(case)
            else:
                self._run_script(_statements(case) if isinstance(case, str) else case)
        rows, self._rows = self._rows, []
        return _packed(rows)

    def so_far(self) -> bytes:
        """The steps that ended, then the one that a limit cut short."""
        cut_short = [] if self._running is None else [StepRow(self._running, Ending.TIMEOUT)]
        return _packed([*self._rows, *cut_short])

    def _run_call(self, arguments: tuple[Any, ...]) -> None:
        if self._function is None:
            module = self._file.module
            first, *members = self._name.split(".")
            found = self._replace(module).get(first) or vars(module).get(first)
            self._function = reduce(lambda owner, name: getattr(owner, name, None), members, found)
        if not callable(self._function):
            self._rows.append(StepRow("", Ending.MISSING))
            return
        before = encode(arguments)
        self._step("", partial(self._function, *arguments), self._function)
        try:
            after = encode(arguments)
        except Exception:  # Cyclic.
            after = encode(None)
        if after != before:
            self._rows[-1] = _in_full(self._rows[-1])._replace(arguments=after)

    def _run_script(self, statements: list[str]) -> None:
        with self._fresh_module() as module:
            names = FileNames(self._replace(module), module)
            scope = {
                "__name__": MODULE_NAME,
                "__builtins__": names,
                **date_module("\n".join(statements)),
            }
            for source in statements:
                self._step(source * self._names_steps, partial(eval, _compiled(source), scope))

    @contextmanager
    def _fresh_module(self) -> Iterator[types.ModuleType]:
        module = sys.modules[MODULE_NAME] = types.ModuleType(MODULE_NAME)
        module.__file__ = FILE_NAME
        python_names, stdin = dict(vars(builtins)), sys.stdin
        builtins.input = script_input
        seed_generators()
        try:
            exec(self._file.code, vars(module))
            self._file.output.take()
            self._errors.take()
            yield module
        finally:
            vars(builtins).update(python_names)
            sys.modules[MODULE_NAME], sys.stdin = self._file.module, stdin

    def _step(self, source: str, action: Callable[[], object], called: object = None) -> None:
        self._running = source
        try:
            row = self._returned(source, action())
        except MemoryError:
            raise
        except BaseException as error:
            row = self._raised(source, error, called)
        printed, errors = self._file.output.take(), self._errors.take()
        if printed or errors:
            row = _in_full(row)._replace(printed=printed, errors=errors)
        self._rows.append(row)
        self._running = None

    def _returned(self, source: str, value: object) -> _Row:
        try:
            encoded, by_name = encode_step(value)
        except RecursionError as error:
            # With a line of the file, it comes from an iterator that was being read.
            if self._file.describe_error(error, None)[2]:
                raise
            return StepRow(source, Ending.TOO_LARGE)
        return StepRow(source, Ending.RETURNED, encoded, by_name) if source or by_name else encoded

    def _raised(self, source: str, error: BaseException, called: object) -> StepRow:
        _, text, line = self._file.describe_error(error, called)
        is_graded_name = type(error) is NameError and error.name == self._name.partition(".")[0]
        if is_graded_name and line is None:
            return StepRow(source, Ending.MISSING)
        classes = [kind.__name__[:100] for kind in type(error).__mro__[:-1][:20]]
        return StepRow(source, Ending.RAISED, classes=classes, message=text, line=line)


def _in_full(row: _Row) -> StepRow:
    return StepRow("", Ending.RETURNED, row) if isinstance(row, bytes) else row


def _packed(rows: list[_Row]) -> bytes:
    packed: bytes = msgpack.packb(rows, unicode_errors="replace")
    return packed


def script_input(prompt: object = "", /) -> str:
    """For a script that sets `sys.stdin`. As in a program, the prompt is not compared."""
    print(prompt, end="", file=sys.stderr)
    if not (line := sys.stdin.readline()):
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


def parse_script(script: str) -> tuple[str, ast.Module]:
    """Triple-quoted scripts are often indented as a whole."""
    script = script.replace("\r\n", "\n").replace("\r", "\n")
    if script.lstrip("\n")[:1].isspace():
        script = textwrap.dedent(script)
    return script, ast.parse(script, SCRIPT_NAME)


def _statements(script: str) -> list[str]:
    with warnings.catch_warnings(action="ignore"):
        script, tree = parse_script(script)
        compile(tree, SCRIPT_NAME, "exec")  # Some faults, such as a stray `return`, show only now.
    lines = script.encode().split(b"\n")
    return [_source_of(node, lines) for node in tree.body]


@lru_cache(maxsize=1000)
def _compiled(statement: str) -> types.CodeType:
    try:
        return compile(statement, SCRIPT_NAME, "eval", dont_inherit=True)
    except SyntaxError:
        return compile(statement, SCRIPT_NAME, "exec", dont_inherit=True)


def _source_of(node: ast.stmt, lines: list[bytes]) -> str:
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    own = lines[first - 1 : node.end_lineno]
    own[-1] = own[-1][: node.end_col_offset]
    own[0] = own[0][node.col_offset :]
    return b"\n".join(own).decode()
