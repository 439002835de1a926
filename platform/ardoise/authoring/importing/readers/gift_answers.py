"""What a GIFT question holds between its braces, which also decides its type."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ardoise.authoring.importing.bank import (
    Answer,
    BankQuestion,
    BankText,
    Format,
    NotCarried,
    number,
)
from ardoise.authoring.importing.readers.gift_escapes import shown

_FORMATS = {
    "[html]": Format.HTML,
    "[moodle]": Format.AUTO,
    "[plain]": Format.PLAIN,
    "[markdown]": Format.MARKDOWN,
}
_WEIGHT = re.compile(r"\s*%(-?[0-9]+(?:[.,][0-9]*)?)%")
_ORDERING = re.compile(r">[0-9]*[A-Z_ 0-9a-z]*\n")
_STRAY_MARK = (
    r"A = or ~ in the middle of a line starts another answer, as in Moodle. "
    r"If it was meant as text, write \= or \~ in the bank."
)


def formatted(written: str, usual: Format) -> BankText:
    written = written.strip()
    mark = next((mark for mark in _FORMATS if written.startswith(mark)), "")
    return BankText(shown(written.removeprefix(mark)), _FORMATS.get(mark, usual))


def with_answers(question: BankQuestion, body: str) -> BankQuestion:
    if "####" in body:
        body, _, general = body.rpartition("####")
        texts = {"generalfeedback": formatted(general, question.statement.format)}
        question, body = replace(question, texts=texts), body.strip()
    if not body:
        return replace(question, type="essay")
    if _ORDERING.match(body):
        return _ordering(question, body)
    if body.partition("#")[0].strip() in ("T", "TRUE", "F", "FALSE"):
        return _true_or_false(question, body)
    question = replace(question, notes=(_STRAY_MARK,) if _has_stray_mark(body) else ())
    if body.startswith("#"):
        return _numerical(question, body[1:])
    if "~" in body:
        settings = {"single": str("=" in body), "shuffleanswers": "1"}
        answers = tuple(_answers(body, question.statement.format))
        return replace(question, type="multichoice", answers=answers, settings=settings)
    if "=" in body and "->" in body:
        return _matching(question, body)
    answers = tuple(_answers(body, question.statement.format, unmarked=1))
    return replace(question, type="shortanswer", answers=answers)


def _has_stray_mark(body: str) -> bool:
    lines = body.split("\n")
    is_one_a_line = sum(line.startswith(("=", "~")) for line in lines) > 1
    return is_one_a_line and any(re.search("[=~]", line.lstrip("#")[1:]) for line in lines)


def _answers(body: str, usual: Format, unmarked: int = 0) -> Iterator[Answer]:
    for piece in filter(None, re.split("(?=[=~])", body.strip())):
        mark = piece[0] if piece[0] in "=~" else ""
        piece, fraction = piece.removeprefix(mark), Decimal(mark == "=" if mark else unmarked)
        if weight := _WEIGHT.match(piece):
            piece, fraction = piece[weight.end() :], number(weight[1], "The weight") / 100
        text, _, feedback = piece.partition("#")
        yield Answer(formatted(text, usual), fraction, formatted(feedback, usual))


def _true_or_false(question: BankQuestion, body: str) -> BankQuestion:
    key, if_wrong, if_right, *_ = (*body.split("#", 2), "", "")

    def answer(word: str) -> Answer:
        is_right = word[0] == key[0].lower()
        feedback = formatted(if_right if is_right else if_wrong, question.statement.format)
        return Answer(BankText(word), Decimal(is_right), feedback)

    return replace(question, type="truefalse", answers=(answer("true"), answer("false")))


def _numerical(question: BankQuestion, body: str) -> BankQuestion:
    answers = _answers(body, question.statement.format, unmarked=1)
    return replace(question, type="numerical", answers=tuple(map(_with_tolerance, answers)))


def _with_tolerance(answer: Answer) -> Answer:
    if ".." in answer.text.source:
        low, high = (number(end, "The bound") for end in answer.text.source.split("..", 1))
        return replace(
            answer, text=BankText(str((low + high) / 2)), tolerance=str((high - low) / 2)
        )
    value, _, tolerance = answer.text.source.partition(":")
    return replace(answer, text=BankText(value.strip() or "*"), tolerance=tolerance.strip())


def _matching(question: BankQuestion, body: str) -> BankQuestion:
    answers = []
    for piece in filter(str.strip, body.split("=")):
        prompt, arrow, match = piece.partition("->")
        if not arrow:
            raise NotCarried(f'The pair "{shown(piece):.40}" has no ->.')
        answers.append(Answer(formatted(prompt, question.statement.format), match=shown(match)))
    return replace(question, type="matching", answers=tuple(answers))


def _ordering(question: BankQuestion, body: str) -> BankQuestion:
    """The ordering plugin's form: `{>3 RANDOM ALL_OR_NOTHING`, then a step a line."""
    header, *lines = body[1:].split("\n")
    words = header.upper().split()
    settings = {
        "selectcount": next(filter(str.isdigit, words), "0"),
        "selecttype": "ALL" if {"ALL", "EXACT"} & set(words) else "RANDOM",
        "gradingtype": "ALL_OR_NOTHING" if "ALL_OR_NOTHING" in words else "RELATIVE",
    }
    steps = tuple(Answer(formatted(line, Format.AUTO)) for line in lines)
    return replace(question, type="ordering", answers=steps, settings=settings)
