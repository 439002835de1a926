"""Every function in terms of a few, so that domains, kinks and derivatives are stated once."""

from collections.abc import Callable
from functools import lru_cache

from ardoise_graders.formulas.tree import HALF, ONE, PI, TWO, ZERO, E, I, Node, number, rational


def _sqrt(a: Node) -> Node:
    return a**HALF


def _asin(a: Node) -> Node:
    return TWO * Node("atan", a / (ONE + _sqrt(ONE - a**TWO)))


def _exp(a: Node) -> Node:
    return Node("exp", a)


def _sinh(a: Node) -> Node:
    return (_exp(a) - _exp(-a)) / TWO


def _cosh(a: Node) -> Node:
    return (_exp(a) + _exp(-a)) / TWO


def _asinh(a: Node) -> Node:
    return Node("ln", a + _sqrt(a**TWO + ONE))


def _acosh(a: Node) -> Node:
    return Node("ln", a + _sqrt(a + ONE) * _sqrt(a - ONE))


def _atanh(a: Node) -> Node:
    return (Node("ln", ONE + a) - Node("ln", ONE - a)) / TWO


def _power(base: Node, exponent: Node) -> Node:
    if base == E:
        return _exp(exponent)
    exact = None if exponent.op == "number" else rational(exponent)
    return base ** (exponent if exact is None else number(exact))


_DEFINITIONS: dict[str, Callable[..., Node]] = {
    "power": _power,
    "sqrt": _sqrt,
    "root": lambda a, index: _power(a, ONE / index),
    "log": lambda a, base: Node("ln", a) / Node("ln", base),
    "ceil": lambda a: -Node("floor", -a),
    "re": lambda a: (a + Node("conj", a)) / TWO,
    "im": lambda a: (a - Node("conj", a)) / (TWO * I),
    "tan": lambda a: Node("sin", a) / Node("cos", a),
    "cot": lambda a: Node("cos", a) / Node("sin", a),
    "sec": lambda a: ONE / Node("cos", a),
    "csc": lambda a: ONE / Node("sin", a),
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": lambda a: _sinh(a) / _cosh(a),
    "coth": lambda a: _cosh(a) / _sinh(a),
    "sech": lambda a: ONE / _cosh(a),
    "csch": lambda a: ONE / _sinh(a),
    "asin": _asin,
    "acos": lambda a: PI / TWO - _asin(a),
    "acot": lambda a: Node("atan", ONE / a) if a != ZERO else PI / TWO,
    "asec": lambda a: PI / TWO - _asin(ONE / a),
    "acsc": lambda a: _asin(ONE / a),
    "asinh": _asinh,
    "acosh": _acosh,
    "atanh": _atanh,
    "acoth": lambda a: _atanh(ONE / a),
    "asech": lambda a: _acosh(ONE / a),
    "acsch": lambda a: _asinh(ONE / a),
}


@lru_cache(maxsize=64)
def in_primitives(node: Node) -> Node:
    """With only arithmetic, exp, ln, sin, cos, atan, abs, floor, factorial and conj."""
    return _lowered(node)


def _lowered(node: Node) -> Node:
    if not node.args:
        return node
    if definition := _DEFINITIONS.get(node.op):
        return definition(*map(_lowered, node.args))
    return node.rebuilt(_lowered)


class NoDerivative(Exception):
    """A factorial or a conjugate of the variable has none among the primitives."""


def derivative(node: Node, name: str) -> Node:
    """Of a tree in primitives. It is not simplified, as it is only evaluated."""
    if name not in node.variables or node.op == "floor":
        return ZERO
    if node.op == "variable":
        return ONE
    a, b = node.args[0], node.args[-1]
    if node.op == "add":
        return Node("add", *(derivative(arg, name) for arg in node.args))
    if node.op == "multiply":
        b = Node("multiply", *node.args[1:]) if len(node.args) > 2 else b
        if len(node.args) > 20:
            raise NoDerivative
        return derivative(a, name) * b + a * derivative(b, name)
    slope = derivative(a, name)
    match node.op:
        case "negate":
            return -slope
        case "divide":
            return (slope - node * derivative(b, name)) / b
        case "power" if name not in b.variables:
            return b * _power(a, b - ONE) * slope
        case "power":
            return node * (derivative(b, name) * Node("ln", a) + b * slope / a)
        case "exp":
            return node * slope
        case "ln":
            return slope / a
        case "sin":
            return Node("cos", a) * slope
        case "cos":
            return -Node("sin", a) * slope
        case "atan":
            return slope / (ONE + a**TWO)
        case "abs":
            return a / node * slope
    raise NoDerivative
