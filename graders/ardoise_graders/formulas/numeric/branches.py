"""What the shape of a tree in primitives tells of its kinks, before any evaluation."""

from collections.abc import Iterator
from fractions import Fraction

from ardoise_graders.formulas.tree import I, Node, number, walk


def is_whole(node: Node) -> bool:
    return isinstance(node.value, Fraction) and node.value.denominator == 1


def is_positive(node: Node, *, or_zero: bool = False) -> bool:
    """Wherever it is defined, if every step is real. False where that takes more than a glance."""
    op, args = node.op, node.args
    if isinstance(node.value, Fraction):
        return node.value > 0
    if op == "add":
        return all(is_positive(arg, or_zero=True) for arg in args) and (
            or_zero or any(map(is_positive, args))
        )
    if op in ("multiply", "divide"):
        return all(is_positive(arg, or_zero=or_zero) for arg in args)
    if op == "power":
        exponent = args[1].value
        is_even = (
            isinstance(exponent, Fraction) and exponent.numerator * exponent.denominator % 2 == 0
        )
        return (or_zero and is_even) or is_positive(args[0], or_zero=or_zero)
    return op == "exp" or (op == "abs" and or_zero) or (op == "constant" and node != I)


def critical(*trees: Node) -> Iterator[Node]:
    """The expressions whose zeros matter, the inner ones first."""
    for node in walk(*trees):
        if not node.variables:
            continue
        if node.op in ("abs", "ln"):
            yield node.args[0]
        elif node.op == "divide":
            yield node.args[1]
        elif node.op == "power" and not (is_whole(node.args[1]) and is_positive(node.args[1])):
            yield node.args[0]
        elif node.op in ("floor", "factorial"):
            yield from (node.args[0] - number(step) for step in range(-2, 3))


def has_branches(*trees: Node, is_complex: bool) -> bool:
    """Without any, a formula is one analytic function, whatever its poles."""

    def may_vanish(node: Node) -> bool:
        return bool(node.variables) and (is_complex or not is_positive(node))

    for node in walk(*trees):
        op = node.op
        if op == "floor":
            return True
        if op in ("abs", "ln") or (op == "power" and not is_whole(node.args[1])):
            if may_vanish(node.args[0]):
                return True
        # An arctangent jumps where its argument has a pole.
        elif (
            op == "atan" and node.variables and (is_complex or any(map(may_vanish, critical(node))))
        ):
            return True
    return False
