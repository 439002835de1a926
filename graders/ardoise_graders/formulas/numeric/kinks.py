"""Finds, along one variable, where formulas may change their behaviour: kinks, poles and bounds.

Between two such places each formula is analytic, so agreement at one ordinary point there is
agreement on the whole stretch.
"""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from ardoise_graders.formulas.numeric import roots
from ardoise_graders.formulas.numeric.balls import (
    OutOfReach,
    Undefined,
    as_fraction,
    holds_zero,
    size,
)
from ardoise_graders.formulas.numeric.branches import is_positive, is_whole
from ardoise_graders.formulas.numeric.evaluation import Evaluator, Point, Space
from ardoise_graders.formulas.numeric.roots import Polynomial
from ardoise_graders.formulas.tree import ONE, PI, Node, number, walk

_DEGREE = 12
_MOST_CROSSINGS = 8
_SCALES = [*range(-6, 12), *range(12, 41, 4), -12, -24, 64, 128, 400, 1000]
_GRID = [sign * Fraction(2) ** power * Fraction(73, 64) for power in _SCALES for sign in (1, -1)]
_GRID += [Fraction(n, 2) for n in range(-6, 7)]
_Ratio = tuple[Polynomial, Polynomial]


class Line:
    """One variable moves, and the others stay where they are at a point."""

    def __init__(
        self, space: Space, point: Point, name: str, bits: int, *, is_spare: bool = False
    ) -> None:
        """A spare line repeats another elsewhere, so it gives up slow searches to save work."""
        self._is_spare = is_spare
        self._space = space
        self._point = point
        self._name = name
        self._bits = bits
        self._fixed = Evaluator(space, point, roots.BITS + 90)
        self._ratios: dict[str, _Ratio | None] = {}
        self._searched: set[str] = set()
        self.places: set[Fraction] = set()
        self.turns: set[Fraction] = set()
        """Where a polynomial comes nearest to zero."""

    def search(self, expressions: Iterable[Node]) -> list[Fraction]:
        for node in expressions:
            self._add_zeros(node)
        return sorted(self.places)

    def _add_zeros(self, node: Node) -> None:
        if self._name not in node.variables or node.key in self._searched or node.op == "exp":
            return
        self._searched.add(node.key)
        if not self._space.is_complex and is_positive(node):
            return
        if node.op in ("multiply", "divide", "negate", "abs", "atan"):
            for arg in node.args:
                self._add_zeros(arg)
        elif node.op == "power":
            self._add_zeros(node.args[0])
        elif node.op == "ln":
            self._add_zeros(node.args[0] - ONE)
        elif (ratio := self._ratio(node)) is not None:
            found, turns = roots.roots_and_turns(ratio[0], self._space.budget)
            self.places.update(found)
            self.turns.update(turns)
        elif node.op in ("sin", "cos") and self._ratio(node.args[0]):
            counts = range(-4, 5, 2) if node.op == "sin" else range(-3, 4, 2)
            self.places.update(self._quarter_turns(node.args[0], counts))
        elif self._space.budget.is_ample or not self._is_spare:
            for part in (0, 1) if self._space.is_complex else (0,):
                self._scan(node, part)

    def _ratio(self, node: Node) -> _Ratio | None:
        """The node as one polynomial over another, if it is that, and of modest degree."""
        if node.key not in self._ratios:
            ratio = None
            with suppress(Undefined, OutOfReach):
                ratio = self._as_ratio(node)
            is_modest = ratio and ratio[1] and max(map(len, ratio)) <= _DEGREE + 1
            self._ratios[node.key] = ratio if is_modest else None
        return self._ratios[node.key]

    def _as_ratio(self, node: Node) -> _Ratio | None:
        unit = [Fraction(1)]
        if isinstance(node.value, Fraction):
            return [node.value] if node.value else [], unit
        if self._name not in node.variables:
            ball = self._fixed.value(node)
            if abs(size(ball)) > 1100 and not holds_zero(ball):
                return None
            return (
                None if ball[1][1] else ([] if holds_zero(ball) else [as_fraction(ball[0])], unit)
            )
        if node.op == "variable":
            return [Fraction(0), Fraction(1)], unit
        op, args = node.op, node.args
        if op == "power" and is_whole(args[1]) and 0 < abs(int(args[1].value)) <= _DEGREE:
            count = int(args[1].value)
            op, args = ("multiply" if count > 0 else "divide"), (ONE, *[args[0]] * abs(count))
        if op not in ("add", "multiply", "divide", "negate"):
            return None
        ratio = self._ratio(args[0])
        if ratio and op == "negate":
            return [-one for one in ratio[0]], ratio[1]
        for arg in args[1:]:
            other = self._ratio(arg)
            if ratio is None or other is None or max(map(len, ratio)) > _DEGREE + 1:
                return None
            ratio = self._combined(op, ratio, other)
        return ratio

    def _combined(self, op: str, a: _Ratio, b: _Ratio) -> _Ratio:
        def times(p: Polynomial, q: Polynomial) -> Polynomial:
            return p if q == [1] else roots.multiply(p, q, self._space.budget)

        if op == "add":
            return roots.add(times(a[0], b[1]), times(b[0], a[1])), times(a[1], b[1])
        top, bottom = b if op == "multiply" else b[::-1]
        return times(a[0], top), times(a[1], bottom)

    def _quarter_turns(self, angle: Node, counts: range = range(-4, 5)) -> list[Fraction]:
        """Where an angle is a multiple of π/2, from -2π to 2π."""
        found: list[Fraction] = []
        for count in counts:
            ratio = self._ratio(angle - number(Fraction(count, 2)) * PI)
            found += roots.roots_and_turns(ratio[0], self._space.budget)[0] if ratio else []
        return found

    def _landmarks(self, node: Node) -> set[Fraction]:
        """Where a dip too narrow for the grid would be: at the zeros and turns of its parts."""
        marks: set[Fraction] = set()
        for inner in walk(node):
            if self._name not in inner.variables:
                continue
            if inner.op in ("sin", "cos"):
                marks.update(self._quarter_turns(inner.args[0]))
            elif inner.op == "add" and (ratio := self._ratio(inner)):
                marks.update(*roots.roots_and_turns(ratio[0], self._space.budget))
        return marks

    def _scan(self, node: Node, part: int) -> None:
        def at(x: Fraction, precision: int = self._bits + 60) -> Fraction:
            self._space.budget.spend(30)
            ball = Evaluator(self._space, {**self._point, self._name: x}, precision).value(node)
            if ball[2] > -20 and holds_zero(ball):
                raise OutOfReach
            value = ball[1] if part else ball[0]
            if holds_zero(ball) or not value[1]:
                return Fraction(0)
            # Far from a root, the sign is all that counts.
            exponent = max(-1500, min(value[2], 1500))
            return as_fraction((*value[:2], exponent, value[3]))

        known = sorted(self.places)
        marks = self._landmarks(node)
        beside = {x + side * (abs(x) + 1) / 2**40 for x in known for side in (-1, 1)}
        values: list[tuple[Fraction, Fraction | None]] = []
        for x in sorted({*_GRID, *marks, *known, *beside, *self._space.domain(self._name).bounds}):
            try:
                values.append((x, at(x)))
            except (Undefined, OutOfReach):
                values.append((x, None))
        self._space.budget.spend(20 * len(values))
        for before, (x, value), after in zip(values, values[1:], values[2:], strict=False):
            if value == 0 and (before[1] or after[1]):
                self.places.add(x)
        crossings = [
            (a, at_a, b, at_b)
            for (a, at_a), (b, at_b) in pairwise(values)
            if at_a and at_b and (at_a < 0) != (at_b < 0)
        ]
        # A periodic expression has no end of them. Those near the origin stand for the rest.
        for crossing in sorted(crossings, key=lambda one: abs(one[0]))[:_MOST_CROSSINGS]:
            with suppress(Undefined, OutOfReach):
                self._space.budget.spend(1500)
                self.places.add(roots.refine(at, *crossing, self._bits))
