"""Grades a number whose unit the student chooses."""

import math

from ardoise_graders.base.behaviours import Cause, behaviour
from ardoise_graders.base.messages import Message, say
from ardoise_graders.base.results import Part, Result
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.typed.arithmetic import Number, exact
from ardoise_graders.typed.key import AnswerKey, wrong_part
from ardoise_graders.typed.measurements import Measurement, convert
from ardoise_graders.typed.precision import PrecisionKind
from ardoise_graders.typed.unit_names import Unit
from ardoise_graders.typed.units import read_unit, respell_with_unit

_PREFIX_POWERS = 30


def grade_measurement(key: AnswerKey, got: Measurement, sandbox: Sandbox) -> Result:
    unit = read_unit(respell_with_unit(key.unit))
    value = convert(got.value, got.unit, unit)
    reading = f"{got.value} {got.unit_text}"
    if value is None:
        message = say(
            "`{unit}` has the wrong dimension: it measures another kind of quantity.",
            unit=got.unit_text,
        )
        return Result.graded([_wrong("dimension", message)], reading=reading)
    part = key.judge((_unrounded(key, got, unit, value),), sandbox)
    if part.score == 0 and part.mistake is None and not key.checker:
        part = _slip_of_unit(key, got, value) or part
    return Result.graded([part], reading=reading)


def _unrounded(key: AnswerKey, got: Measurement, unit: Unit, value: Number) -> Number:
    """Significant digits count in the student's unit: 35.5 km/h stands for 9.87 m/s."""
    # Not across an offset: 270 K is no rounding of 1.0 °C.
    if got.unit.offset != unit.offset or key.first_match((value,), key.accepted):
        return value
    for target in (*key.accepted, *key.mistakes):
        if target.precision.rule is PrecisionKind.SIGNIFICANT:
            wanted = convert(target.values[0], unit, got.unit) or 0
            rounded = float(f"{wanted:.{int(target.precision.amount)}g}")
            if abs(exact(got.value) - exact(wanted)) <= abs(exact(rounded) - exact(wanted)):
                return target.values[0]
    return value


def _slip_of_unit(key: AnswerKey, got: Measurement, value: Number) -> Part | None:
    wanted = key.key.values[0]
    power = round(math.log10(abs(wanted)) - math.log10(abs(value))) if wanted and value else 0
    if 0 < abs(power) <= _PREFIX_POWERS and key.first_match((value * 10.0**power,), [key.key]):
        message = say("The digits are right, but not the power of ten. Check the unit's prefix.")
        return _wrong("prefix", message)
    if key.first_match((got.value,), key.accepted):
        message = say("This number goes with another unit than `{unit}`.", unit=got.unit_text)
        return _wrong("unit", message)
    return None


def _wrong(name: str, message: Message) -> Part:
    return wrong_part(0, message, name, behaviour(Cause.PATTERN, name))
