"""One form for the expressions that mean the same."""

import operator
from collections.abc import Callable

from ardoise_graders.similar.syntax.tree import Placed, Tree, number

_SYNONYMS = {"&&": "and", "||": "or", "<>": "!=", "is": "==", "is not": "!="}
_FLIPPED = {">": "<", ">=": "<="}
_OPPOSITE = {"==": "!=", "!=": "==", "in": "not in", "not in": "in"}
_OPPOSITE_FLIPPED = {"<": "<=", "<=": "<"}
_DUAL = {"and": "or", "or": "and"}
_CONDITIONS = {*_OPPOSITE, *_OPPOSITE_FLIPPED, *_DUAL, "number"}
_NEUTRAL = {"+": 0, "-": 0, "*": 1, "/": 1}
_COMPUTED: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
}


def binary(sign: str, at: Placed, left: Tree, right: Tree) -> Tree:
    sign = _SYNONYMS.get(sign, sign)
    if sign in _FLIPPED:
        sign, left, right = _FLIPPED[sign], right, left
    if sign in _DUAL:
        left, right = condition(left), condition(right)
    return Tree(sign, at, left, right)


def condition(tree: Tree) -> Tree:
    return tree if tree.kind in _CONDITIONS else Tree("!=", tree, tree, number(0, tree))


def negation(tree: Tree) -> Tree:
    tree = condition(tree)
    if tree.kind == "number":
        return number(tree.is_number(0), tree)
    if tree.kind in _OPPOSITE:
        return Tree(_OPPOSITE[tree.kind], tree, *tree.children)
    if tree.kind in _DUAL:
        return Tree(_DUAL[tree.kind], tree, *map(negation, tree.children))
    return Tree(_OPPOSITE_FLIPPED[tree.kind], tree, *reversed(tree.children))


def is_negative(tree: Tree) -> bool:
    """True of exactly one of a condition and its negation."""
    return tree.kind in ("!=", "not in", "<=", "or")


def literal_number(text: str, at: Placed) -> Tree:
    digits = text.lower().rstrip("ul")
    try:
        return number(
            int(digits, 0) if digits[:2] in ("0x", "0b") else float(digits.rstrip("f")), at
        )
    except ValueError:
        return Tree("word", at, text=text)


def simplify(root: Tree) -> None:
    """Computes what is constant, and drops what is neutral, such as `+ 0`."""
    for tree in reversed(root.walk()):
        if not tree.children:
            continue
        if tree.kind == "negative" and tree.children[0].kind == "number":
            tree.become(number(-float(tree.children[0].text), tree))
        elif tree.kind == "choice" and [each.text for each in tree.children[1:]] == ["1", "0"]:
            tree.become(tree.children[0])
        elif tree.kind == "choice" and is_negative(tree.children[0]):
            test, then, otherwise = tree.children
            tree.children = [negation(test), otherwise, then]
        elif len(tree.children) == 2 and (simpler := _simpler(tree, *tree.children)):
            tree.become(simpler)


def _simpler(tree: Tree, left: Tree, right: Tree) -> Tree | None:
    kind = tree.kind
    if kind in _COMPUTED and left.kind == right.kind == "number":
        return number(_COMPUTED[kind](float(left.text), float(right.text)), tree)
    is_twice = left.kind == right.kind == "variable" and left.text == right.text
    if is_twice and kind in ("==", "!=", "<", "<="):
        return number(kind in ("==", "<="), tree)
    if kind in ("==", "!=") and left.kind in _CONDITIONS and right.is_number(0):
        return left if kind == "!=" else negation(left)
    if kind in _NEUTRAL and right.is_number(_NEUTRAL[kind]):
        return left
    if kind in ("+", "*") and left.is_number(_NEUTRAL[kind]):
        return right
    if kind == "+" and right.kind == "number" and right.text.startswith("-"):
        return Tree("-", tree, left, number(-float(right.text), right))
    if kind in _OPPOSITE_FLIPPED and left.kind == "-" and right.is_number(0):
        return Tree(kind, tree, *left.children)
    if kind in _OPPOSITE_FLIPPED and right.kind == "-" and left.is_number(0):
        return Tree(kind, tree, *reversed(right.children))
    if (kind, right.kind) in (("<", "+"), ("<=", "-")) and right.children[-1].is_number(1):
        return Tree(_OPPOSITE_FLIPPED[kind], tree, left, right.children[0])
    if kind in _DUAL:
        for constant, other in ((left, right), (right, left)):
            if constant.kind == "number":
                return constant if constant.is_number(0) == (kind == "and") else other
    return None
