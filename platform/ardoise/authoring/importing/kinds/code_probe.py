"""Reads and runs a CodeRunner question. Only the sandbox runs this file, from its source."""

import ast
import contextlib
import io
from typing import Any

_CONSTRUCTORS = {"complex", "dict", "float", "int", "list", "range", "set", "str", "tuple"}

_Functions = dict[str, ast.FunctionDef]


class _Unfit(Exception):
    pass


class _Substituter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.values: dict[str, ast.expr] = {}

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.values.get(node.id, node)


def examine(solution: str, tests: list[str]) -> Any:
    """Where functions start and what tests do. None unless the tests are plain calls.

    A test gives what it printed, and its calls, each as a name and a tuple of arguments.
    """
    try:
        tree = ast.parse(solution)
        functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
        starts = {
            name: node.decorator_list[0].lineno if node.decorator_list else node.lineno
            for name, node in functions.items()
        }
        printed = [_printed_lines(test, functions) for test in tests]
        return starts, [_run(solution, lines) for lines in printed]
    except (Exception, SystemExit):
        return None  # A fault is reported when the question is run for what it prints.


def _printed_lines(test: str, functions: _Functions) -> list[list[ast.expr]]:
    variables, printed = _Substituter(), []
    for statement in ast.parse(test).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                variables.values[name] = variables.visit(value)
            case ast.Expr(ast.Call(func=ast.Name(id="print"), args=values, keywords=[])):
                line = [variables.visit(value) for value in values]
                for call in _calls(line):
                    _pass_by_position(call, functions)
                    if not _is_plain_call(call, functions):
                        raise _Unfit
                printed.append(line)
            case _:
                raise _Unfit
    if not any(map(_calls, printed)):
        raise _Unfit
    return printed


def _calls(line: list[ast.expr]) -> list[Any]:
    """What a `print` shows, less its labels."""
    return [_inner_call(shown) for shown in line if not isinstance(shown, ast.Constant)]


def _inner_call(shown: Any) -> Any:
    match shown:
        case ast.Call(func=ast.Name(id="repr" | "str"), args=[inner], keywords=[]):
            return inner
    return shown


def _pass_by_position(call: ast.expr, functions: _Functions) -> None:
    """Moves the keyword arguments that come next in the signature: a case is a tuple."""
    if isinstance(call, ast.Call) and (function := functions.get(ast.unparse(call.func))):
        named = {keyword.arg: keyword for keyword in call.keywords}
        for parameter in [*function.args.posonlyargs, *function.args.args][len(call.args) :]:
            if parameter.arg not in named:
                break
            call.args.append(named[parameter.arg].value)
            call.keywords.remove(named[parameter.arg])


def _is_plain_call(node: ast.expr, functions: _Functions) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in functions:
            nodes = [inner for argument in arguments for inner in ast.walk(argument)]
            names = {inner.id for inner in nodes if isinstance(inner, ast.Name)}
            return names <= _CONSTRUCTORS
    return False


def _run(solution: str, printed: list[list[ast.expr]]) -> tuple[str, list[tuple[str, str]]]:
    scope: dict[str, Any] = {"__name__": "solution"}
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(solution, scope)
        values = [[_text(one, scope) for one in line] for line in printed]
    if output.getvalue():
        raise _Unfit
    calls = [call for line in printed for call in _calls(line)]
    return "\n".join(map(" ".join, values)), [
        (c.func.id, ast.unparse(ast.Tuple(c.args))) for c in calls
    ]


def _text(shown: ast.expr, scope: dict[str, Any]) -> str:
    value = eval(ast.unparse(_inner_call(shown)), scope)
    if _holds_instance(value):
        raise _Unfit
    is_repr = isinstance(shown, ast.Call) and ast.unparse(shown.func) == "repr"
    return repr(value) if is_repr else str(value)


def _holds_instance(value: object) -> bool:
    """One of the answer's own classes, which is not compared by value."""
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple | set | frozenset):
        return any(map(_holds_instance, value))
    return type(value).__module__ == "solution"
