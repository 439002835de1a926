"""What the trusted side can ask a child to call. Each target returns a callable, or None."""

import ast
import hashlib
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ardoise_graders.authors import declaration_of
from ardoise_graders.sandbox.inside import declarations, kept_state, sql
from ardoise_graders.sandbox.inside.loaded_file import FILE_NAME, LoadedFile
from ardoise_graders.sandbox.inside.named_files import named_files
from ardoise_graders.sandbox.inside.program import Program
from ardoise_graders.sandbox.inside.starter import starter
from ardoise_graders.sandbox.inside.steps import StepRunner
from ardoise_graders.sandbox.inside.variables import Cells, authors_variable
from ardoise_graders.sandbox.inside.written_values import scope_for
from ardoise_graders.values.codec import encode


def _load(file: LoadedFile) -> Callable[[], None]:
    # As a module, so that a demo under `if __name__ == "__main__"` stays out of the way.
    sys.modules[file.module.__name__] = file.module
    file.module.__file__ = FILE_NAME
    return lambda: exec(file.code, vars(file.module))


def _function(file: LoadedFile, name: str) -> Any:
    function = vars(file.module).get(name)
    return function if callable(function) else None


def _evaluate(file: LoadedFile, references_only: bool = False) -> Callable[[str], Any]:
    names = {n: v for n, v in vars(file.module).items() if not references_only or declaration_of(v)}

    def value_of_last_expression(snippet: str) -> Any:
        tree = ast.parse(snippet, "call")
        scope = scope_for(snippet, names)
        last = tree.body[-1] if tree.body else None
        if not isinstance(last, ast.Expr):
            return exec(compile(tree, "call", "exec"), scope)
        tree.body.pop()
        exec(compile(tree, "call", "exec"), scope)
        return eval(compile(ast.Expression(last.value), "call", "eval"), scope)

    return value_of_last_expression


def _draw(file: LoadedFile, name: str) -> Callable[[str], bytes] | None:
    function = _function(file, name)
    return (lambda seed: encode(function(_generator(seed)))) if function else None


def _starter(file: LoadedFile, *names: str) -> Callable[..., str]:
    declared = [declarations.named(file.module, name) for name in names]
    raised = [name for each in declared for name in each.options.get("raises", ())]
    return lambda *scripts: starter(file.source, list(names), scripts, raised)


def _steps(file: LoadedFile, name: str, mistake: int | None = None) -> StepRunner:
    if mistake is None:
        return StepRunner(file, name)
    return StepRunner(file, name, partial(declarations.put_mistake, name=name, index=mistake))


def _inputs(file: LoadedFile, name: str) -> Callable[[str, int], bytes]:
    declared: Any = declarations.named(file.module, name)
    return lambda seed, size: declarations.encode_case(
        declared, declared.inputs(_generator(seed), size)
    )


def _authors_variable(file: LoadedFile, name: str, index: int | None = None) -> Callable[..., Any]:
    mistake = None if index is None else _mistake(file, name, index)
    return partial(authors_variable, name, declarations.function_of(file.module, name), mistake)


def _mistake(file: LoadedFile, name: str, index: int) -> Callable[..., Any]:
    return declarations.named(file.module, name).mistakes[index].function


def _check(file: LoadedFile, name: str, *path: int) -> Callable[..., bool]:
    check: Any = declarations.named(file.module, name).compare
    for index in path:
        check = check[index]
    return lambda *arguments: bool(check(*arguments))


def _generator(seed: str) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(hashlib.sha256(seed.encode()).digest()))


TARGETS: dict[str, Callable[..., Callable[..., Any] | None]] = {
    "load": _load,
    "function": _function,
    "program": lambda file: Program(file.code),
    "sql": lambda file, *arguments: sql.target(*arguments),
    "steps": _steps,
    "variable": lambda file, name, *given: partial(Cells(file, given).variable, name),
    "variables": lambda file, graded, *given: partial(Cells(file, given).evaluate, graded.split()),
    "authors_variable": _authors_variable,
    "kept_state": lambda file: partial(kept_state.changed_places, file.module),
    "evaluate": _evaluate,
    "functions": lambda file: lambda: [n for n, v in vars(file.module).items() if callable(v)],
    "draw": _draw,
    "named_files": lambda file: lambda: named_files(file.source),
    "describe": lambda file: partial(declarations.describe, file.module),
    "starter": _starter,
    "inputs": _inputs,
    "mistake": _mistake,
    "check": _check,
}
