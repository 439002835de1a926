"""The values that a variable may take."""

from fractions import Fraction

from ardoise_graders.base.frozen import Frozen


class Domain(Frozen):
    is_integer: bool = False
    is_complex: bool = False
    low: Fraction | None = None
    high: Fraction | None = None
    has_low: bool = False
    has_high: bool = False

    @property
    def bounds(self) -> list[Fraction]:
        return [bound for bound in (self.low, self.high) if bound is not None]

    def holds(self, value: Fraction) -> bool:
        if self.is_integer and value.denominator != 1:
            return False
        if self.low is not None and (value < self.low if self.has_low else value <= self.low):
            return False
        return self.high is None or (value <= self.high if self.has_high else value < self.high)


REAL = Domain()
NAMED = {
    "real": REAL,
    "positive": Domain(low=Fraction(0)),
    "integer": Domain(is_integer=True),
    "natural": Domain(is_integer=True, low=Fraction(0), has_low=True),
    "complex": Domain(is_complex=True),
}
