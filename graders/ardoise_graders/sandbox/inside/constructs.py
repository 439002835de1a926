"""Finds loops, comprehensions and recursion in a source, without running it."""

import ast
from collections.abc import Collection, Iterator, Sequence

from ardoise_graders.source_rules import REQUIRED

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_WORDS: dict[type[ast.AST], str] = {
    ast.For: "for",
    ast.AsyncFor: "for",
    ast.While: "while",
    **dict.fromkeys(_COMPREHENSIONS, "comprehension"),
}
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def broken_rules(statements: Sequence[ast.stmt], rules: Collection[str]) -> list[tuple[str, int]]:
    """Each rule with a line that breaks it, or 0 for a construct that is absent."""
    nodes = [node for statement in statements for node in ast.walk(statement)]
    found = [(_WORDS[type(n)], getattr(n, "lineno", 1)) for n in nodes if type(n) in _WORDS]
    if "recursion" in rules or f"{REQUIRED}recursion" in rules:
        found += [("recursion", line) for line in _recursive_lines(nodes)]
    loops = {"for", "while"} | (set() if f"{REQUIRED}comprehension" in rules else {"comprehension"})
    broken = [(word, line) for word, line in found if word in rules]
    broken += [("loops", line) for word, line in found if word in loops and "loops" in rules]
    used = {REQUIRED + word for word, _ in found}
    absent = [(rule, 0) for rule in rules if rule.startswith(REQUIRED) and rule not in used]
    # A function that is not there at all is reported as missing.
    return broken + absent if nodes else []


def _recursive_lines(nodes: list[ast.AST]) -> Iterator[int]:
    """Of the functions that lead back to themselves. A method is known as `.name`."""
    methods = {each for node in nodes if isinstance(node, ast.ClassDef) for each in node.body}
    functions: list[tuple[str, _Function]] = []
    for node in nodes:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                functions.append((f".{node.name}" if node in methods else node.name, node))
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as value):
                functions.append((name, value))
    uses: dict[str, set[str]] = {}
    for name, function in functions:
        uses.setdefault(name, set()).update(_used_by(function))
    for name, function in functions:
        reached, waiting = set(), list(uses[name])
        while waiting:
            if (other := waiting.pop()) not in reached:
                reached.add(other)
                waiting += uses.get(other, ())
        if name in reached:
            yield function.lineno


def _used_by(function: _Function) -> set[str]:
    """`total = 0` inside `total` is a variable, and `super().size()` is another method."""
    nodes = list(ast.walk(function))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    variables = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    variables |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    return ({name.id for name in names} - variables) | {
        f".{each.attr}"
        for each in called
        if isinstance(each, ast.Attribute)
        and not each.attr.startswith("__")
        and not ast.unparse(each.value).startswith("super(")
    }
