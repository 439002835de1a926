"""The `files=` of an author's file, found before it runs, since its top level may open them."""

import ast

_DECLARATIONS = ("reference", "program", "variables")


def named_files(source: str) -> list[str]:
    """Those written as a list of strings, in place or in a top-level variable."""
    tree = ast.parse(source)
    variables = {
        ast.unparse(statement.targets[0]): statement.value
        for statement in tree.body
        if isinstance(statement, ast.Assign)
    }

    def strings(node: ast.expr, seen: frozenset[str]) -> list[str]:
        match node:
            case ast.Constant(str(name)):
                return [name]
            case ast.List(elements) | ast.Tuple(elements):
                return [name for element in elements for name in strings(element, seen)]
            case ast.Name(name) if name in variables and name not in seen:
                return strings(variables[name], seen | {name})
        return []

    return [
        name
        for call in ast.walk(tree)
        if isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1] in _DECLARATIONS
        for keyword in call.keywords
        if keyword.arg == "files"
        for name in strings(keyword.value, frozenset())
    ]
