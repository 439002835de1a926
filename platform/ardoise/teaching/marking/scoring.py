"""Turns staff's marking into an ordinary result."""

from decimal import Decimal
from html import escape
from math import fsum

from babel.numbers import format_decimal

from ardoise.teaching.marking.rubrics import WHOLE, Marking, PartMarking
from ardoise_graders.base.messages import Message, Prose
from ardoise_graders.base.results import Outcome, Part, Result, RubricPart, Status
from ardoise_graders.base.translations import LANGUAGES, Language
from ardoise_graders.kinds.parts import PartsQuestion
from ardoise_graders.question import Question


def marked_result(question: Question, result: Result, marking: Marking) -> Result:
    """`result` with its written parts as marked. It stays pending while one is not."""
    if result.rubric:
        given = _part("", marking.parts[WHOLE])
        rubric = RubricPart(share=result.rubric.share, score=given.score, message=given.message)
        return result.model_copy(update={"rubric": rubric})
    if not isinstance(question, PartsQuestion):
        return Result.graded([_part("answer", marking.parts[WHOLE])])
    graded = {part.name: part for part in result.parts}
    parts = [
        _part(one.label, marking.parts[one.id])
        if one.id in marking.parts
        else graded.get(one.label)
        for one in question.parts
        if one.question.earns_points
    ]
    merged = result.model_copy(update={"parts": tuple(filter(None, parts))})
    if None in parts:
        return merged
    score = score_so_far(question, merged)
    return merged.model_copy(update={"status": Status.GRADED, "score": score, "message": None})


def score_so_far(question: Question, result: Result) -> float:
    """What the parts that have a score add up to."""
    if not isinstance(question, PartsQuestion):
        return result.score or 0
    weights = {one.label: one.weight for one in question.parts if one.question.earns_points}
    return fsum(weights[part.name] * part.score for part in result.parts) / fsum(weights.values())


def _part(name: str, marking: PartMarking) -> Part:
    wordings = {language: _feedback(marking, language) for language in LANGUAGES}
    return Part(
        name=name,
        score=marking.score,
        outcome=Outcome.CORRECT if marking.score == 1 else Outcome.WRONG,
        message=Message(wordings=wordings) if wordings["en"].text else None,
    )


def _feedback(marking: PartMarking, language: Language) -> Prose:
    """The rubric, then the comment, which is plain text whatever it holds."""
    lines = [
        (award.criterion.text, _out_of(award.points, award.criterion.points, language))
        for award in marking.awards
        if award.criterion.id != WHOLE
    ]
    rows = "".join(f"<li><div>{text.html}</div><span>{got}</span></li>" for text, got in lines)
    html = f'<ul class="awards">{rows}</ul>' if rows else ""
    if marking.comment:
        html += f'<p class="as-typed comment">{escape(marking.comment)}</p>'
    plain = [f"{text.text} ({got})" for text, got in lines]
    return Prose(text="\n".join(filter(None, [*plain, marking.comment])), html=html)


def _out_of(points: Decimal, most: Decimal, language: Language) -> str:
    return " / ".join(format_decimal(each, locale=language) for each in (points, most))
