"""Runs a student's typed input under the tracer, as each form of exercise runs it."""

import ast
import builtins
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.inside.interpreter import seed_generators
from ardoise_graders.sandbox.inside.loaded_file import FILE_NAME, LoadedFile
from ardoise_graders.sandbox.inside.program import Program
from ardoise_graders.sandbox.inside.step_values import MODULE_NAME
from ardoise_graders.sandbox.inside.steps import FileNames, script_input
from ardoise_graders.sandbox.inside.tracer import Tracer
from ardoise_graders.sandbox.inside.variables import Cells
from ardoise_graders.sandbox.inside.written_values import date_module
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.trace_rows import OWN_INPUT, TraceRow
from ardoise_graders.values.terminal import TextRole


def trace(
    file: LoadedFile,
    send: Callable[[TraceRow], NoReturn],
    form: list[Any],
    text: str,
    seconds: float,
) -> NoReturn:
    tracer = Tracer(file, send)
    signal.signal(signal.SIGPROF, lambda *timer: tracer.finish(Ending.TIMEOUT))
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        tracer.start()
        _FORMS[form[0]](tracer, file, text, *form[1:])
    except MemoryError:
        tracer.finish(Ending.MEMORY)
    except BaseException as error:
        sys.settrace(None)
        tracer.finish(Ending.RAISED, file.describe_error(error, None))
    tracer.finish(Ending.RETURNED)


def _call_or_script(tracer: Tracer, file: LoadedFile, text: str, is_script: bool) -> None:
    """As when it is graded, a script goes on after an exception."""
    with warnings.catch_warnings(action="ignore"):
        statements = [(node, _compiled(node)) for node in ast.parse(text, OWN_INPUT).body]
    module = sys.modules[MODULE_NAME] = file.module
    module.__file__ = FILE_NAME
    if is_script:
        builtins.input = script_input
        seed_generators()
    with tracer.loading():
        exec(file.code, vars(module))
    names = FileNames(date_module(text), module)
    scope = tracer.input_names = {"__name__": MODULE_NAME, "__builtins__": names}
    for node, code in statements:
        is_last = node is statements[-1][0]
        try:
            value = eval(code, scope)
        except BaseException as error:
            if is_last or not is_script or isinstance(error, MemoryError):
                raise
        else:
            if value is not None or (is_last and isinstance(node, ast.Expr)):
                tracer.note_value(node.lineno, value)


def _compiled(node: ast.stmt) -> Any:
    if isinstance(node, ast.Expr):
        return compile(ast.Expression(node.value), OWN_INPUT, "eval", dont_inherit=True)
    return compile(ast.Module([node], []), OWN_INPUT, "exec", dont_inherit=True)


def _program(tracer: Tracer, file: LoadedFile, text: str) -> None:
    program = Program(file.code)
    tracer.terminal = lambda: _with_last_enter(program.so_far(), text)
    program(text, limits.FREE_RESULT_BYTES)


def _with_last_enter(terminal: list[str], text: str) -> list[str]:
    """An input may end with no line break, but on a terminal the output starts below it."""
    typed = [at + 1 for at in range(0, len(terminal), 2) if terminal[at] == TextRole.TYPED]
    if not typed or text.endswith("\n") or "".join(terminal[at] for at in typed) != text:
        return terminal
    return [piece + "\n" * (at == typed[-1]) for at, piece in enumerate(terminal)]


def _variables(tracer: Tracer, file: LoadedFile, text: str, *given: str) -> None:
    Cells(file, given).evaluate((), text)


_FORMS: dict[str, Callable[..., None]] = {
    "call": _call_or_script,
    "program": _program,
    "variables": _variables,
}
