"""Runs a file as a notebook's cells are run, with a case's values among its globals."""

import ast
import copy
import sys
import traceback
import types
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from ardoise_graders.sandbox.inside.given_names import GIVEN, keep_given, shaped
from ardoise_graders.sandbox.inside.interpreter import seed_generators
from ardoise_graders.sandbox.inside.loaded_file import FILE_NAME, LoadedFile
from ardoise_graders.sandbox.inside.written_values import scope_for


class NoSuchVariable(Exception):
    """Its text is the line that sets the variable on other cases, if there is one."""


class Cells:
    def __init__(self, file: LoadedFile, given: Sequence[str]) -> None:
        self._given = given
        with warnings.catch_warnings(action="ignore"):
            self._tree = keep_given(ast.parse(file.source), given)
            self._code = compile(self._tree, FILE_NAME, "exec", dont_inherit=True)

    def variable(self, name: str, *values: Any) -> Any:
        """An exception after the variable's last change does not cost it its points."""
        scope = self._scope(values)
        try:
            exec(self._code, scope)
        except (Exception, SystemExit) as error:
            if isinstance(error, MemoryError) or not self._is_settled(name, scope, error):
                raise
        if name not in scope:
            lines = (node.lineno for node in self._tree.body if name in shaped(node))
            raise NoSuchVariable(next(lines, ""))
        if scope[name] is ...:
            raise NoSuchVariable
        return scope[name]

    def evaluate(self, graded: Sequence[str], snippet: str) -> Any:
        """The snippet sets the given names, and may end with what to show."""
        statements = ast.parse(snippet, "call").body
        last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
        own = scope_for(snippet, {})
        exec(compile(ast.Module(statements, []), "call", "exec"), own)
        scope = self._scope([eval(name, own) for name in self._given])
        exec(self._code, scope)
        if not isinstance(last, ast.Expr):
            return {name: scope[name] for name in graded if name in scope}
        return eval(compile(ast.Expression(last.value), "call", "eval"), own | scope)

    def _scope(self, values: Sequence[Any]) -> dict[str, Any]:
        given = dict(zip(self._given, values, strict=True))
        module = sys.modules["__main__"] = types.ModuleType("__main__")
        vars(module).update(copy.deepcopy(given), display=print)
        vars(module)[GIVEN] = lambda name: copy.deepcopy(given[name])
        seed_generators()
        return vars(module)

    def _is_settled(self, name: str, scope: dict[str, Any], error: BaseException) -> bool:
        frames = traceback.walk_tb(error.__traceback__)
        line = next((line for frame, line in frames if frame.f_code is self._code), None) or 0
        rest = (node for node in self._tree.body if (node.end_lineno or 0) >= line)
        return scope.get(name, ...) is not ... and not any(name in shaped(node) for node in rest)


def authors_variable(
    name: str, reference: Callable[..., Any], mistake: Callable[..., Any] | None, *values: Any
) -> Any:
    """A mistake need only return the names that it gets wrong."""
    seed_generators()
    if mistake and name in (wrong := returned_names(mistake, copy.deepcopy(values))):
        return wrong[name]
    seed_generators()
    if name not in (right := returned_names(reference, values)):
        raise ValueError(f'"{name}" is not returned here. Return the same names on every case.')
    return right[name]


def returned_names(function: Callable[..., Any], values: Sequence[Any]) -> dict[str, Any]:
    returned = function(*values)
    names = list(returned) if isinstance(returned, dict) else []
    if not names or not all(isinstance(name, str) and name.isidentifier() for name in names):
        raise ValueError(
            f'{function.__name__} must return a dict by variable name, such as {{"total": 6}}.'
        )
    return dict(returned)
