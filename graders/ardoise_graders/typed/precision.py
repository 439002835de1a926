"""How near to the key a number must be."""

import math
from enum import StrEnum
from fractions import Fraction

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.messages import Message, say
from ardoise_graders.typed.arithmetic import Number, exact
from ardoise_graders.typed.notation import Values

Interval = tuple[Fraction, Fraction]

_AROUND_ZERO = Fraction(1, 10**9)
_ZERO_SHARE = 1e-6
_FLOAT_NOISE = Fraction(1, 10**14)
_COMPUTED_ZERO = Fraction(1, 10**13)


class PrecisionKind(StrEnum):
    RELATIVE = "relative"
    ABSOLUTE = "absolute"
    DECIMALS = "decimals"
    SIGNIFICANT = "significant"
    INTEGER = "integer"


class Precision(Frozen):
    rule: PrecisionKind = PrecisionKind.RELATIVE
    amount: Number = 0.001
    zero_margin: float = 1e-9
    """With a relative rule, how far off an entry of zero may be."""

    def around(self, key: Values) -> "Precision":
        """Among tiny entries, a zero is held to their scale."""
        margin = float(min(max(map(abs, key)), 1)) * _ZERO_SHARE
        if self.rule is PrecisionKind.RELATIVE and 0 in key and 0 < margin < self.zero_margin:
            return self.but(zero_margin=margin)
        return self

    def intervals(self, key: Values) -> list[Interval]:
        """What each entry may be. One lost in the rounding of the largest is a computed zero."""
        entries = [exact(entry) for entry in key]
        noise = max(map(abs, entries)) * _COMPUTED_ZERO
        return [
            self._interval(Fraction(0) if abs(entry) < min(noise, _AROUND_ZERO) else entry)
            for entry in entries
        ]

    def _interval(self, key: Fraction) -> Interval:
        if self.rule is PrecisionKind.DECIMALS:
            return _rounded_or_truncated(key, int(self.amount))
        if self.rule is PrecisionKind.SIGNIFICANT:
            return _to_significant_digits(key, int(self.amount))
        margin = exact(self.amount)
        if self.rule is PrecisionKind.RELATIVE:
            margin = margin * abs(key) if key else exact(self.zero_margin)
        return key - margin, key + margin

    def announcement(self) -> Message:
        if self.rule is PrecisionKind.INTEGER:
            return say("Whole numbers only.")
        if self.rule is PrecisionKind.DECIMALS:
            if self.amount == 0:
                return say("Round to the nearest whole number.")
            if self.amount == 1:
                return say("Round to 1 decimal place.")
            return say("Round to {count} decimal places.", count=int(self.amount))
        if self.rule is PrecisionKind.SIGNIFICANT:
            return say("Significant digits to keep: {digits}.", digits=int(self.amount))
        if not self.amount:
            return say("Give the exact value.")
        if self.rule is PrecisionKind.ABSOLUTE:
            return say("Precision: ± {amount}.", amount=float(self.amount))
        # Rounding to n significant digits errs by at most 5 / 10^n of the value.
        digits = max(1, math.ceil(math.log10(5 / self.amount)))
        return say(
            "Precision: {amount} % (significant digits to keep: {digits}).",
            amount=100.0 * self.amount,
            digits=digits,
        )


def _rounded_or_truncated(key: Fraction, decimals: int) -> Interval:
    step = Fraction(10) ** -decimals
    # A computed 29.999999999999996 is 30, whose truncation is not 29.99.
    truncated = math.trunc(round(key / step, 6)) * step
    return min(key - step / 2, truncated), max(key + step / 2, truncated)


def _to_significant_digits(key: Fraction, digits: int) -> Interval:
    if not key:
        return -_AROUND_ZERO, _AROUND_ZERO
    # A computed 999.9999999999999 has the digits of 1000.
    exponent = int(f"{float(key):.13e}".partition("e")[2])
    low, high = _rounded_or_truncated(abs(key), digits - 1 - exponent)
    # Digits are ten times finer below a power of ten: 995 is not 1000 to three digits.
    low = max(low, Fraction(10) ** exponent * (1 - Fraction(1, 2 * 10**digits)))
    return (low, high) if key > 0 else (-high, -low)


def holds(interval: Interval, value: Fraction) -> bool:
    """Bounds are included, whatever floats did to the last digits. Whole numbers are exact."""
    low, high = interval
    is_whole = value.denominator == low.denominator == high.denominator == 1
    slack = 0 if is_whole else abs(value) * _FLOAT_NOISE
    return low - slack <= value <= high + slack
