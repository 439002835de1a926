"""Compares equations, inequalities and intervals by the points that satisfy them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from ardoise_graders.formulas import limits
from ardoise_graders.formulas.numeric import roots
from ardoise_graders.formulas.numeric.balls import OutOfReach, Undefined
from ardoise_graders.formulas.numeric.branches import critical
from ardoise_graders.formulas.numeric.evaluation import Evaluator, Point, Space, Value
from ardoise_graders.formulas.numeric.kinks import Line
from ardoise_graders.formulas.numeric.points import (
    beside,
    between,
    combinations,
    distinct,
    inside,
    names_in,
    ordinary,
)
from ardoise_graders.formulas.numeric.primitives import in_primitives
from ardoise_graders.formulas.tree import INFINITY, ONE, Node, joined, variable, walk

_SIGNS = {"<": (-1,), "≤": (-1, 0), "=": (0,), "≠": (-1, 1), "≥": (0, 1), ">": (1,)}
_BOUND_BITS = 190
_FURTHER_LINES = 9


def as_tests(node: Node, subject: str) -> Node:
    """A reading as `and`, `or` and `not` of `test` nodes, each of which compares a tree with 0."""
    x, op, args = variable(subject), node.op, node.args
    if op == "relation":
        pairs = zip(pairwise(args), str(node.value), strict=True)
        return joined("and", [_test(left, sign, right) for (left, right), sign in pairs])
    if op == "interval":
        left, right = (
            "≤" if one == closed else "<" for one, closed in zip(str(node.value), "[]", strict=True)
        )
        return Node("and", _test(args[0], left, x), _test(x, right, args[1]))
    if op == "set":
        return joined(
            "or", [_test(x, "=", member) for member in args] or [Node("test", ONE, value="=")]
        )
    first, *rest = (as_tests(arg, subject) for arg in args)
    if op == "without":
        return Node("and", first, *(Node("not", one) for one in rest))
    return Node("or" if op in ("or", "union") else "and", first, *rest)


def _test(left: Node, sign: str, right: Node) -> Node:
    if left == INFINITY or right == -INFINITY:
        return Node("test", ONE, value=sign)
    if left == -INFINITY or right == INFINITY:
        return Node("test", -ONE, value=sign)
    return Node("test", in_primitives(left - right), value=sign)


def _holds(node: Node, evaluator: Evaluator) -> bool:
    if node.op == "not":
        return not _holds(node.args[0], evaluator)
    if node.op != "test":
        return (all if node.op == "and" else any)(_holds(arg, evaluator) for arg in node.args)
    try:
        ball = evaluator.value(node.args[0])
    except Undefined:
        return False
    if evaluator.is_zero(ball):
        return 0 in _SIGNS[str(node.value)]
    if ball[1][1]:
        return node.value == "≠"
    return (-1 if ball[0][0] else 1) in _SIGNS[str(node.value)]


@dataclass(frozen=True)
class Sample:
    point: Point
    name: str
    """The variable that moves."""
    truths: tuple[bool, ...]
    """Of each condition."""
    stretch: tuple[Fraction, Fraction] | None
    """The values that it stands for. None for a bound, which stands for itself."""


def sweeps(conditions: Sequence[Node], space: Space) -> Iterator[list[Sample]]:
    """Lines across the conditions, each sampled at every bound and between them, in order."""
    names = names_in(*conditions) or ("x",)
    tested = [node.args[0] for node in walk(*conditions) if node.op == "test"]
    watched = [*critical(*tested), *tested]
    pools: dict[str, list[Value]] = {}

    def across(base: Point) -> Iterator[list[Sample]]:
        for name in names:
            line, domain = Line(space, base, name, roots.BITS), space.domain(name)
            places = line.search(watched)
            if name not in pools and len(names) > 1:
                turns = [beside(x) for x in sorted(line.turns) if domain.holds(beside(x))]
                pools[name] = [*turns, *between(places, domain), base[name]]
            yield list(_samples(conditions, space, base, name, places))

    for turn in range(3 if len(names) > 1 else 1):
        yield from across(ordinary(space, names, turn))
    if len(names) > 1:
        for base in combinations(pools, _FURTHER_LINES if len(names) < 4 else 2):
            yield from across(base)


def _samples(
    conditions: Sequence[Node], space: Space, base: Point, name: str, places: list[Fraction]
) -> Iterator[Sample]:
    domain = space.domain(name)
    cuts = distinct([*places, *domain.bounds], _BOUND_BITS - 20) or [Fraction(0)]
    stops: list[tuple[Fraction, tuple[Fraction, Fraction] | None]] = []
    if domain.is_integer:
        stops = [(x, (x - 1, x + 1)) for x in between([*cuts, Fraction(0)], domain)]
    else:
        for low, high in pairwise([cuts[0] - 2, *cuts, cuts[-1] + 2]):
            stops += [*((x, (low, high)) for x in inside(low, high)), (high, None)]
        stops.pop()
    for x, stretch in stops:
        if not domain.holds(_snapped(x, domain.bounds)):
            continue
        point = {**base, name: x}
        evaluator = Evaluator(space, point, roots.BITS + 90)
        if stretch is None:
            evaluator.blur(variable(name), _BOUND_BITS)
        try:
            truths = tuple(_holds(condition, evaluator) for condition in conditions)
        except OutOfReach:
            if abs(x) < 3:
                raise limits.TooComplex from None
            continue
        yield Sample(point, name, truths, stretch)


def _snapped(x: Fraction, bounds: list[Fraction]) -> Fraction:
    """A root such as π, found by calculation, may be the bound of the domain."""
    return next((one for one in bounds if len(distinct([one, x], _BOUND_BITS - 20)) == 1), x)
