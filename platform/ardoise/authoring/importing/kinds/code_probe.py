"""Reads and runs a CodeRunner question. Only the sandbox runs this file, from its source."""

import ast
import contextlib
import io
from typing import Any

_CONSTRUCTORS = {"complex", "dict", "float", "int", "list", "range", "set", "str", "tuple"}


class _Unfit(Exception):
    pass


class _Substituter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.values: dict[str, ast.expr] = {}

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.values.get(node.id, node)


def examine(solution: str, tests: list[str]) -> Any:
    """The reason why it cannot be carried over, or else where functions start and what tests do.

    A test gives what it printed, and its calls, each as a name and a tuple of arguments.
    """
    try:
        tree = ast.parse(solution)
        starts = {
            node.name: (node.decorator_list[0] if node.decorator_list else node).lineno
            for node in tree.body
            if isinstance(node, ast.FunctionDef)
        }
        printed = [_printed_expressions(test, starts) for test in tests]
        return starts, [_run(solution, expressions) for expressions in printed]
    except _Unfit as unfit:
        return str(unfit)
    except SyntaxError as error:
        return f"Its answer or one of its tests is not Python 3: {error.msg}."
    except (Exception, SystemExit) as error:
        return f"Its answer raises {type(error).__name__} on its own tests: {error!s:.200}"


def _printed_expressions(test: str, functions: dict[str, int]) -> list[ast.Call]:
    variables, printed = _Substituter(), []
    unfit = _Unfit(f"The test `{test:.80}` is not a plain call, such as print(f(1, 2)).")
    for statement in ast.parse(test).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                variables.values[name] = variables.visit(value)
            case ast.Expr(ast.Call(func=ast.Name(id="print"), args=[value], keywords=[])):
                shown = variables.visit(value)
                if not _is_plain_call(_inner_call(shown), functions):
                    raise unfit
                printed.append(shown)
            case ast.Expr(value) if _is_plain_call(value, functions):
                raise _Unfit("Its function is graded on what it prints, not on what it returns.")
            case _:
                raise unfit
    if not printed:
        raise _Unfit("It is a whole program, not a function that tests call.")
    return printed


def _inner_call(shown: Any) -> Any:
    match shown:
        case ast.Call(func=ast.Name(id="repr" | "str"), args=[inner], keywords=[]):
            return inner
    return shown


def _is_plain_call(node: ast.expr, functions: dict[str, int]) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in functions:
            nodes = [inner for argument in arguments for inner in ast.walk(argument)]
            names = {inner.id for inner in nodes if isinstance(inner, ast.Name)}
            return names <= _CONSTRUCTORS
    return False


def _run(solution: str, printed: list[ast.Call]) -> tuple[str, list[tuple[str, str]]]:
    scope: dict[str, Any] = {"__name__": "solution"}
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(solution, scope)
        values = [str(eval(ast.unparse(shown), scope)) for shown in printed]
    if output.getvalue():
        raise _Unfit("Its answer prints, and only what a function returns is graded.")
    calls = [_inner_call(shown) for shown in printed]
    return "\n".join(values), [(c.func.id, ast.unparse(ast.Tuple(c.args))) for c in calls]
