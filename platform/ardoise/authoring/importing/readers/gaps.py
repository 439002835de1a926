"""The gaps of a cloze, such as `{2:NUMERICAL:=5:0.1#Yes}`, as in `qtype_multianswer`."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from ardoise.authoring.importing.bank import Answer, BankQuestion, BankText, NotCarried, number

GAP_START = re.compile(r"\{([0-9]{0,9}):([A-Z_]{2,20}):")
_GAP_END = re.compile(r"(?<!\\)\}")
# `&#39;` holds no feedback, and `\~` starts no answer.
_NEXT_ANSWER = re.compile(r"(?<!\\)~")
_FEEDBACK = re.compile(r"(?<![\\&])(?<!&amp;)#")
_FRACTION = re.compile(r"\s*(?:=|%(-?[0-9]+(?:[.,][0-9]*)?)%)")
_TYPES = {
    "numerical": "NUMERICAL|NM",
    "shortanswer": "SHORTANSWER(_C)?|SAC?|MWC?",
    "multichoice": "MULTICHOICE(_[VH]?S?)?|MC[VH]?S?|MULTIRESPONSE(_H?S?)?|MRH?S?",
}


def split_gaps(statement: BankText) -> tuple[BankText, list[BankQuestion]]:
    """The statement, with `{#1}`, `{#2}`… in place of its gaps, and each gap as a question."""
    source, position = statement.source, 0
    pieces: list[str] = []
    gaps: list[BankQuestion] = []
    while start := GAP_START.search(source, position):
        if not (end := _GAP_END.search(source, start.end())):
            raise NotCarried(f"Gap {len(gaps) + 1} has no closing brace.")
        gaps.append(_gap(start[1], start[2], source[start.end() : end.start()], statement))
        pieces += [source[position : start.start()], f"{{#{len(gaps)}}}"]
        position = end.end()
    if not gaps:
        raise NotCarried("It is a cloze with no gap, such as {1:SHORTANSWER:=word}.")
    return replace(statement, source="".join(pieces) + source[position:]), gaps


def _gap(weight: str, code: str, body: str, statement: BankText) -> BankQuestion:
    kind = next((kind for kind, codes in _TYPES.items() if re.fullmatch(codes, code)), None)
    if kind is None:
        raise NotCarried(f"Gaps of the type {code} are not covered.")
    pieces = list(filter(str.strip, _NEXT_ANSWER.split(body)))
    answers = [_answer(piece, kind, statement) for piece in pieces]
    is_multiple = code.startswith(("MR", "MULTIRESPONSE"))
    if is_multiple:
        is_weighted = any(piece.lstrip().startswith("%") for piece in pieces)
        answers = _shared(answers, is_weighted)
    settings = {
        "defaultgrade": weight or "1",
        "single": str(not is_multiple),
        "shuffleanswers": str(code.endswith("S")),
        "usecase": str(code.endswith("C")),
    }
    return BankQuestion(kind, answers=tuple(answers), settings=settings)


def _answer(piece: str, kind: str, statement: BankText) -> Answer:
    fraction = Decimal(0)
    if mark := _FRACTION.match(piece):
        piece, fraction = piece[mark.end() :], number(mark[1] or "100", "The weight") / 100
    text, feedback, *_ = (*map(_unescaped, _FEEDBACK.split(piece, maxsplit=1)), "")
    tolerance = ""
    if kind != "multichoice":
        text = html.unescape(text).strip()
    if kind == "numerical":
        text, _, tolerance = text.partition(":")
    files = statement.files
    return Answer(BankText(text, files=files), fraction, BankText(feedback, files=files), tolerance)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([}#~])", r"\1", text).strip()


def _shared(answers: Sequence[Answer], is_weighted: bool) -> list[Answer]:
    """Right boxes share the marks. Unless weights are given, a wrong one cancels a right one."""
    total = sum(answer.fraction for answer in answers if answer.fraction > 0) or Decimal(1)

    def share(fraction: Decimal) -> Decimal:
        if fraction > 0:
            return fraction / total
        return fraction if is_weighted else -1 / total

    return [replace(answer, fraction=share(answer.fraction)) for answer in answers]
