"""Trees as sympy's polynomials, in which `sin(x)`, `√2` and `i` are letters like `x`.

Every product is bounded before it is made, and sympy is imported on first use.
"""

import math
import random
from collections.abc import Collection
from fractions import Fraction
from functools import cache
from typing import Any

from ardoise_graders.formulas import limits
from ardoise_graders.formulas.limits import Budget, TooComplex
from ardoise_graders.formulas.tree import Node, rational

Polynomial = Any
"""sympy's `PolyElement`, with whole coefficients."""
Ratio = tuple[Polynomial, Polynomial]
_LINES = 3


def whole_exponent(node: Node) -> int | None:
    exponent = rational(node.args[1]) if node.op == "power" else None
    return int(exponent) if exponent is not None and exponent.denominator == 1 else None


def _operands(node: Node) -> tuple[Node, ...] | None:
    if node.op in ("add", "multiply", "negate", "divide", "number"):
        return node.args
    return node.args[:1] if whole_exponent(node) is not None else None


def letters_of(node: Node) -> list[Node]:
    operands = _operands(node)
    if operands is None:
        return [node]
    return list(dict.fromkeys(letter for arg in operands for letter in letters_of(arg)))


@cache
def _ring(count: int) -> Any:
    from sympy import ZZ, ring

    return ring([f"g_{index}" for index in range(count)], ZZ)[0]


def degree(polynomial: Polynomial, letters: Collection[int] | None = None) -> int:
    """In all the letters together, or in those with these indices."""
    chosen = range(polynomial.ring.ngens) if letters is None else letters
    return max((sum(powers[index] for index in chosen) for powers in polynomial), default=0)


class Algebra:
    def __init__(self, node: Node, budget: Budget) -> None:
        self.letters = letters_of(node)
        if len(self.letters) > limits.VARIABLES:
            raise TooComplex
        self.ring = _ring(len(self.letters) or 1)
        self._budget = budget

    def ratio(self, node: Node) -> Ratio:
        """The numerator and the denominator, with nothing cancelled."""
        one = self.ring.one
        if isinstance(node.value, Fraction):
            return one * node.value.numerator, one * node.value.denominator
        operands = _operands(node)
        if operands is None:
            return self.ring.gens[self.letters.index(node)], one
        (top, bottom), *others = map(self.ratio, operands)
        if node.op == "negate":
            return -top, bottom
        op = node.op
        if (exponent := whole_exponent(node)) is not None:
            if abs(exponent) > 4 * limits.FORM_DEGREE:
                raise TooComplex
            op, others = "multiply" if exponent > 0 else "divide", [(top, bottom)] * abs(exponent)
            top, bottom = one, one
        times = self._times
        for above, below in others:
            if op == "add" and below == bottom:
                top += above
            elif op == "add":
                top, bottom = times(top, below) + times(above, bottom), times(bottom, below)
            elif op == "multiply":
                top, bottom = times(top, above), times(bottom, below)
            else:
                top, bottom = times(top, below), times(bottom, above)
        return top, bottom

    def _times(self, a: Polynomial, b: Polynomial) -> Polynomial:
        if b.is_one or a.is_one:
            return a if b.is_one else b
        self._budget.spend(10 + len(a) * len(b) * (2 + (_bits(a) + _bits(b)) // 500))
        return a * b

    def factors(self, polynomial: Polynomial, moving: Collection[int]) -> list[tuple[int, int]]:
        """The degree and the power of each irreducible factor that holds a moving letter.

        Factoring in several letters has no useful bound. Along nearly any line a polynomial splits
        as it does everywhere (Hilbert's irreducibility theorem), so it is factored along a few.
        """
        if degree(polynomial, moving) < 2:
            return [(1, 1)] * degree(polynomial, moving)
        self.afford(polynomial)
        used = [index for index, power in enumerate(polynomial.degrees()) if power > 0]
        chance, t = random.Random(0), _ring(1).gens[0]
        found = []
        for _ in range(_LINES if len(used) > 1 else 1):
            line = {
                index: t * chance.randint(1, 99) * (index in moving) + chance.randint(1000, 99_999)
                if len(used) > 1
                else t
                for index in used
            }
            along: Polynomial = sum(
                coefficient * math.prod(line[index] ** powers[index] for index in used)
                for powers, coefficient in polynomial.items()
            )
            if degree(along) == degree(polynomial, moving):
                found.append([(degree(one), power) for one, power in along.factor_list()[1]])
        if not found:
            raise TooComplex
        return min(found, key=len)

    def gcd(self, a: Polynomial, b: Polynomial) -> Polynomial:
        if len(a) > 1 and len(b) > 1:
            self.afford(a)
            self.afford(b)
        return a.gcd(b)

    def afford(self, polynomial: Polynomial) -> None:
        used = sum(power > 0 for power in polynomial.degrees())
        highest = limits.FORM_DEGREE if used < 2 else limits.FORM_MIXED_DEGREE
        if (
            degree(polynomial) > highest
            or used > limits.FORM_LETTERS
            or len(polynomial) > limits.FORM_TERMS
            or _bits(polynomial) > limits.FORM_BITS
        ):
            raise TooComplex
        self._budget.spend(150 * degree(polynomial) ** 2 * used + 100 * len(polynomial) * used**2)


def _bits(polynomial: Polynomial) -> int:
    return max((int(one).bit_length() for one in polynomial.values()), default=0)
