"""An answer beside the key, in a few words each."""

import html
from collections.abc import Iterable
from dataclasses import dataclass

from ardoise_graders.kinds.choice import ChoiceQuestion
from ardoise_graders.kinds.entries import Entry
from ardoise_graders.kinds.formula import FormulaQuestion
from ardoise_graders.kinds.matching import MatchingQuestion
from ardoise_graders.kinds.ordering import OrderingQuestion
from ardoise_graders.kinds.parts import PartsQuestion
from ardoise_graders.kinds.text import TextQuestion
from ardoise_graders.question import Answer, Question
from ardoise_graders.typed.question import TypedQuestion

_KEY_DIGITS = 6


@dataclass(frozen=True)
class Quotation:
    """Lines of HTML, in which all that a student wrote is escaped. Code has none."""

    given: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    prompt: str = ""
    """What the part asks, in a question that has several."""


def quote(question: Question, answer: Answer, part_name: str) -> Quotation:
    match question, answer:
        case PartsQuestion(), dict():
            for part in question.parts:
                if part.label == part_name:
                    inner = quote(part.question, answer.get(part.id), part_name)
                    return Quotation(inner.given, inner.key, part.text.html)
        case TypedQuestion(), _:
            key = question.marking.write(question.marking.key.values, _KEY_DIGITS)
            return Quotation(_escaped(question.notation.as_text(answer)), _escaped(key))
        case FormulaQuestion(), _:
            key = question.model or question.key.answer.text
            return Quotation(_escaped(question.as_typed(answer)), _escaped(key))
        case TextQuestion(), str():
            return Quotation(_escaped(answer), _escaped(str(question.right_answer())))
        case ChoiceQuestion(), list():
            return _picked(question.options, answer, question.right_answer())
        case OrderingQuestion(), list():
            steps = (*question.steps, *question.distractors)
            return _picked(steps, answer, question.right_answer())
        case MatchingQuestion(), dict():
            return _mismatched(question, answer)
    return Quotation()


def _escaped(text: str) -> tuple[str, ...]:
    return tuple(map(html.escape, text.strip().splitlines()))


def _picked(entries: Iterable[Entry], *answers: Answer) -> Quotation:
    looks = {entry.id: entry.look for entry in entries}
    given, key = (
        tuple(looks.get(str(each), "?") for each in ids) if isinstance(ids, list) else ()
        for ids in answers
    )
    return Quotation(given, key)


def _mismatched(question: MatchingQuestion, answer: dict[str, Answer]) -> Quotation:
    looks = {match.id: match.look for match in question.matches}
    wrong = [prompt for prompt in question.prompts if answer.get(prompt.id) != prompt.match]
    return Quotation(
        tuple(f"{each.look} → {looks.get(str(answer.get(each.id)), '?')}" for each in wrong),
        tuple(f"{each.look} → {looks[each.match]}" for each in wrong),
    )
