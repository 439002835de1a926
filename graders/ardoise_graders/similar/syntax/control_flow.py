"""One form for the branches and loops that do the same."""

from ardoise_graders.similar.syntax.expressions import binary, condition, is_negative, negation
from ardoise_graders.similar.syntax.tree import JUMPS, Tree, assigned, variables


def unify_loops(root: Tree) -> None:
    for block in reversed([each for each in root.walk() if each.kind == "block"]):
        kept: list[Tree] = []
        for statement in block.children:
            if not _fold_into_comprehension(kept, statement):
                kept += _as_while(statement)
        block.children = kept


def _as_while(loop: Tree) -> list[Tree]:
    match loop.kind, loop.children:
        case "each", [Tree(kind="variable") as i, Tree(kind="range") as values, body]:
            start, stop, step = values.children
            sign = ">" if step.text.startswith("-") else "<"
            body.children.append(Tree("=", i, i.copy(), binary("+", i, i.copy(), step)))
            test = binary(sign, values, i.copy(), stop)
            return [Tree("=", i, i, start), Tree("loop", loop, test, body)]
        case "loop", [test, Tree(children=[Tree(kind="if") as first, *rest]) as body]:
            exit_test, then, otherwise = first.children
            if test.is_number(1) and [each.kind for each in then.children] == ["break"]:
                body.children = otherwise.children + rest
                loop.children[0] = negation(exit_test)
        case "if", [test, Tree(children=[Tree(kind="do") as inner]), Tree(children=[])]:
            if _outline(test) == _outline(inner.children[0]):
                return [Tree("loop", loop, *inner.children)]
    return [loop]


def _outline(tree: Tree) -> list[tuple[str, str]]:
    return [(each.kind, each.text) for each in tree.walk()]


def _fold_into_comprehension(before: list[Tree], loop: Tree) -> bool:
    """A loop that only appends to a list that starts empty."""
    if loop.kind != "each":
        return False
    target, values, body = loop.children
    clauses = [Tree("for_in_clause", loop, target, values)]
    match body.children:
        case [Tree(kind="if", children=[test, then, Tree(children=[])])]:
            clauses.append(Tree("if_clause", test, test))
            body = then
    match body.children:
        case [Tree(kind="call", children=[Tree(children=[owner, Tree(text="append")]), value])]:
            for index, earlier in reversed(list(enumerate(before))):
                if owner.text in variables(earlier.walk()):
                    start = earlier.children[1] if assigned(earlier) == owner.text else None
                    if start is None or start.kind != "list" or start.children:
                        return False
                    del before[index]
                    comprehension = Tree("list_comprehension", loop, value, *clauses)
                    before.append(Tree("=", loop, owner, comprehension))
                    return True
    return False


def unify_branches(block: Tree) -> None:
    """What follows an early exit becomes the other branch, and each test is made positive."""
    statements = block.children
    for index, statement in enumerate(statements):
        _choice_as_if(statement)
        if statement.kind == "if":
            _, then, otherwise = statement.children
            if _exits(then) != _exits(otherwise):
                (otherwise if _exits(then) else then).children += statements[index + 1 :]
                del statements[index + 1 :]
            _merge_nested(statement)
        for inner in statement.blocks():
            unify_branches(inner)
        if statement.kind == "if":
            test, then, otherwise = statement.children
            if is_negative(test := condition(test)):
                test, then, otherwise = negation(test), otherwise, then
            statement.children = [test, then, otherwise]


def _exits(block: Tree) -> bool:
    if not block.children:
        return False
    last = block.children[-1]
    return last.kind in JUMPS or (last.kind == "if" and all(map(_exits, last.children[1:])))


def _choice_as_if(statement: Tree) -> None:
    if statement.kind in ("=", "return") and statement.children:
        *target, value = statement.children
        if value.kind == "choice":
            test, *values = value.children
            branches = [Tree(statement.kind, v, *(t.copy() for t in target), v) for v in values]
            statement.become(Tree("if", statement, test, *(Tree("block", b, b) for b in branches)))


def _merge_nested(statement: Tree) -> None:
    match statement.children:
        case [
            outer,
            Tree(children=[Tree(kind="if", children=[inner, then, Tree(children=[])])]),
            Tree(children=[]) as otherwise,
        ]:
            statement.children = [binary("and", outer, outer, inner), then, otherwise]
