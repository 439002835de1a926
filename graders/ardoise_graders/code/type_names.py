"""What kind of thing a value is, in a student's words."""

from typing import Any

from ardoise_graders.base.messages import Message, say
from ardoise_graders.values.codec import Opaque
from ardoise_graders.values.plain import NUMBERS, SEQUENCES, SETS, as_array


def family(value: Any) -> object:
    """Equal for the types that compare alike."""
    kind = type(value)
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
    name = value.type_name if isinstance(value, Opaque) else type(value).__name__
    return say("an object of type `{name}`", name=name)
