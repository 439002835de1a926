"""Real roots, as fractions that are right to `BITS` bits."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise, zip_longest

from ardoise_graders.formulas.limits import Budget
from ardoise_graders.formulas.tree import bits

BITS = 230
Polynomial = list[Fraction]
"""Its coefficients, from the constant up. The last is not zero."""
_STEPS = 80


def log2(value: Fraction) -> int:
    return value.numerator.bit_length() - value.denominator.bit_length()


def shortened(value: Fraction, kept: int = BITS + 60) -> Fraction:
    if bits(value) <= kept:
        return value
    scale = Fraction(2) ** (kept - log2(value))
    return round(value * scale) / scale


def add(a: Polynomial, b: Polynomial) -> Polynomial:
    # Coefficients such as π are rounded, so what nearly cancels has cancelled.
    total = [
        x + y if not x or not x + y or log2(x + y) > log2(x) - BITS - 30 else Fraction(0)
        for x, y in zip_longest(a, b, fillvalue=Fraction(0))
    ]
    while total and not total[-1]:
        total.pop()
    return total


def multiply(a: Polynomial, b: Polynomial, budget: Budget) -> Polynomial:
    budget.spend(len(a) * len(b) * (6 + max(map(bits, [*a, *b]), default=0) // 20))
    product = [Fraction(0)] * (len(a) + len(b) - 1 if a and b else 0)
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            product[i + j] += x * y
    return [shortened(one) for one in product]


def roots_and_turns(p: Polynomial, budget: Budget) -> tuple[list[Fraction], list[Fraction]]:
    """Between two roots of its derivative, a polynomial has at most one root (Rolle's theorem)."""
    if len(p) < 3:
        return [shortened(-p[0] / p[1])] if len(p) == 2 else [], []
    turns, _ = roots_and_turns([power * one for power, one in enumerate(p)][1:], budget)
    cost = len(p) * (20 + max(map(bits, p)) // 20 + len(p))

    def at(x: Fraction, coefficients: Polynomial = p) -> Fraction:
        budget.spend(cost + len(p) * bits(x) // 30)
        total = Fraction(0)
        for coefficient in reversed(coefficients):
            total = total * x + coefficient
        return shortened(total)

    def snapped(x: Fraction) -> Fraction:
        value = at(x)
        is_noise = value and log2(value) < log2(at(abs(x), [abs(one) for one in p])) - BITS
        return Fraction(0) if is_noise else value

    # Fujiwara's bound on the roots.
    reach = max((log2(c / p[-1]) // (len(p) - 1 - n) for n, c in enumerate(p[:-1]) if c), default=0)
    far = Fraction(2) ** (reach + 4)
    values = [(x, snapped(x)) for x in sorted({-far, Fraction(0), *turns, far})]
    roots = [x for x, value in values if not value]
    roots += [refine(at, *a, *b) for a, b in pairwise(values) if a[1] * b[1] < 0]
    return sorted(roots), turns


def refine(
    function: Callable[[Fraction], Fraction],
    a: Fraction,
    at_a: Fraction,
    b: Fraction,
    at_b: Fraction,
    wanted: int = BITS,
) -> Fraction:
    """A root between two values of opposite signs: bisection, then the secant (Dekker's method)."""
    earlier, latest = (a, at_a), (b, at_b)
    for _ in range(_STEPS):
        x = _middle(a, b)
        if latest[1] != earlier[1] and (b - a) * 8 < max(abs(a), abs(b)):
            step = latest[1] * (latest[0] - earlier[0]) / (latest[1] - earlier[1])
            if log2(step) < log2(latest[0]) - wanted:
                break
            if a < latest[0] - step < b:
                x = shortened(latest[0] - step, wanted + 30)
        earlier, latest = latest, (x, function(x))
        if not latest[1]:
            break
        if (latest[1] < 0) == (at_a < 0):
            a = x
        else:
            b = x
    return latest[0]


def _middle(a: Fraction, b: Fraction) -> Fraction:
    """Halfway in order of magnitude, where the ends are far apart."""
    if a < 0 < b:
        return Fraction(0)
    near, far = sorted((a, b), key=abs)
    if not near:
        return far / 2**16
    gap = log2(abs(far)) - log2(abs(near))
    return near * 2 ** (gap // 2) if gap > 3 else (a + b) / 2
