"""Makes a case's values hold, in code that sets the given names to data of its own."""

import ast
from collections.abc import Collection

GIVEN = "__given__"
"""A global that the changed code calls with a name, for a new copy of the case's value."""


def keep_given(tree: ast.Module, given: Collection[str]) -> ast.Module:
    """`prices = [3, 1]` takes the case's value, unevaluated. `prices = sorted(prices)` stays."""
    tree.body = _Rewriter(frozenset(given)).block(tree.body)
    return ast.fix_missing_locations(tree)


def shaped(statement: ast.stmt) -> set[str]:
    """The names that it sets, or whose value it may change, as `table.append(x)` does."""
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                names.add(name)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
            case ast.Call(func=ast.Attribute(value=owner)) | (
                ast.Attribute(value=owner, ctx=ast.Store() | ast.Del())
                | ast.Subscript(value=owner, ctx=ast.Store() | ast.Del())
            ):
                while isinstance(owner, ast.Attribute | ast.Subscript):
                    owner = owner.value
                names |= {owner.id} if isinstance(owner, ast.Name) else set()
    return names


class _Rewriter:
    def __init__(self, given: frozenset[str]) -> None:
        self._given = given
        self._origins = {name: {name} for name in given}
        """For each variable, the given names that it was computed from."""
        self._read: set[str] = set()
        self._modules: set[str] = set()

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        return [each for statement in statements for each in self._rewritten(statement)]

    def _rewritten(self, node: ast.stmt) -> list[ast.stmt]:
        match node:
            case ast.Assign(targets=targets, value=value):
                return self._assignment(node, targets, value)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                return self._assignment(node, [target], value)
            case ast.If() if not self._origins_of(node.test):
                node.body, node.orelse = self.block(node.body), self.block(node.orelse)
            case ast.Try():
                node.body = self.block(node.body)
            case ast.With() if not any(map(self._origins_of, node.items)):
                node.body = self.block(node.body)
                # The file that it would open may be on the student's computer only.
                if all(map(_is_reset, node.body)):
                    return node.body
            case ast.Import():
                self._modules |= {alias.asname or alias.name for alias in node.names}
            case _:
                self._note(node, self._origins_of(node))
        return [node]

    def _assignment(
        self, node: ast.stmt, targets: list[ast.expr], value: ast.expr
    ) -> list[ast.stmt]:
        origins = self._origins_of(value)
        names = [each for target in targets for each in ast.walk(target) if type(each) is ast.Name]
        stored = [each.id for each in names if isinstance(each.ctx, ast.Store)]
        # From another given name, it is sample data only if nothing has used it yet.
        own_data = [
            name
            for name in stored
            if name in self._given and not (origins and name in origins | self._read)
        ]
        resets = [_reset(name, node) for name in own_data]
        if own_data and len(own_data) == len(names):
            return resets
        self._note(node, self._origins_of(node))
        return [node, *resets]

    def _note(self, node: ast.stmt, origins: set[str]) -> None:
        self._read |= origins
        for name in shaped(node) - self._modules:
            self._origins[name] = self._origins.get(name, set()) | origins

    def _origins_of(self, node: ast.AST) -> set[str]:
        names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
        read = (each.id for each in names if isinstance(each.ctx, ast.Load))
        return {origin for name in read for origin in self._origins.get(name, ())}


def _reset(name: str, place: ast.stmt) -> ast.stmt:
    call = ast.Call(ast.Name(GIVEN, ast.Load()), [ast.Constant(name)], [])
    return ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], call), place)


def _is_reset(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(value=ast.Call(func=ast.Name(id=name))):
            return name == GIVEN
    return False
