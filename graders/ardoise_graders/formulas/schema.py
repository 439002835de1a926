"""The keys of a formula question's front matter."""

from typing import Annotated

from pydantic import Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.formulas import limits
from ardoise_graders.formulas.comparison import FormulaCompare
from ardoise_graders.formulas.forms import FormulaForm
from ardoise_graders.formulas.notation import Shape
from ardoise_graders.typed.schema import Written


class FormulaAlternativeKeys(Frozen):
    answer: Written
    say: str | None = None


class FormulaMistakeKeys(FormulaAlternativeKeys):
    id: str | None = None
    score: Annotated[float, Field(ge=0, lt=1)] = 0


class FormulaKeys(Frozen):
    answer: Written
    variables: Written = ()
    compare: FormulaCompare = FormulaCompare.VALUE
    form: FormulaForm | None = None
    shape: Shape | None = None
    check: str | None = None
    alternatives: tuple[FormulaAlternativeKeys, ...] = Field((), max_length=limits.TARGETS)
    mistakes: tuple[FormulaMistakeKeys, ...] = Field((), max_length=limits.TARGETS)
    say_right: str | None = None
    say_wrong: str | None = None
