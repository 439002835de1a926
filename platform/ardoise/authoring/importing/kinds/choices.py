"""Multiple choice, and true or false."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from ardoise.authoring.importing.bank import Answer, BankQuestion, BankText, NotCarried
from ardoise.authoring.importing.kinds.keys import (
    Keys,
    entry_id,
    is_full,
    overall_feedback,
    require_a_key,
    share,
)
from ardoise.authoring.importing.prose.writer import Writer
from ardoise_graders.base.translations import Language

_ROUNDING = Decimal("0.015")
_TRUTH_WORDS = {"en": ("True", "False"), "fr": ("Vrai", "Faux")}


def multichoice(question: BankQuestion, writer: Writer) -> Keys:
    written = [(answer, writer.markdown(answer.text)) for answer in question.answers]
    if any(not text and answer.fraction > 0 for answer, text in written):
        raise NotCarried("A right option is blank.")
    answers, texts = [a for a, text in written if text], [text for _, text in written if text]
    is_single = question.is_on("single", default=True)
    if is_single and _shares_the_marks(answers):
        writer.note("No option earned 100 % alone, so several can now be ticked.")
        is_single = False
    marks = _one_to_pick(answers, writer) if is_single else _several_to_tick(answers, writer)
    is_shuffled = question.is_on("shuffleanswers")
    if not is_shuffled and question.settings.get("answernumbering", "none") != "none":
        writer.note("Options are not lettered or numbered. Check that no text refers to that.")
    return {
        "type": "choice",
        "multiple": None if is_single and sum(map(is_full, answers)) == 1 else not is_single,
        "shuffle": None if is_shuffled else False,
        "options": [
            {"id": entry_id(index), "text": text, **mark, "say": writer.markdown(answer.feedback)}
            for index, (answer, text, mark) in enumerate(zip(answers, texts, marks, strict=True))
        ],
        **overall_feedback(question, writer),
    }


def _shares_the_marks(answers: Sequence[Answer]) -> bool:
    """Banks written by hand or by a script often forget to say that several are to be ticked."""
    total = sum((answer.fraction for answer in answers if answer.fraction > 0), Decimal())
    return not any(map(is_full, answers)) and abs(total - 1) <= _ROUNDING


def _one_to_pick(answers: Sequence[Answer], writer: Writer) -> list[Keys]:
    require_a_key(answers, writer)
    return [
        {"correct": True} if is_full(answer) else {"weight": max(0, share(answer.fraction)) or None}
        for answer in answers
    ]


def _several_to_tick(answers: Sequence[Answer], writer: Writer) -> list[Keys]:
    """Every weight is written: left out, that of a wrong option would be negative."""
    fractions = [answer.fraction for answer in answers]
    total = sum(fraction for fraction in fractions if fraction > 0)
    if not total:
        raise NotCarried("No option is right.")
    if abs(total - 1) > _ROUNDING:
        writer.note(f"The right options added up to {total:.0%}. They are scaled to 100 %.")
        fractions = [fraction / total if fraction > 0 else fraction for fraction in fractions]
    if sum(fractions) > _ROUNDING and min(fractions) <= 0:
        writer.note("Ticking every option earned marks in Moodle. It now earns 0.")
    return [{"weight": share(fraction)} for fraction in fractions]


def truefalse(question: BankQuestion, writer: Writer, language: Language) -> Keys:
    true, false = _true_then_false(question.answers)
    if is_full(true) == is_full(false):
        raise NotCarried("Exactly one of true and false must earn 100 %.")
    require_a_key([true, false], writer)
    options = [
        {
            "id": name,
            "text": word,
            "correct": is_full(one) or None,
            "say": writer.markdown(one.feedback),
        }
        for name, word, one in zip(
            ("true", "false"), _TRUTH_WORDS[language], (true, false), strict=True
        )
    ]
    return {"type": "choice", "shuffle": False, "options": options}


def _true_then_false(answers: Sequence[Answer]) -> tuple[Answer, Answer]:
    """Old exports translate the two words, and put true first."""
    if len(answers) == 1:
        other = replace(answers[0], fraction=Decimal(not is_full(answers[0])), feedback=BankText())
        answers = [answers[0], other]
    if len(answers) != 2:
        raise NotCarried("It must have two answers, true and false.")
    first, second = answers
    return (second, first) if first.text.source.lower() in ("false", "faux") else (first, second)
