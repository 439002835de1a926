"""An expression, an equation, an inequality, an interval, a set, a vector or a matrix."""

from collections.abc import Iterator
from typing import Self

from ardoise_graders.base.messages import Message, say
from ardoise_graders.base.results import Result
from ardoise_graders.formulas.audit import audit, model_answer
from ardoise_graders.formulas.comparison import FormulaCompare
from ardoise_graders.formulas.compiling import FormulaKeyCompiler
from ardoise_graders.formulas.key import FormulaKey
from ardoise_graders.formulas.notation import FormulaNotation, Shape, as_text
from ardoise_graders.formulas.schema import FormulaKeys
from ardoise_graders.formulas.tree import Node
from ardoise_graders.formulas.writing import write
from ardoise_graders.question import Answer, Compiling, KnownMistake, Question, Unreadable
from ardoise_graders.sandbox.pool import Sandbox


class FormulaQuestion(Question):
    kind = "formula"
    Schema = FormulaKeys

    key: FormulaKey
    model: str | None
    """The key in the form asked for."""

    @classmethod
    def compile(cls, keys: FormulaKeys, context: Compiling) -> Self:
        key = FormulaKeyCompiler(keys, context).compile()
        audit(key, context)
        return cls(key=key, model=model_answer(key, context))

    @property
    def notation(self) -> FormulaNotation:
        return self.key.notation

    def instructions(self) -> list[Message]:
        """What is wanted. It depends on no value of the key."""
        told = [_shape_wanted(self.notation)]
        if self.notation.variables:
            told.append(say("Variables: `{names}`.", names=", ".join(self.notation.variables)))
        if self.key.compare is FormulaCompare.UP_TO_CONSTANT:
            told.append(say("You may leave out `+ C`."))
        elif self.key.compare is FormulaCompare.UP_TO_FACTOR:
            told.append(say("Any nonzero multiple will do."))
        return [*told, self.key.form.announcement()] if self.key.form else told

    def as_typed(self, answer: Answer) -> str:
        """What the field shows of a stored answer, which the API may have sent as a list."""
        try:
            return as_text(answer, self.notation.shape).replace("\n", r" \\ ")
        except Unreadable:
            return ""

    def read(self, answer: Answer) -> Node:
        return self.notation.read(answer)

    def grade(self, reading: Node, sandbox: Sandbox) -> Result:
        return Result.graded([self.key.judge(reading, sandbox)], reading=write(reading))

    def right_answer(self) -> Answer:
        return self.model

    def known_mistakes(self) -> Iterator[KnownMistake]:
        for mistake in self.key.mistakes:
            yield KnownMistake(mistake.name or "", mistake.text)


def _shape_wanted(notation: FormulaNotation) -> Message:
    match notation.shape:
        case Shape.EQUATION:
            return say("Give an equation.")
        case Shape.INEQUALITY | Shape.INTERVAL if notation.unknown or len(notation.variables) < 2:
            return say("Give intervals or inequalities, such as `]0 ; 1]` or `0 < x <= 1`.")
        case Shape.INEQUALITY | Shape.INTERVAL:
            return say("Give an inequality.")
        case Shape.SET:
            return say("Write a set between braces: `{example}`.", example="{1 ; 2}")
        case Shape.VECTOR:
            return say(
                "Give a vector of {count} entries, with `;` between them.", count=notation.size[0]
            )
        case Shape.MATRIX:
            return say(
                "Give {height} rows of {width} entries, as in `[[a ; b] ; [c ; d]]`.",
                height=notation.size[0],
                width=notation.size[1],
            )
    return say("Give an exact expression.")
