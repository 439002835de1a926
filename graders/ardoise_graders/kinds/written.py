"""A free answer, which the student checks against the solution or staff mark."""

from decimal import Decimal
from typing import ClassVar, Literal, Self

from pydantic import Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.messages import say
from ardoise_graders.base.results import Result, Status
from ardoise_graders.kinds.entries import EntryKeys, assign_ids
from ardoise_graders.kinds.text import read_text
from ardoise_graders.question import Answer, Compiling, Criterion, FormData, Question, Unreadable
from ardoise_graders.sandbox.pool import Sandbox

MAX_CRITERIA = 20


class CriterionKeys(EntryKeys):
    points: Decimal = Field(Decimal(1), gt=0, le=1000, decimal_places=2)


class WrittenKeys(Frozen):
    marked_by: Literal["self", "staff"] | None = None
    lines: int = Field(8, ge=1, le=60)
    rubric: tuple[CriterionKeys, ...] = Field((), max_length=MAX_CRITERIA)


class WrittenQuestion(Question):
    kind = "written"
    Schema = WrittenKeys
    max_length: ClassVar[int] = 50_000

    is_marked_by_staff: bool
    lines: int
    rubric: tuple[Criterion, ...] = ()

    @property
    def earns_points(self) -> bool:
        return self.is_marked_by_staff

    @classmethod
    def compile(cls, keys: WrittenKeys, context: Compiling) -> Self:
        is_marked_by_staff = keys.marked_by == "staff" if keys.marked_by else context.is_in_exam
        if context.is_in_exam and not is_marked_by_staff:
            text = 'The exam will not collect this answer. Remove "marked_by" for staff to mark it.'
            context.report(text, "marked_by", is_warning=True)
        if keys.rubric and not is_marked_by_staff:
            context.report('A rubric is for staff to fill in. Add "marked_by: staff".', "rubric")
        rubric = compile_rubric(keys.rubric, context)
        return cls(is_marked_by_staff=is_marked_by_staff, lines=keys.lines, rubric=rubric)

    def from_form(self, form: FormData, field: str, id_mask: IdMask) -> Answer:
        return form.get(field, "").replace("\r\n", "\n")

    def read(self, answer: Answer) -> str:
        if not self.is_marked_by_staff:
            raise Unreadable("This question is not marked. Check it against the solution.")
        return read_text(answer, self.max_length)

    def grade(self, reading: str, sandbox: Sandbox) -> Result:
        return Result(status=Status.PENDING, message=say("A teacher will mark your answer."))


def compile_rubric(
    criteria: tuple[CriterionKeys, ...], context: Compiling
) -> tuple[Criterion, ...]:
    places = [("rubric", index) for index in range(len(criteria))]
    ids = assign_ids(
        ((one.id, one.text, at) for one, at in zip(criteria, places, strict=True)), context
    )
    return tuple(
        Criterion(id=name, text=context.inline(one.text, *at), points=one.points)
        for name, one, at in zip(ids, criteria, places, strict=True)
    )
