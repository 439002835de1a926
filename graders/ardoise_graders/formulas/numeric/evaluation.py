"""The value of a tree at a point."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from ardoise_graders.formulas.domains import REAL, Domain
from ardoise_graders.formulas.limits import Budget
from ardoise_graders.formulas.numeric.balls import Arithmetic, Ball, negated, size
from ardoise_graders.formulas.tree import Node

Value = Fraction | tuple[Fraction, Fraction]
"""A real number, or the two parts of a complex one."""
Point = Mapping[str, Value]
PRECISION = 192


@dataclass(frozen=True)
class Space:
    """Where formulas are compared, and with how much work."""

    domains: Mapping[str, Domain]
    is_complex: bool
    """Whether a step of the calculation may leave the real numbers."""
    budget: Budget

    def domain(self, name: str) -> Domain:
        return self.domains.get(name, REAL)


class Evaluator(Arithmetic):
    """For trees in primitives. It raises `Undefined` and `OutOfReach`."""

    def __init__(self, space: Space, point: Point, precision: int = PRECISION) -> None:
        super().__init__(precision, space.is_complex, space.budget)
        self._point = point
        self._known: dict[str, Ball] = {}
        space.budget.spend(10)

    def blur(self, name: Node, bits: int) -> None:
        """Takes a variable as known to so many bits only, as a computed root is."""
        real, imaginary, _ = ball = self.value(name)
        self._known[name.key] = real, imaginary, max(size(ball), -bits // 2) - bits

    def value(self, node: Node) -> Ball:
        ball = self._known.get(node.key)
        if ball is None:
            ball = self._known[node.key] = self._compute(node)
        return ball

    def _compute(self, node: Node) -> Ball:
        op = node.op
        self.budget.spend(self.step_cost * (len(node.args) or 1))
        if op == "number":
            return self.number(node.value)  # type: ignore[arg-type]
        if op == "variable":
            given = self._point[node.value]  # type: ignore[index]
            if not isinstance(given, tuple):
                return self.number(given)
            real, imaginary = map(self.number, given)
            return real[0], imaginary[0], max(real[2], imaginary[2]) + 1
        if op == "constant":
            return self.constant(str(node.value))
        operands = [self.value(arg) for arg in node.args]
        if op == "add":
            return self.total(operands)
        if op == "multiply":
            return reduce(self.multiply, operands)
        if op == "negate":
            return negated(operands[0])
        if op == "power":
            exact = node.args[1].value
            return self.power(operands[0], operands[1], None if isinstance(exact, str) else exact)
        return getattr(self, op)(*operands)  # type: ignore[no-any-return]
