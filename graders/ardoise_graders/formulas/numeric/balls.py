"""Arithmetic that carries a bound on its error, so that rounding is never taken for a difference.

It uses mpmath's low-level functions, which take the precision as an argument. Its usual interface
keeps the precision in a global, which the server's threads would share.
"""

import math
from fractions import Fraction
from typing import Any

from mpmath import libmp as mp

from ardoise_graders.formulas.limits import Budget
from ardoise_graders.formulas.tree import bits

Float = Any
"""mpmath's (sign, mantissa, exponent, bits in the mantissa)."""
Ball = tuple[Float, Float, float]
"""The real part, the imaginary part, and the base-2 logarithm of the error."""

EXACT = -math.inf
ZERO: Ball = (mp.fzero, mp.fzero, EXACT)
ONE: Ball = (mp.fone, mp.fzero, EXACT)
_LARGEST = 2**50
"""The base-2 logarithm of the largest value."""
_GAMMA_PRECISION = 200
"""mpmath takes seconds to prepare for much more."""
_LARGEST_FACTORIAL = 3000


class Undefined(Exception):
    """Not a number, or not a real one where it must be."""


class OutOfReach(Exception):
    """Too large to compute."""


def size(ball: Ball) -> float:
    """The base-2 logarithm of the value, rounded up."""
    real, imaginary, _ = ball
    if imaginary[1]:
        return float(max(_size(real), _size(imaginary)) + 1)
    return real[2] + real[3] if real[1] else EXACT


def _size(part: Float) -> float:
    return part[2] + part[3] if part[1] else EXACT


def holds_zero(ball: Ball) -> bool:
    return size(ball) <= ball[2] + 4


def negated(ball: Ball) -> Ball:
    return mp.mpf_neg(ball[0]), mp.mpf_neg(ball[1]) if ball[1][1] else ball[1], ball[2]


def as_fraction(part: Float) -> Fraction:
    if abs(part[2]) > 20_000:
        raise OutOfReach
    return Fraction(*mp.to_rational(part))


def digits(ball: Ball, count: int) -> str:
    """The value to so many significant digits, with its rounding noise left out."""
    if abs(size(ball)) > 3000 and not holds_zero(ball):
        return f"2^{size(ball):.0f}"
    real, imaginary = (
        mp.to_str(part, count).removesuffix(".0") if _size(part) > ball[2] + 4 else "0"
        for part in ball[:2]
    )
    return str(real) if imaginary == "0" else f"{real} + {imaginary}i".replace("+ -", "- ")


class Arithmetic:
    def __init__(self, precision: int, is_complex: bool, budget: Budget) -> None:
        self.precision = precision
        self.is_complex = is_complex
        self.budget = budget
        self.spread: float = 0
        """How far from 1, in bits, the values met so far have been."""
        self.has_guessed = False
        """Whether a value was taken for zero or a whole number because it might be one."""
        self.step_cost = 5 + precision * precision // 400_000
        self._function_cost = 40 + precision * precision // 2500

    def number(self, value: Fraction) -> Ball:
        if value.denominator == 1:
            real = mp.from_int(value.numerator)
            self.spread = max(self.spread, real[2] + real[3])
            return real, mp.fzero, EXACT
        self.spread = max(self.spread, bits(value) - 32)
        real = mp.from_rational(value.numerator, value.denominator, self.precision)
        return self._rounded(real, mp.fzero, EXACT)

    def constant(self, name: str) -> Ball:
        if name == "i":
            return mp.fzero, mp.fone, EXACT
        return self._rounded(
            (mp.mpf_pi if name == "π" else mp.mpf_e)(self.precision), mp.fzero, EXACT
        )

    def _rounded(self, real: Float, imaginary: Float, error: float) -> Ball:
        if imaginary[1]:
            magnitude = size((real, imaginary, 0))
        elif real[1]:
            magnitude = real[2] + real[3]
        else:
            return real, imaginary, error
        if magnitude > error + 4 and abs(magnitude) > self.spread:
            self.spread = abs(magnitude)
            if self.spread > _LARGEST:
                raise OutOfReach
        rounding = magnitude - self.precision + 2
        error = (error if error > rounding else rounding) + 0.5
        if imaginary[1]:
            # Noise must not choose the side of a branch cut.
            if _size(imaginary) <= error + 2:
                return real, mp.fzero, error + 2
            if _size(real) <= error + 2:
                return mp.fzero, imaginary, error + 2
        return real, imaginary, error

    def total(self, balls: list[Ball]) -> Ball:
        precision = self.precision
        real, imaginary, error = balls[0]
        for other_real, other_imaginary, other_error in balls[1:]:
            error = max(error, other_error, _size(real) - precision, _size(imaginary) - precision)
            real = mp.mpf_add(real, other_real, precision)
            if other_imaginary[1]:
                imaginary = mp.mpf_add(imaginary, other_imaginary, precision)
        return self._rounded(real, imaginary, error + math.log2(len(balls)) + 1)

    def multiply(self, a: Ball, b: Ball) -> Ball:
        error = max(a[2] + size(b), b[2] + size(a), a[2] + b[2]) + 1
        if a[1][1] or b[1][1]:
            self.budget.spend(3 * self.step_cost)
            real, imaginary = mp.mpc_mul(a[:2], b[:2], self.precision)
            return self._rounded(real, imaginary, error)
        return self._rounded(mp.mpf_mul(a[0], b[0], self.precision), mp.fzero, error)

    def divide(self, a: Ball, b: Ball) -> Ball:
        if self.is_zero(b):
            raise Undefined
        below = size(b)
        error = max(a[2] - below, b[2] + size(a) - 2 * below) + 4
        if a[1][1] or b[1][1]:
            self.budget.spend(6 * self.step_cost)
            real, imaginary = mp.mpc_div(a[:2], b[:2], self.precision)
            return self._rounded(real, imaginary, error)
        return self._rounded(mp.mpf_div(a[0], b[0], self.precision), mp.fzero, error)

    def is_zero(self, ball: Ball) -> bool:
        if not holds_zero(ball):
            return False
        if ball[2] > -20:
            raise OutOfReach
        self.has_guessed |= ball[2] != EXACT
        return True

    def whole(self, ball: Ball) -> int | None:
        """The whole number that the value may be."""
        if size(ball) > self.precision or ball[2] > -20:
            raise OutOfReach
        nearest = 0 if size(ball) < -2 else int(mp.to_int(ball[0], mp.round_nearest))
        rest = mp.mpf_sub(ball[0], mp.from_int(nearest), self.precision)
        return nearest if self.is_zero((rest, ball[1], ball[2])) else None

    def power(self, base: Ball, exponent: Ball, exact: Fraction | None) -> Ball:
        is_negative = bool(base[0][0]) and not base[1][1]
        if exact is None and (is_negative or holds_zero(base)):
            whole = self.whole(exponent)
            exact = None if whole is None else Fraction(whole)
        if exact is not None and exact.denominator == 1 and exact.numerator.bit_length() < 24:
            return self._whole_power(base, exact.numerator)
        if self.is_zero(base):
            if exponent[0][0] or not exponent[0][1]:
                raise Undefined
            return ZERO
        if is_negative and not self.is_complex:
            # An odd root of a negative number is real: (-8)^(1/3) is -2.
            if exact is None or exact.denominator % 2 == 0:
                raise Undefined
            positive = self.power(negated(base), exponent, exact)
            return negated(positive) if exact.numerator % 2 else positive
        if exact is not None and (exact.numerator, exact.denominator) == (1, 2):
            self.budget.spend(4 * self.step_cost)
            real, imaginary = mp.mpc_sqrt(base[:2], self.precision)
            return self._rounded(real, imaginary, base[2] - size(base) / 2 + 2)
        return self.exp(self.multiply(exponent, self.ln(base)))

    def _whole_power(self, base: Ball, exponent: int) -> Ball:
        if exponent <= 0:
            return self.divide(ONE, self._whole_power(base, -exponent)) if exponent else ONE
        self.budget.spend(self.step_cost * exponent.bit_length())
        if base[1][1] or holds_zero(base) or base[2] - size(base) > -40:
            result = base
            for digit in bin(exponent)[3:]:
                result = self.multiply(result, result)
                result = self.multiply(result, base) if digit == "1" else result
            return result
        real = mp.mpf_pow_int(base[0], exponent, self.precision)
        error = _size(real) + base[2] - size(base) + exponent.bit_length() + 1
        return self._rounded(real, mp.fzero, error)

    def _apply(self, name: str, a: Ball, precision: int) -> tuple[Float, Float]:
        if a[1][1]:
            self.budget.spend(4 * self._function_cost)
            return getattr(mp, f"mpc_{name}")(a[:2], precision)  # type: ignore[no-any-return]
        self.budget.spend(self._function_cost)
        return getattr(mp, f"mpf_{name}")(a[0], precision), mp.fzero

    def exp(self, a: Ball) -> Ball:
        if size(a) > 49 or a[2] > -10:
            raise OutOfReach
        real, imaginary = self._apply("exp", a, self.precision)
        return self._rounded(real, imaginary, a[2] + size((real, imaginary, 0)) + 1)

    def ln(self, a: Ball) -> Ball:
        if self.is_zero(a) or (a[0][0] and not self.is_complex):
            raise Undefined
        error = max(a[2] - size(a) + 3, -self.precision)
        if a[0][0] and not a[1][1]:
            real, _ = self._apply("log", negated(a), self.precision)
            return self._rounded(real, mp.mpf_pi(self.precision), error)
        return self._rounded(*self._apply("log", a, self.precision), error)

    def sin(self, a: Ball) -> Ball:
        return self._circular("sin", a)

    def cos(self, a: Ball) -> Ball:
        return self._circular("cos", a)

    def _circular(self, name: str, a: Ball) -> Ball:
        if size(a) > self.precision or _size(a[1]) > 49 or a[2] > -10:
            raise OutOfReach
        real, imaginary = self._apply(name, a, self.precision)
        return self._rounded(real, imaginary, a[2] + max(0, size((real, imaginary, 0))) + 1)

    def atan(self, a: Ball) -> Ball:
        if not a[1][1]:
            slope = 0 if holds_zero(a) else min(0, 4 - 2 * size(a))
            return self._rounded(*self._apply("atan", a, self.precision), a[2] + slope)
        turned = self.multiply(self.constant("i"), a)
        below, above = (self.ln(self.total([ONE, one])) for one in (negated(turned), turned))
        return self.multiply((mp.fzero, mp.fhalf, EXACT), self.total([below, negated(above)]))

    def abs(self, a: Ball) -> Ball:
        return self._rounded(mp.mpc_abs(a[:2], self.precision), mp.fzero, a[2] + 1)

    def conj(self, a: Ball) -> Ball:
        return a[0], mp.mpf_neg(a[1]), a[2]

    def floor(self, a: Ball) -> Ball:
        if a[1][1]:
            raise Undefined
        whole = self.whole(a)
        return mp.mpf_floor(a[0]) if whole is None else mp.from_int(whole), mp.fzero, EXACT

    def factorial(self, a: Ball) -> Ball:
        """Between whole numbers, it is the gamma function's."""
        if size(a) > 30:
            raise OutOfReach
        whole = self.whole(a)
        if whole is not None and whole < 0:
            raise Undefined
        if whole is not None and whole <= _LARGEST_FACTORIAL:
            self.budget.spend(whole)
            return self._rounded(
                mp.from_int(math.factorial(whole), self.precision), mp.fzero, EXACT
            )
        self.budget.spend(1500 if a[1][1] else 300)
        shifted = self.total([a, ONE])
        argument = (*(mp.mpf_pos(part, 2 * _GAMMA_PRECISION) for part in shifted[:2]), 0)
        real, imaginary = self._apply("gamma", argument, _GAMMA_PRECISION)  # type: ignore[arg-type]
        # The slope is steep near a pole.
        slope = 8 - min(0, _size(mp.mpf_sub(a[0], mp.mpf_nint(a[0]), 53))) if a[0][0] else 8
        error = max(shifted[2] + min(slope, 100), 4 - _GAMMA_PRECISION)
        return self._rounded(real, imaginary, error + size((real, imaginary, 0)))
