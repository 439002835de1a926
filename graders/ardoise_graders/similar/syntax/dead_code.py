"""Removes what has no effect: lines that never run, and values that nothing uses."""

from bisect import bisect_left
from collections import defaultdict

from ardoise_graders.similar.syntax.tree import JUMPS, Tree, assigned, variables

_CONTROL = ("if", "loop", "each", "do")
_PURE = frozenset(
    "abs bool dict float int len list max min range round set sorted str strlen sum tuple".split()
)
_VALUES = frozenset(
    "variable number text word none nothing + - * / == != < <= tuple list cast_expression "
    "global_statement sizeof_expression negative and or % list_comprehension".split()
)


def remove_unreachable(root: Tree) -> None:
    for block in reversed([each for each in root.walk() if each.kind == "block"]):
        kept: list[Tree] = []
        for statement in block.children:
            kept += _what_runs(statement)
            if kept and kept[-1].kind in JUMPS and kept[-1].kind != "goto_statement":
                break
        block.children = kept


def _what_runs(statement: Tree) -> list[Tree]:
    match statement.kind, statement.children:
        case "if", [test, then, otherwise] if test.kind == "number":
            return (otherwise if test.is_number(0) else then).children
        case ("loop", [test, _]) | (
            "each",
            [_, Tree(kind="range", children=[_, test, Tree(text="1")]), _],
        ) if test.is_number(0):
            return []
        case "=", [left, right] if (
            left.kind == right.kind == "variable" and left.text == right.text
        ):
            return []
        case "try_statement", [body, Tree(children=[Tree(kind="block", children=[])]) as last] if (
            last.kind == "finally_clause"
        ):
            return body.children
        case "assert_statement", [test, *_] if test.kind == "number":
            return []
    return [statement]


def remove_unused(root: Tree, *, is_script: bool) -> None:
    """Keeps the statements that have an effect, and all that they depend on."""
    has_main = not is_script and any(_defined(each) == "main" for each in root.children)
    parents: dict[Tree, Tree] = {}
    setters: defaultdict[str, list[Tree]] = defaultdict(list)
    waiting: list[Tree] = []
    inside: defaultdict[Tree, list[Tree]] = defaultdict(list)

    def visit(block: Tree, owner: Tree) -> None:
        for statement in block.children:
            name = assigned(statement) or _defined(statement)
            if name:
                setters[name].append(statement)
            parents[statement] = owners.get(block, root)
            if statement.kind == "def":
                is_needed = name == "main" if has_main else owner.kind != "def"
            else:
                is_needed = _has_effect(statement) or (
                    is_script and owner.kind != "def" and _is_result(statement)
                )
            if is_needed:
                (waiting if owner is root else inside[owner]).append(statement)
            for inner in statement.blocks():
                owners[inner] = statement
                visit(inner, statement if statement.kind in ("def", "class") else owner)

    owners: dict[Tree, Tree] = {}
    visit(root, root)
    live = {root}
    while waiting:
        if (statement := waiting.pop()) not in live:
            live.add(statement)
            waiting += [parents[statement], *inside.pop(statement, ())]
            for name in variables(statement.header()):
                waiting += setters.pop(name, ())
    for block in (root, *owners):
        block.children = [each for each in block.children if each in live]


def removed(before: list[Tree], root: Tree) -> list[tuple[int, int]]:
    """The ranges of the source of which nothing is left in the tree."""
    left = set(root.walk())
    starts = sorted(each.start_byte for each in left if not each.children and each.kind != "block")
    return [
        (each.start_byte, each.end_byte)
        for each in before
        if each not in left
        and bisect_left(starts, each.start_byte) == bisect_left(starts, each.end_byte)
    ]


def _defined(statement: Tree) -> str | None:
    return statement.children[0].text if statement.kind in ("def", "declare") else None


def _has_effect(statement: Tree) -> bool:
    kind = statement.kind
    if not (assigned(statement) or kind in _CONTROL or kind in _VALUES or kind == "declare"):
        return True
    return any(
        each.children[0].text not in _PURE
        if each.kind == "call"
        else each.kind in ("=", "yield", "await") and each is not statement
        for each in statement.header()
    )


def _is_result(statement: Tree) -> bool:
    """What a script or a notebook computes may be graded, though nothing in it reads it."""
    name = assigned(statement)
    return bool(name and set(variables(statement.children[1].walk())) - {name})
