"""A number typed with its unit, and its value in another unit."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from ardoise_graders.question import Answer, Unreadable
from ardoise_graders.typed import limits
from ardoise_graders.typed.arithmetic import Number, exact, out_of_range, to_number
from ardoise_graders.typed.expressions import read_expression, require_length
from ardoise_graders.typed.notation import Notation
from ardoise_graders.typed.spelling import without_label
from ardoise_graders.typed.unit_names import ANGLE, Unit
from ardoise_graders.typed.units import read_unit, respell_with_unit

_WORD = re.compile(r"\\?[^\W\d_]+|%|°(?! ?[)}])")
_IN_A_NUMBER = re.compile(r"π?(?:e|E|exp|ln|\\?(?:arc|a)?(?:sin|cos|tan))?|\\frac")
_OPENS_THE_UNIT = re.compile(r"(?: 1 ?/|/)?[ ({\[]*$")
_TURN = Fraction(math.tau)
# The units' sizes are floats, so the last digits of a conversion are noise.
_KEPT_DIGITS = 14


@dataclass(frozen=True)
class Measurement:
    value: Number
    unit: Unit
    unit_text: str


def read_measurement(notation: Notation, answer: Answer) -> Measurement:
    typed = notation.as_text(answer)
    require_length(typed, limits.NUMBER_LENGTH)
    text = without_label(respell_with_unit(typed))
    word = next((one for one in _WORD.finditer(text) if not _IN_A_NUMBER.fullmatch(one[0])), None)
    number = _OPENS_THE_UNIT.sub("", text[: word.start()]) if word else text
    value = read_expression(number.rstrip(" *"), notation.language, notation.trigonometry)
    if not word:
        raise Unreadable("The unit is missing. Type it after the number.")
    unit_text = text[len(number) :].strip()
    unit = read_unit(unit_text)
    if value and not 1e-290 < abs(exact(to_number(value)) * unit.scale) < 1e290:
        raise out_of_range()
    return Measurement(to_number(value), unit, re.sub(r"\^\((-?[0-9])\)", r"^\1", unit_text))


def convert(value: Number, source: Unit, target: Unit) -> Number | None:
    """None if the dimensions differ."""
    powers = source.times(target, -1).powers
    angles = powers.pop(ANGLE, 0)
    # An angle is no dimension in rad/s, but 30° is not a percentage.
    if powers or (angles and not source.powers.keys() - {ANGLE}):
        return None
    base = exact(value) * source.scale
    if not (source.is_difference or target.is_difference):
        base += source.offset - target.offset
    if abs(angles) == 1 and (source.counts_cycles or target.counts_cycles):
        base /= _TURN ** int(angles)  # One hertz is one turn a second, not one radian.
    converted = base / target.scale
    if converted == exact(value):
        return value
    # Beyond this it is far from any key, and floats end.
    largest = 10**limits.EXPONENT
    return to_number(float(f"{float(max(-largest, min(converted, largest))):.{_KEPT_DIGITS}g}"))
