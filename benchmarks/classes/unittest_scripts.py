"""Turns a `unittest` file into scripts: one for each test, with a step for each statement."""

import ast
import builtins
import copy
from dataclasses import dataclass, field

LOADED_AS = "solution"
"""The name under which a script can import the student's file."""


@dataclass
class Converted:
    scripts: list[str] = field(default_factory=list)
    raises: list[str] = field(default_factory=list)
    """One entry for each step that must raise."""
    same_message: bool = False


def convert(tests: str, module: str, own_names: set[str]) -> Converted:
    """`module` is the name that the tests import, and `own_names` are those that it defines."""
    tree = _Renamed(module).visit(ast.parse(tests))
    suites = [node for node in tree.body if _is_suite(node)]
    shared = [node for node in tree.body if node not in suites and _is_needed(node)]
    converted = Converted()
    for suite in suites:
        helpers = [node for node in suite.body if not _is_test(node)]
        for test in filter(_is_test, suite.body):
            if any("skip" in ast.unparse(each) for each in test.decorator_list):
                continue
            is_wrapped = bool(test.decorator_list or suite.decorator_list)
            fixture = copy.copy(suite)
            fixture.body = [*helpers, *[test] * is_wrapped] or [ast.Pass()]
            start = [ast.unparse(node) for node in (*shared, fixture)]
            start += [f"self = {suite.name}()", "self.setUpClass()", "self.setUp()"]
            steps = [f"self.{test.name}()"] if is_wrapped else _steps(test, own_names, converted)
            converted.scripts.append("\n".join([*start, *steps]))
    return converted


def renamed_helper(source: str, module: str) -> str:
    """A helper may look for the module's name among the frames that call it."""
    return source.replace(f'"{module}"', f'"{LOADED_AS}"')


class _Renamed(ast.NodeTransformer):
    def __init__(self, module: str) -> None:
        self._module = module

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        if node.module != self._module:
            return node
        aliased = [alias for alias in node.names if alias.asname]
        return ast.ImportFrom(LOADED_AS, aliased, 0) if aliased else ast.Pass()

    def visit_alias(self, node: ast.alias) -> ast.AST:
        is_ours = node.name == self._module
        return ast.alias(LOADED_AS, node.asname or node.name) if is_ours else node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        """As in `patch("module.name")`."""
        if isinstance(node.value, str) and node.value.startswith(f"{self._module}."):
            return ast.Constant(LOADED_AS + node.value.removeprefix(self._module))
        return node


def _is_test(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and node.name.startswith("test")


def _is_suite(node: ast.stmt) -> bool:
    return isinstance(node, ast.ClassDef) and any(map(_is_test, node.body))


def _is_needed(node: ast.stmt) -> bool:
    if isinstance(node, ast.Try):  # Around the import that was dropped.
        return not all(isinstance(each, ast.Pass) for each in node.body)
    return not isinstance(node, ast.Pass) and "__main__" not in ast.unparse(node)


def _steps(test: ast.FunctionDef, own_names: set[str], converted: Converted) -> list[str]:
    steps, caught = [], set()
    for statement in test.body:
        if caught & _names(statement):
            converted.same_message = True
        elif expected := _expected_exception(statement, own_names):
            (item,) = statement.items
            caught |= _names(item.optional_vars) if item.optional_vars else set()
            converted.raises.append(expected)
            steps.append(ast.unparse(statement.body[0]))
        else:
            steps.append(ast.unparse(_value_compared(statement) or statement))
    return steps


def _expected_exception(statement: ast.stmt, own_names: set[str]) -> str | None:
    """Of an `assertRaises` around one statement, which then becomes a step that raises."""
    match statement:
        case ast.With(
            items=[ast.withitem(ast.Call(ast.Attribute(attr="assertRaises"), [ast.Name(name)]))],
            body=[_],
        ) if name in own_names or hasattr(builtins, name):
            return name
    return None


def _value_compared(statement: ast.stmt) -> ast.expr | None:
    """What an assertion compares with a literal. Ardoise compares it with the reference's."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="assertEqual" | "assertIs"), [got, wanted])):
            if not _names(wanted) and not isinstance(wanted, ast.Call):
                return got
    return None


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
