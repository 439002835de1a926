"""The part of a code exercise's points that staff give."""

from pydantic import Field

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.percentages import read_percentage
from ardoise_graders.base.results import Result, RubricPart, Status
from ardoise_graders.kinds.written import MAX_CRITERIA, CriterionKeys, compile_rubric
from ardoise_graders.question import Compiling, Criterion


class RubricKeys(Frozen):
    rubric: tuple[CriterionKeys, ...] = Field((), max_length=MAX_CRITERIA)
    rubric_share: str | None = None


class CodeRubric(Frozen):
    share: float
    criteria: tuple[Criterion, ...]

    def added_to(self, result: Result) -> Result:
        if result.status is not Status.GRADED:
            return result
        return result.but(rubric=RubricPart(share=self.share))


def code_rubric(keys: RubricKeys, context: Compiling) -> CodeRubric | None:
    if keys.rubric_share is None:
        if keys.rubric:
            text = 'Say how much of the points the rubric gives, such as "rubric_share: 30%".'
            context.report(text, "rubric")
        return None
    if not (share := read_percentage(keys.rubric_share)):
        context.report('Write a percentage above 0 and up to 100, such as "30%".', "rubric_share")
        return None
    if not keys.rubric:
        context.report('Add a "rubric": the list of what staff mark in the code.', "rubric_share")
        return None
    return CodeRubric(share=float(share), criteria=compile_rubric(keys.rubric, context))
