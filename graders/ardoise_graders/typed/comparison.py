"""When a reading counts as the same answer as a target."""

import math
from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction

from ardoise_graders.base.messages import Message, say
from ardoise_graders.typed.arithmetic import Number, exact
from ardoise_graders.typed.notation import Values
from ardoise_graders.typed.precision import Interval, Precision, PrecisionKind, holds

HALF_TURN = 180


class Compare(StrEnum):
    VALUE = "value"
    UP_TO_SIGN = "up_to_sign"
    COLUMNS_UP_TO_SIGN = "columns_up_to_sign"
    DIRECTION = "direction"
    UNIT_VECTOR = "unit_vector"
    AXIS = "axis"

    @property
    def needs_direction(self) -> bool:
        return self in (Compare.DIRECTION, Compare.UNIT_VECTOR)

    def announcement(self) -> Message | None:
        return {
            Compare.UP_TO_SIGN: say("The overall sign does not matter."),
            Compare.COLUMNS_UP_TO_SIGN: say("The sign of each column does not matter."),
            Compare.DIRECTION: say("Any non-zero multiple is accepted."),
            Compare.UNIT_VECTOR: say("Give a vector of length 1, of either sign."),
            Compare.AXIS: say("In degrees, modulo 180°."),
        }.get(self)


def count_right(
    got: Values, target: Values, precision: Precision, compare: Compare, width: int
) -> int:
    """How many entries agree, with the signs chosen in the student's favour."""
    values = [exact(value) for value in got]
    if compare is Compare.DIRECTION:
        return len(got) * _has_multiple_in(values, precision.intervals(normalised(target)))
    if compare is Compare.AXIS:
        return _is_same_axis(values[0], target[0], precision)
    intervals = precision.intervals(target)
    if compare is Compare.VALUE:
        return sum(map(holds, intervals, values))
    stride = width if compare is Compare.COLUMNS_UP_TO_SIGN else 1
    return sum(
        _count_up_to_sign(values[start::stride], intervals[start::stride])
        for start in range(stride)
    )


def normalised(values: Values) -> Values:
    length = math.hypot(*values)
    return tuple(value / length for value in values) if length else values


def _count_up_to_sign(values: Sequence[Fraction], intervals: Sequence[Interval]) -> int:
    return max(sum(map(holds, intervals, (sign * value for value in values))) for sign in (1, -1))


def _is_same_axis(angle: Fraction, target: Number, precision: Precision) -> bool:
    # Truncating a negative angle moves it the other way.
    is_negative = angle < 0 and precision.rule is PrecisionKind.DECIMALS
    [interval] = precision.intervals((target % HALF_TURN - HALF_TURN * is_negative,))
    turns = round((angle - sum(interval) / 2) / HALF_TURN)
    return holds(interval, angle - turns * HALF_TURN)


def _has_multiple_in(values: Sequence[Fraction], intervals: Sequence[Interval]) -> bool:
    """Each entry allows a range of factors, and the ranges must meet.

    Normalising the answer instead would move well-rounded entries out of their tolerance.
    """
    if not any(values):
        return not any(low > 0 or high < 0 for low, high in intervals)
    ranges = [
        sorted((low / value, high / value))
        for value, (low, high) in zip(values, intervals, strict=True)
        if value
    ]
    factor = max(low for low, _ in ranges)
    return all(map(holds, intervals, (factor * value for value in values)))
