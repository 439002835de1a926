"""The lifecycle that `number`, `vector` and `matrix` share."""

from collections.abc import Iterator
from typing import ClassVar, Self

from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.messages import Message, say
from ardoise_graders.base.results import Result
from ardoise_graders.question import Answer, Compiling, FormData, KnownMistake, Question
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.typed.audit import audit, specimen
from ardoise_graders.typed.comparison import Compare
from ardoise_graders.typed.compiling import KeyCompiler
from ardoise_graders.typed.grid import boxes_of, text_in_form
from ardoise_graders.typed.key import AnswerKey
from ardoise_graders.typed.measurements import Measurement, read_measurement
from ardoise_graders.typed.notation import Notation, Values
from ardoise_graders.typed.precision import PrecisionKind
from ardoise_graders.typed.schema import TypedKeys
from ardoise_graders.typed.unit_marking import grade_measurement


class TypedQuestion(Question):
    rank: ClassVar[int]
    """How many dimensions an answer has."""
    comparisons: ClassVar[tuple[Compare, ...]]

    marking: AnswerKey

    @classmethod
    def compile(cls, keys: TypedKeys, context: Compiling) -> Self:
        marking = KeyCompiler(keys, context, cls.rank, cls.comparisons).compile()
        audit(marking, context)
        return cls(marking=marking)

    @property
    def notation(self) -> Notation:
        return self.marking.notation

    @property
    def is_instant(self) -> bool:
        return self.marking.checker is None

    def instructions(self) -> list[Message]:
        """The form and the precision wanted. They depend on no value of the key."""
        precision, unit = self.marking.key.precision, self.marking.unit
        told = [self.marking.compare.announcement(), precision.announcement()]
        if unit:
            told.insert(0, say("Give a number and its unit."))
            if precision.rule not in (PrecisionKind.RELATIVE, PrecisionKind.SIGNIFICANT):
                told.append(say("This precision is in `{unit}`.", unit=unit))
        return [message for message in told if message]

    def boxes(self, answer: Answer) -> list[str]:
        return boxes_of(self.notation, answer)

    def from_form(self, form: FormData, field: str, id_mask: IdMask) -> Answer:
        return text_in_form(self.notation, form, field)

    def read(self, answer: Answer) -> Values | Measurement:
        if self.notation.asks_unit:
            return read_measurement(self.notation, answer)
        return self.notation.read(answer)

    def grade(self, reading: Values | Measurement, sandbox: Sandbox) -> Result:
        if isinstance(reading, Measurement):
            return grade_measurement(self.marking, reading, sandbox)
        part = self.marking.judge(reading, sandbox)
        return Result.graded([part], reading=self.notation.nest(reading))

    def right_answer(self) -> Answer:
        return self.marking.write(self.marking.key.values)

    def known_mistakes(self) -> Iterator[KnownMistake]:
        for index, mistake in enumerate(self.marking.mistakes):
            answer = self.marking.write(specimen(self.marking, index))
            yield KnownMistake(mistake.name or "", answer)
