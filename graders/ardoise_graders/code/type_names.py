"""What kind of thing a value is, in a student's words."""

from datetime import date, datetime, time, timedelta
from typing import Any

from ardoise_graders.base.messages import Message, say
from ardoise_graders.values.codec import Instance, Opaque
from ardoise_graders.values.plain import NUMBERS, SEQUENCES, SETS, as_array
from ardoise_graders.values.table import Table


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
        case None:
            return say("`None`")
        case bool():
            return say("a boolean")
        case str():
            return say("a string")
        case list():
            return say("a list of length {length}", length=len(value))
        case tuple():
            return say("a tuple of length {length}", length=len(value))
        case set() | frozenset():
            return say("a set")
        case dict():
            return say("a dictionary")
        case Table():
            return say("a `Series`") if value.is_series else say("a `DataFrame`")
        case datetime():
            return say("a date with a time")
        case date():
            return say("a date")
        case time():
            return say("a time of day")
        case timedelta():
            return say("a duration")
        case Instance():
            return say("the object `{object}`", object=value.description)
    name = value.type_name if isinstance(value, Opaque) else type(value).__name__
    return say("an object of type `{name}`", name=name)
