"""An author's declarations, as plain data for the trusted side."""

import inspect
import types
from typing import Any

from ardoise_graders.authors import Declaration, declaration_of
from ardoise_graders.comparators import AnyOrder, Close, Exact, Text, Tolerance, UpToSign
from ardoise_graders.values.codec import encode

_RULE_KINDS = {Close: "close", UpToSign: "up_to_sign", AnyOrder: "any_order"}


def named(module: types.ModuleType, name: str) -> Declaration:
    declaration = declaration_of(getattr(module, name))
    assert declaration
    return declaration


def describe(module: types.ModuleType) -> list[dict[str, Any]]:
    references: dict[str, Any] = {}
    for name, value in vars(module).items():
        is_alias = any(value is known for known in references.values())
        if declaration_of(value) and not is_alias:
            references[name] = value
    return [_part(module, name, value) for name, value in references.items()]


def _part(module: types.ModuleType, name: str, function: Any) -> dict[str, Any]:
    declaration = named(module, name)
    parameters = inspect.signature(function).parameters.values()
    positional = [
        p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)
    ]
    return {
        "runner": declaration.runner,
        "spec": {"name": name, "parameters": positional, **declaration.options},
        "files": declaration.files,
        "line": _first_line(function),
        "examples": [encode(arguments) for arguments in declaration.examples],
        "cases": [encode(arguments) for arguments in declaration.cases],
        "secret": [encode(arguments) for arguments in declaration.secret],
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


def _first_line(function: Any) -> int | None:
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
        return _rule(compare.numbers) | {"ignores": compare.ignores}
    if isinstance(compare, Exact):
        return {"kind": "exact", "absolute": 0, "relative": 0}
    return {"kind": "check"}
