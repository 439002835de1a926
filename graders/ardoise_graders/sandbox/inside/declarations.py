"""An author's declarations, as plain data for the trusted side."""

import copy
import inspect
import types
from dataclasses import replace
from typing import Any

import numpy as np

from ardoise_graders.authors import METHOD_WRAPPERS, Declaration, declaration_of, line_of, unwrapped
from ardoise_graders.comparators import AnyOrder, Close, Exact, Text, Tolerance, UpToSign
from ardoise_graders.sandbox.inside.variables import returned_names
from ardoise_graders.values.codec import encode
from ardoise_graders.values.exact_types import exact_types

_RULE_KINDS = {Close: "close", UpToSign: "up_to_sign", AnyOrder: "any_order"}


def named(module: types.ModuleType, name: str) -> Declaration:
    declaration = declaration_of(function_of(module, name))
    assert declaration
    return replace(declaration, compare=declaration.compare_by_name.get(name, declaration.compare))


def function_of(module: types.ModuleType, name: str) -> Any:
    """A part that nothing is named after is one of the names that `@variables` returns."""
    marked = _marked(module)
    return marked.get(name) or next(filter(_sets_variables, marked.values()))


def describe(module: types.ModuleType) -> list[dict[str, Any]]:
    parts = []
    for name, function in _marked(module).items():
        if _sets_variables(function):
            parts += [_part(module, each, function) for each in _variables(function)]
        else:
            parts.append(_part(module, name, function))
    return parts


def encode_case(declaration: Declaration, case: object) -> bytes:
    with exact_types(declaration.options.get("exact_type", False)):
        return encode(case)


def _sets_variables(function: Any) -> bool:
    declaration = declaration_of(function)
    return declaration is not None and declaration.runner == "variables"


def _variables(function: Any) -> list[str]:
    declaration: Any = declaration_of(function)
    listed = [*declaration.examples, *declaration.cases, *declaration.secret]
    case = copy.deepcopy(listed[0]) if listed else declaration.inputs(np.random.default_rng(0), 1)
    if not isinstance(case, tuple):
        raise ValueError("`inputs` must return a tuple. For one value, add a comma: (values,).")
    names = list(returned_names(function, case))
    if unknown := sorted(declaration.compare_by_name.keys() - names):
        raise ValueError(f'`compare` names "{unknown[0]}", which is not returned.')
    return names


def put_mistake(module: types.ModuleType, name: str, index: int) -> dict[str, Any]:
    """Changes a loaded file. Returns what only the case sees, so a mistake can call a reference."""
    wrong: Any = named(module, name).mistakes[index].function
    owner, _, method = name.partition(".")
    right = getattr(module, owner)
    if not inspect.isclass(right):
        return {owner: wrong}
    if inspect.isclass(wrong):
        wrong.__name__ = wrong.__qualname__ = owner
        setattr(module, owner, wrong)
    else:
        kind = type(vars(right)[method])
        setattr(right, method, kind(wrong) if kind in METHOD_WRAPPERS else wrong)
    return {}


def _marked(module: types.ModuleType) -> dict[str, Any]:
    """Functions, classes and methods, by their names in the file. An alias does not count."""
    marked: dict[int, tuple[str, Any]] = {}
    for name, value in vars(module).items():
        is_class = inspect.isclass(value) and value.__module__ == module.__name__
        members = [(f"{name}.{key}", v) for key, v in vars(value).items()] if is_class else []
        for path, each in [(name, value), *members]:
            if declaration_of(each):
                marked.setdefault(id(unwrapped(each)), (path, unwrapped(each)))
    return dict(marked.values())


def _part(module: types.ModuleType, name: str, function: Any) -> dict[str, Any]:
    declaration = named(module, name)
    spec = {"name": name, "parameters": _positional(function), **declaration.options}
    if declaration.runner == "function" and ("." in name or inspect.isclass(function)):
        spec["is_class"] = True
    if _sets_variables(function):
        spec["declared_by"] = function.__name__
    return {
        "runner": declaration.runner,
        "spec": spec,
        "files": declaration.files,
        "line": _first_line(function),
        "examples": [encode_case(declaration, case) for case in declaration.examples],
        "cases": [encode_case(declaration, case) for case in declaration.cases],
        "secret": [encode_case(declaration, case) for case in declaration.secret],
        "draws": declaration.draws if declaration.inputs else 0,
        "rule": _rule(declaration.compare),
        "mistakes": [
            {
                "name": getattr(mistake.function, "__name__", "mistake"),
                "say": mistake.say,
                "line": _first_line(mistake.function),
            }
            for mistake in declaration.mistakes
        ],
    }


def _positional(function: Any) -> list[str]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # A class that keeps a built-in's constructor.
        return []
    return [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]


def _first_line(function: Any) -> int | None:
    if inspect.isclass(function):
        return line_of(function)
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code.co_firstlineno if code else None


def _rule(compare: object) -> dict[str, Any]:
    if compare is None:
        return {}
    if isinstance(compare, tuple):
        return {"kind": "each", "elements": [_rule(element) for element in compare]}
    if isinstance(compare, Tolerance):
        kind = _RULE_KINDS[type(compare)]
        return {"kind": kind, "absolute": compare.absolute, "relative": compare.relative}
    if isinstance(compare, Text):
        text = {"ignores": compare.ignores, "with_prompts": compare.with_prompts}
        return _rule(compare.numbers) | text
    if isinstance(compare, Exact):
        return {"kind": "exact", "absolute": 0, "relative": 0}
    return {"kind": "check"}
