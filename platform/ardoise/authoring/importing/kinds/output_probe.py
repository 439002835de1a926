"""Runs a test as CodeRunner does. Only the sandbox runs this file, from its source."""

import ast
import builtins
import contextlib
import io
import sys
from typing import Any

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def printed(solution: str, code: str, stdin: str, echoes: bool) -> tuple[str, str] | str:
    """What the answer prints as it loads, then what the test prints. Or else the fault."""
    try:
        together = _run(solution, code, stdin, echoes, shares_globals=True)
        if code and _run(solution, code, stdin, echoes, shares_globals=False) != together:
            return f"The test `{code:.80}` prints at random, or sets a global of the answer."
    except SyntaxError as error:
        return f"Its answer or one of its tests is not Python 3: {error.msg}."
    except Exception as error:
        return f"Its answer raises {type(error).__name__} on its own tests: {error!s:.200}"
    return together


def first_tested(solution: str, tests: list[str]) -> int:
    """The line where the first function or class that a test names starts, or 0."""
    named = {name for test in tests for name in _names(test)}
    for node in ast.parse(solution).body:
        if isinstance(node, _DEFINITIONS) and node.name in named:
            return min(each.lineno for each in (node, *node.decorator_list))
    return 0


def single_call(code: str) -> tuple[str, str, bool] | None:
    """If a test only makes one call to the answer: its name, its arguments, and if it is bare."""
    calls: list[tuple[str, str]] = []

    class Unknown(dict[str, Any]):
        def __missing__(self, name: str) -> Any:
            if hasattr(builtins, name):
                raise KeyError(name)
            return lambda *arguments, **named: calls.append((name, repr((arguments, named))))

    try:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(code, {}, Unknown())
    except (Exception, SystemExit):
        return None
    # An address differs from one run to the next.
    if len(calls) != 1 or " at 0x" in calls[0][1]:
        return None
    return *calls[0], not output.getvalue()


def _names(code: str) -> list[str]:
    return [node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]


def _run(
    solution: str, code: str, stdin: str, echoes: bool, shares_globals: bool
) -> tuple[str, str]:
    def read_line(prompt: object = "") -> str:
        print(prompt, end="")
        if not (line := sys.stdin.readline()):
            raise EOFError("EOF when reading a line")
        if echoes:
            print(line, end="")
        return line.removesuffix("\n")

    scope: dict[str, Any] = {"__name__": "__main__", "input": read_line}
    sys.stdin = io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
    loading, testing = io.StringIO(), io.StringIO()
    with contextlib.suppress(SystemExit):
        with contextlib.redirect_stdout(loading):
            exec(solution, scope)
        with contextlib.redirect_stdout(testing):
            exec(code, scope if shares_globals else dict(scope))
    return loading.getvalue(), testing.getvalue()
