"""Starter code: the references' signatures and docstrings, and the names that those need."""

import ast
import copy
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress

from ardoise_graders.sandbox.inside.steps import parse_script

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)
_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Definition = _Function | ast.ClassDef
_OWN_DECORATORS = ("reference", "mistake")
_INDENT = "    "


def starter(source: str, names: list[str], scripts: Iterable[str], raised: list[str]) -> str:
    """Beside the graded `names`, it holds the file's names that scripts use or that are raised."""
    tree = ast.parse(source)
    definitions = {node.name: node for node in tree.body if isinstance(node, _DEFINITIONS)}
    graded = list(dict.fromkeys(name.partition(".")[0] for name in names))
    used, attributes = _used_by(scripts)
    asked, needed = {*graded, *used, *raised}, set[str]()
    stubs: dict[str, str] = {}
    while waiting := ((asked | needed) & definitions.keys()) - stubs.keys():
        for name in waiting:
            stubs[name] = _stub(definitions[name], source, attributes, is_graded=name in graded)
            needed |= _names_in(ast.parse(stubs[name]))
    preamble = "\n".join(_preamble(tree, needed - set(graded), asked - set(graded)))
    ordered = [stubs[name] for name in definitions if name in stubs]
    unwritten = [f"def {name}(*args):\n    pass" for name in graded if name not in stubs]
    return "\n\n\n".join(filter(None, [preamble, *ordered, *unwritten])) + "\n"


def _used_by(scripts: Iterable[str]) -> tuple[set[str], set[str]]:
    """The names that scripts read without setting them, and the attributes that they mention."""
    names: set[str] = set()
    attributes: set[str] = set()
    for script in scripts:
        with suppress(SyntaxError, ValueError):  # Running the script says so.
            nodes = list(ast.walk(tree := parse_script(script)[1]))
            attributes |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
            names |= _names_in(tree) - {name for node in nodes for name in _bound_by(node)}
    return names, attributes


def _bound_by(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            yield name
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            yield name
        case ast.alias(name=name, asname=alias):
            yield alias or name.partition(".")[0]


def _names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _stub(
    definition: _Definition,
    source: str,
    attributes: set[str],
    depth: int = 0,
    *,
    is_graded: bool = False,
) -> str:
    bare = copy.copy(definition)
    bare.body = [ast.Pass()]
    # A function's decorator, such as a cache, is part of the answer. A property's is not.
    keeps_decorators = depth or isinstance(definition, ast.ClassDef)
    bare.decorator_list = [d for d in bare.decorator_list if keeps_decorators and not _is_ours(d)]
    margin = _INDENT * (depth + 1)
    lines = [textwrap.indent(ast.unparse(bare).rpartition("\n")[0], _INDENT * depth)]
    if ast.get_docstring(definition) is not None:
        lines.append(f"{margin}{ast.get_source_segment(source, definition.body[0])}")
    if not isinstance(definition, ast.ClassDef):
        return "\n".join([*lines, f"{margin}pass"])
    members = _members(definition, attributes, is_graded)
    for previous, member in zip([None, *members], members, strict=False):
        is_field = not isinstance(member, _DEFINITIONS)
        if len(lines) > 1 and not (is_field and isinstance(previous, ast.Assign | ast.AnnAssign)):
            lines.append("")
        if isinstance(member, _DEFINITIONS):
            lines.append(_stub(member, source, attributes, depth + 1))
        else:
            lines.append(margin + ast.unparse(member))
    return "\n".join(lines if len(lines) > 1 else [*lines, f"{margin}pass"])


def _members(definition: ast.ClassDef, attributes: set[str], is_graded: bool) -> list[ast.stmt]:
    """Public methods, declared fields, and the constants that scripts or signatures mention."""
    functions = [node for node in definition.body if isinstance(node, _FUNCTIONS)]
    in_signatures = {
        n for f in functions for p in (f.args, *f.decorator_list) for n in _names_in(p)
    }
    is_enum = any(ast.unparse(base).endswith(("Enum", "Flag")) for base in definition.bases)
    members: list[ast.stmt] = []
    for node in definition.body:
        if isinstance(node, _DEFINITIONS):
            is_private = node.name.startswith("_") and not node.name.endswith("__")
            if not is_private or node.name in attributes | in_signatures:
                members.append(node)
        elif isinstance(node, ast.AnnAssign) and not ast.unparse(node.target).startswith("_"):
            members.append(node)
        elif isinstance(node, ast.Assign):
            if (is_enum and not is_graded) or _assigned(node) & in_signatures:
                members.append(node)
            elif names := _assigned(node) & attributes:
                members += ast.parse(_unset(names)).body
    return members


def _is_ours(decorator: ast.expr) -> bool:
    return (
        isinstance(decorator, ast.Call)
        and ast.unparse(decorator.func).split(".")[-1] in _OWN_DECORATORS
    )


def _assigned(node: ast.Assign | ast.AnnAssign) -> set[str]:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    return {name for target in targets for n in ast.walk(target) for name in _bound_by(n)}


def _unset(names: set[str]) -> str:
    """The value of a constant that scripts look at is part of the answer."""
    return " = ".join([*sorted(names), "None"])


def _preamble(tree: ast.Module, needed: set[str], asked: set[str]) -> list[str]:
    """The imports and constants that signatures need, or that scripts ask for."""
    defined = {node.name for node in tree.body if isinstance(node, _DEFINITIONS)}
    lines: list[str] = []
    for node in reversed(tree.body):
        if isinstance(node, ast.Import | ast.ImportFrom):
            kept = copy.copy(node)
            if getattr(node, "module", None) != "__future__":
                kept.names = [a for a in node.names if (needed | asked) & set(_bound_by(a))]
            if kept.names:
                lines.insert(0, ast.unparse(kept))
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            if _assigned(node) & needed and not _names_in(node) & defined:
                needed = needed | _names_in(node)
                lines.insert(0, ast.unparse(node))
            elif names := _assigned(node) & (needed | asked):
                lines.insert(0, _unset(names))
    return lines
