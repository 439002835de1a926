"""All that the reading of a formula may depend on. The key is no part of it."""

import math
import re
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import AfterValidator, Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.translations import Language
from ardoise_graders.formulas import limits
from ardoise_graders.formulas.names import canonical
from ardoise_graders.formulas.tree import INFINITY, Node, walk
from ardoise_graders.question import Answer, Unreadable
from ardoise_graders.typed.expressions import require_length

if TYPE_CHECKING:
    from ardoise_graders.formulas.reading.structures import Reader

_ABOUT_THE_CONSTANT = re.compile(
    r"(?<![-+*])(?:[,;] ?| )(?:(?:avec|où|with|where) )?\(?[CcKk] "
    r"?(?:(?:∈|in |dans ) ?[ℝR]|(?:est |is )?(?:une? |a )?(?:réel(?:le)?|real|constante?)"
    r"(?: réelle| constant| number)?)\)?\Z"
)
"""What follows an antiderivative, as in `x + C, C ∈ ℝ`."""


class Shape(StrEnum):
    EXPRESSION = "expression"
    EQUATION = "equation"
    INEQUALITY = "inequality"
    INTERVAL = "interval"
    SET = "set"
    VECTOR = "vector"
    MATRIX = "matrix"

    @property
    def is_condition(self) -> bool:
        return self in (Shape.EQUATION, Shape.INEQUALITY, Shape.INTERVAL)


def _name(name: str) -> str:
    if canonical(name) != name:
        raise ValueError("not a variable's name")
    return name


_Name = Annotated[str, Field(max_length=limits.NAME_LENGTH), AfterValidator(_name)]
_Length = Annotated[int, Field(ge=1, le=limits.ENTRIES)]


class FormulaNotation(Frozen):
    language: Language
    variables: Annotated[tuple[_Name, ...], Field(max_length=limits.VARIABLES)] = ()
    shape: Shape = Shape.EXPRESSION
    size: Annotated[tuple[_Length, ...], Field(max_length=2)] = ()
    """The length of a vector, or the rows and columns of a matrix."""
    unknown: _Name | None = None
    """The variable that an interval or a set gives the values of, if it is none of `variables`."""
    takes_constant: bool = False
    """Whether `+ C` may be added."""
    refuses_homonyms: ClassVar[bool] = True
    """Whether `asin` is ambiguous where `a` is a variable."""

    def read(self, answer: Answer) -> Node:
        # Imported here, as is lark through them: most commands read no formula.
        from ardoise_graders.formulas.reading.spelling import respell_formula
        from ardoise_graders.formulas.reading.structures import Reader, unlabelled
        from ardoise_graders.formulas.reading.tokens import vocabulary

        typed = as_text(answer, self.shape)
        require_length(typed, limits.LENGTH)
        text = respell_formula(typed)
        if not text:
            raise Unreadable("Type a formula.")
        names = (*self.variables, self.unknown) if self.unknown else self.variables
        reader = Reader(
            vocabulary(names, self.takes_constant, self.refuses_homonyms), self.language
        )
        if self.shape is Shape.EXPRESSION:
            bare = _ABOUT_THE_CONSTANT.sub("", text) if self.takes_constant else text
            return reader.expression(unlabelled(bare))
        if self.shape is Shape.SET:
            return reader.set(text)
        if self.shape.is_condition:
            return self._condition(reader, text)
        return reader.array(text, self.size or None)

    @property
    def subject(self) -> str:
        """The variable that an interval is about."""
        return self.unknown or (*self.variables, "x")[0]

    def _condition(self, reader: "Reader", text: str) -> Node:
        from ardoise_graders.formulas.reading.conditions import ConditionReader, NotACondition

        is_equation = self.shape is Shape.EQUATION
        not_an_equation = Unreadable("Give an equation, with one `=` in it.")
        if is_equation and (re.search("[<>≤≥≠]", text) or not re.search("[={∅]", text)):
            raise not_an_equation
        node = ConditionReader(reader).read(text)
        relations = [one for one in walk(node) if one.op == "relation"]
        if len(relations) > limits.SET_SIZE:
            raise limits.TooComplex
        for relation in relations:
            if not relation.variables or (is_equation and INFINITY.key in relation.key):
                raise not_an_equation if is_equation else NotACondition
            if self.shape is Shape.INTERVAL and not self._is_solved(relation):
                raise Unreadable(
                    "Solve it: give an interval, or bounds on `{name}` alone.", name=self.subject
                )
        return node

    def _is_solved(self, relation: Node) -> bool:
        sides = [side for side in relation.args if self.subject in side.variables]
        return len(sides) == 1 and sides[0].op == "variable"


def as_text(answer: object, shape: Shape, depth: int = 0) -> str:
    """Text as typed, or the text that a JSON number or list stands for."""
    if answer is None or isinstance(answer, str):
        return answer or ""
    if type(answer) is int and answer.bit_length() < limits.PRECISION:
        return str(answer)
    if isinstance(answer, float) and math.isfinite(answer):
        return repr(float(answer))
    takes_lists = shape in (Shape.SET, Shape.VECTOR, Shape.MATRIX) and depth < 2
    if isinstance(answer, list | tuple) and takes_lists and len(answer) <= limits.ENTRIES:
        inner = " ; ".join(as_text(entry, shape, depth + 1) for entry in answer)
        return f"{{{inner}}}" if shape is Shape.SET else f"[{inner}]"
    raise Unreadable("Send the answer as text, the way it is typed.")
