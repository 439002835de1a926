"""The keys of the front matter that `number`, `vector` and `matrix` share."""

from typing import Annotated, Any

from pydantic import Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.typed import limits

Written = Any
"""A number, text for the parser, or lists of those. Compiling it gives the better messages."""


class AlternativeKeys(Frozen):
    answer: Written
    tolerance: Written = None
    say: str | None = None


class MistakeKeys(AlternativeKeys):
    id: str | None = None
    score: Annotated[float, Field(ge=0, lt=1)] | None = None


class TypedKeys(Frozen):
    answer: Written
    tolerance: Written = None
    relative_tolerance: Written = None
    decimals: Annotated[int, Field(ge=0, le=12, strict=True)] | None = None
    significant: Annotated[int, Field(ge=1, le=12, strict=True)] | None = None
    integer: bool = False
    unit: Annotated[str, Field(max_length=limits.UNIT_LENGTH)] = ""
    compare: str = "value"
    check: str | None = None
    alternatives: tuple[AlternativeKeys, ...] = ()
    mistakes: tuple[MistakeKeys, ...] = ()
    say_right: str | None = None
    say_wrong: str | None = None


class NumberKeys(TypedKeys):
    trigonometry: bool = False
    convert: bool = False


class ArrayKeys(TypedKeys):
    partial_credit: bool = False
