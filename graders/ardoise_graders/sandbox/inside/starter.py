"""Starter code: the references' signatures and docstrings, and the imports that those need."""

import ast
import copy


def starter(source: str, names: list[str]) -> str:
    tree = ast.parse(source)
    definitions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    stubs = [
        _stub(definitions[name], source) if name in definitions else f"def {name}(*args):\n    pass"
        for name in names
    ]
    needed = {
        node.id
        for stub in stubs
        for node in ast.walk(ast.parse(stub))
        if isinstance(node, ast.Name)
    }
    preamble = "\n".join(_preamble(tree, needed - set(names)))
    return "\n\n\n".join(filter(None, [preamble, *stubs])) + "\n"


def _stub(definition: ast.FunctionDef, source: str) -> str:
    bare = copy.copy(definition)
    bare.decorator_list, bare.body = [], [ast.Pass()]
    lines = [ast.unparse(bare).rpartition("\n")[0]]
    first = definition.body[0]
    if ast.get_docstring(definition) is not None:
        lines.append(f"    {ast.get_source_segment(source, first)}")
    return "\n".join([*lines, "    pass"])


def _preamble(tree: ast.Module, needed: set[str]) -> list[str]:
    """The imports and constants that annotations and default values mention."""
    lines: list[str] = []
    for node in reversed(tree.body):
        if isinstance(node, ast.Import | ast.ImportFrom):
            kept = copy.copy(node)
            if getattr(node, "module", None) != "__future__":
                kept.names = [a for a in node.names if (a.asname or a.name.split(".")[0]) in needed]
            if kept.names:
                lines.insert(0, ast.unparse(kept))
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in needed:
            needed = needed | {n.id for n in ast.walk(node.value) if isinstance(n, ast.Name)}
            lines.insert(0, ast.unparse(node))
    return lines
