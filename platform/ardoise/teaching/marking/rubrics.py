"""What there is to mark in a question, and what staff gave for it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.messages import Prose
from ardoise_graders.kinds.file import FileQuestion
from ardoise_graders.kinds.file_list import listed_files
from ardoise_graders.kinds.parts import PartsQuestion
from ardoise_graders.kinds.written import WrittenQuestion
from ardoise_graders.question import Answer, Criterion, Question

WHOLE = ""
"""Stands for a part's id in a question that has no parts, and a criterion's with no rubric."""
MAX_COMMENT_CHARACTERS = 5_000
_NO_TEXT = Prose(text="", html="")
_HUNDREDTH = Decimal("0.01")


class Award(Frozen):
    criterion: Criterion
    points: Decimal


class PartMarking(Frozen):
    awards: tuple[Award, ...]
    comment: str

    @property
    def score(self) -> float:
        earned = sum(Fraction(award.points) for award in self.awards)
        return float(earned / sum(Fraction(award.criterion.points) for award in self.awards))


class Marking(Frozen):
    """Stored with its own copy of the rubric, so that no later version changes its meaning."""

    parts: Mapping[str, PartMarking]


@dataclass(frozen=True)
class WrittenPart:
    id: str
    label: str
    text: Prose
    criteria: tuple[Criterion, ...]

    def given(self, points: Iterable[Decimal], comment: str = "") -> PartMarking:
        """With the points of each criterion, in their order."""
        pairs = zip(self.criteria, points, strict=True)
        awards = tuple(Award(criterion=criterion, points=each) for criterion, each in pairs)
        return PartMarking(awards=awards, comment=comment)

    def answer_in(self, answer: Answer) -> str:
        """Empty if it was left blank, which earns nothing and needs no marking.

        Files stand as their checksums."""
        if files := listed_files(answer):
            return "\n".join(sorted(file.sha256 for file in files))
        text = answer.get(self.id) if isinstance(answer, dict) else answer
        return text if isinstance(text, str) and text.strip() else ""


def written_parts(question: Question, points: Decimal = Decimal(1)) -> dict[str, WrittenPart]:
    """Those that staff mark, by id. One with no rubric is out of its share of `points`."""
    if isinstance(question, FileQuestion) or (
        isinstance(question, WrittenQuestion) and question.is_marked_by_staff
    ):
        return {WHOLE: WrittenPart(WHOLE, "", _NO_TEXT, _criteria(question, points))}
    if question.review_criteria:
        return {WHOLE: WrittenPart(WHOLE, "", _NO_TEXT, question.review_criteria)}
    if not isinstance(question, PartsQuestion):
        return {}
    marked = [part for part in question.parts if part.question.earns_points]
    unit = points / Decimal(sum(part.weight for part in marked) or 1)
    return {
        part.id: WrittenPart(
            part.id, part.label, part.text, _criteria(part.question, unit * Decimal(part.weight))
        )
        for part in marked
        if isinstance(part.question, WrittenQuestion)
    }


def _criteria(question: FileQuestion | WrittenQuestion, points: Decimal) -> tuple[Criterion, ...]:
    out_of = points.quantize(_HUNDREDTH) or Decimal(1)
    return question.rubric or (Criterion(id=WHOLE, text=_NO_TEXT, points=out_of),)
