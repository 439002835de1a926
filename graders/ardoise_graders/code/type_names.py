"""What kind of thing a value is, in a student's words."""

from datetime import date, datetime, time, timedelta
from typing import Any

from ardoise_graders.base.messages import N_, Message, say
from ardoise_graders.values.codec import Instance, Opaque
from ardoise_graders.values.plain import NUMBERS, SEQUENCES, SETS, as_array
from ardoise_graders.values.table import Table

_NAMES: dict[type, str] = {
    type(None): N_("`None`"),
    bool: N_("a boolean"),
    str: N_("a string"),
    **dict.fromkeys(SETS, N_("a set")),
    dict: N_("a dictionary"),
    datetime: N_("a date with a time"),
    date: N_("a date"),
    time: N_("a time of day"),
    timedelta: N_("a duration"),
}


def family(value: Any) -> object:
    """Equal for the types that compare alike."""
    kind = type(value)
    if kind is Table:
        return value.type_name
    return next((group for group in (NUMBERS, SEQUENCES, SETS) if kind in group), kind)


def describe(value: Any) -> Message:
    match as_array(value):
        case ((), _):
            return say("a number")
        case ((0,), _):
            return say("an empty list")
        case ((length,), _):
            return say("a list of length {length}", length=length)
        case (shape, _):
            return say("a {shape} array", shape="×".join(map(str, shape)))
    match value:
        case list():
            return say("a list of length {length}", length=len(value))
        case tuple():
            return say("a tuple of length {length}", length=len(value))
        case Table():
            return say("a `Series`") if value.is_series else say("a `DataFrame`")
        case Instance():
            return say("the object `{object}`", object=value.description)
    if template := _NAMES.get(type(value)):
        return say(template)
    name = value.type_name if isinstance(value, Opaque) else type(value).__name__
    return say("an object of type `{name}`", name=name)
