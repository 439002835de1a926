"""The behaviour of a typed answer that is wrong in a way nobody has named."""

import math
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction

from ardoise_graders.base.behaviours import Cause, behaviour
from ardoise_graders.typed.arithmetic import Number, exact
from ardoise_graders.typed.comparison import HALF_TURN, Compare, normalised
from ardoise_graders.typed.notation import Values
from ardoise_graders.typed.precision import Precision, PrecisionKind, holds

_FACTORS = ("0", "-1", "2", "1/2", "3", "1/3", "4", "1/4", "10", "1/10", "100", "1/100")
_MOST_DIGITS = 10


def unnamed(got: Values, key: Values, precision: Precision, compare: Compare, width: int) -> str:
    """A value means something only beside its key: on another variant, it is another slip."""
    if compare is Compare.VALUE and (factor := _factor(got, key, precision)):
        return behaviour(Cause.MULTIPLE, factor)
    given, wanted = (
        [_rounded(value, precision) for value in _representative(values, compare, width)]
        for values in (got, key)
    )
    return behaviour(Cause.ALIKE, given, wanted)


def _factor(got: Values, key: Values, precision: Precision) -> str | None:
    for factor in _FACTORS:
        # A huge key has no such multiple among floats.
        with suppress(OverflowError):
            multiple = tuple(float(Fraction(factor) * exact(each)) for each in key)
            if all(map(holds, precision.intervals(multiple), map(exact, got))):
                return factor
    return None


def _rounded(value: Number, precision: Precision) -> str:
    """To the precision that was asked for, so that 2/3 and 0.667 are one answer."""
    if precision.rule is PrecisionKind.INTEGER:
        return str(round(value))
    if precision.rule is PrecisionKind.DECIMALS:
        return str(round(exact(value), int(precision.amount)))
    digits = math.floor(-math.log10(precision.amount)) if precision.amount else _MOST_DIGITS
    if precision.rule is PrecisionKind.SIGNIFICANT:
        digits = int(precision.amount)
    if precision.rule is PrecisionKind.ABSOLUTE and precision.amount:
        return str(round(exact(value), digits))
    return str(Decimal(repr(value + 0)).normalize(Context(prec=max(digits, 1))))


def _representative(got: Values, compare: Compare, width: int) -> Values:
    """One reading for all those that the comparison cannot tell apart."""
    if compare is Compare.VALUE:
        return got
    if compare is Compare.AXIS:
        return (got[0] % HALF_TURN,)
    values: list[Number] = list(normalised(got) if compare is Compare.DIRECTION else got)
    stride = width if compare is Compare.COLUMNS_UP_TO_SIGN else 1
    for start in range(stride):
        if next((value for value in values[start::stride] if value), 0) < 0:
            values[start::stride] = [0 - value for value in values[start::stride]]
    return tuple(values)
