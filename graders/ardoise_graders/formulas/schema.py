"""The keys of a formula question's front matter."""

from typing import Annotated, Any, Literal

from pydantic import Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.formulas import limits

Written = Any
"""Text, a number, or lists of those. Compiling it gives the better messages."""


class FormulaAlternativeKeys(Frozen):
    answer: Written
    say: str | None = None


class FormulaMistakeKeys(FormulaAlternativeKeys):
    id: str | None = None
    score: Annotated[float, Field(ge=0, lt=1)] = 0


class FormulaKeys(Frozen):
    answer: Written
    variables: Written = ()
    compare: Literal["value", "up_to_constant", "up_to_factor"] = "value"
    form: (
        Literal["expanded", "factored", "single_fraction", "lowest_terms", "partial_fractions"]
        | None
    ) = None
    shape: (
        Literal["expression", "equation", "inequality", "interval", "set", "vector", "matrix"]
        | None
    ) = None
    check: str | None = None
    alternatives: tuple[FormulaAlternativeKeys, ...] = Field((), max_length=limits.TARGETS)
    mistakes: tuple[FormulaMistakeKeys, ...] = Field((), max_length=limits.TARGETS)
    say_right: str | None = None
    say_wrong: str | None = None
