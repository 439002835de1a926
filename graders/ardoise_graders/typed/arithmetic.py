"""Bounded arithmetic, exact for as long as the values are rational."""

import math
from fractions import Fraction

from ardoise_graders.question import Unreadable
from ardoise_graders.typed import limits

Real = Fraction | float
Number = int | float
"""A value as it is stored and reported."""

_LARGEST = Fraction(10**limits.EXPONENT)
_SMALLEST = 1 / _LARGEST
_EXACT_BITS = 4096


def out_of_range() -> Unreadable:
    return Unreadable(
        "This number is too large or too small: powers of ten stop at ±{limit}.",
        limit=limits.EXPONENT,
    )


def magnitude(value: Real) -> Real:
    return -value if value < 0 else value


def bounded(value: Real) -> Real:
    if value and not _SMALLEST <= magnitude(value) <= _LARGEST:
        raise out_of_range()
    if isinstance(value, Fraction) and value.denominator.bit_length() > _EXACT_BITS:
        return float(value)
    return value


def multiply(left: Real, right: Real) -> Real:
    product = left * right
    if left and right and not product:
        raise out_of_range()
    return bounded(product)


def divide(top: Real, bottom: Real) -> Real:
    if not bottom:
        raise Unreadable("This divides by zero.")
    quotient = top / bottom
    if top and not quotient:
        raise out_of_range()
    return bounded(quotient)


def power(base: Real, exponent: Real) -> Real:
    if not base:
        return divide(Fraction(1), base) if exponent < 0 else Fraction(exponent == 0)
    is_whole = exponent == int(exponent)
    if base < 0 and not is_whole:
        raise _not_real()
    if magnitude(exponent) > limits.POWER:
        raise out_of_range()
    # The size is known before the work is done, so 9^9^9 costs nothing.
    if abs(float(exponent) * math.log10(magnitude(base))) > limits.EXPONENT + 1:
        raise out_of_range()
    if is_whole and isinstance(base, Fraction):
        bits = max(base.numerator.bit_length(), base.denominator.bit_length())
        if bits * magnitude(exponent) <= _EXACT_BITS:
            return bounded(base ** int(exponent))
    return bounded(math.pow(base, exponent))


def square_root(value: Real) -> Real:
    if value < 0:
        raise _not_real()
    if isinstance(value, Fraction):
        root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if root * root == value:
            return root
    return math.sqrt(value)


def logarithm(value: Real) -> Real:
    if value <= 0:
        raise _not_real()
    return math.log(value)


def trigonometric(name: str, value: Real) -> Real:
    """In radians."""
    if name.startswith("a"):
        if magnitude(value) > 1 and not name.endswith("tan"):
            raise Unreadable("`{name}` takes a number from −1 to 1.", name=name)
        return bounded(getattr(math, f"a{name[-3:]}")(value))
    if magnitude(value) > limits.POWER:
        raise out_of_range()
    # π is rounded, yet sin(π) is 0 and tan(π/2) has no value.
    noise = float(magnitude(value)) * 1e-15
    sin, cos = (0.0 if abs(one) < noise else one for one in (math.sin(value), math.cos(value)))
    ratios = {"tan": (sin, cos), "cot": (cos, sin), "sec": (1.0, cos), "csc": (1.0, sin)}
    return divide(*ratios[name]) if name in ratios else {"sin": sin, "cos": cos}[name]


def _not_real() -> Unreadable:
    return Unreadable("This is not a real number: check what is under the root or logarithm.")


def to_number(value: Real) -> Number:
    """Whole numbers become integers, except large ones that a float writes as well: 6.02e23."""
    if value != int(value):
        return float(value)
    if magnitude(value) > 2**53 and (isinstance(value, float) or exact(float(value)) == value):
        return float(value)
    return int(value)


def exact(number: Number) -> Fraction:
    """The decimal that a number is written as: 0.1 is one tenth."""
    return Fraction(repr(number))
