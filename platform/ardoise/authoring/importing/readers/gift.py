"""GIFT: a question a paragraph, as Moodle's `qformat_gift` reads it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ardoise.authoring.importing import limits
from ardoise.authoring.importing.bank import BankQuestion, Format, NotCarried, category_path
from ardoise.authoring.importing.readers.gaps import GAP_START
from ardoise.authoring.importing.readers.gift_answers import formatted, with_answers
from ardoise.authoring.importing.readers.gift_escapes import hidden, shown

_CATEGORY = "$CATEGORY:"
# Moodle writes it above each question that it exports.
_EXPORT_COMMENT = re.compile(r"//\s*question:\s*\d+\s+name:")
_NAME = re.compile(r"::(.*?)::", re.DOTALL)
_ONE_PAIR_OF_BRACES = re.compile(r"([^{}]*)\{([^{}]*)\}([^{}]*)")

_Paragraph = tuple[int, str]
"""Its first line, and its text with escapes hidden."""


def read_gift(text: str) -> Iterator[BankQuestion]:
    category: tuple[str, ...] = ()
    for line, paragraph in _rejoined(_paragraphs(text)):
        if paragraph.startswith(_CATEGORY):
            path, _, paragraph = paragraph.removeprefix(_CATEGORY).partition("\n")
            category, line = category_path(shown(path)), line + 1
        if paragraph:
            yield _question(paragraph, BankQuestion("description", category=category, line=line))


def _paragraphs(text: str) -> Iterator[_Paragraph]:
    lines = enumerate(re.split(r"\r\n?|\n", text.replace("\ufeff", "")), 1)
    for is_text, group in groupby(lines, lambda line: bool(line[1].strip())):
        stripped = [(at, line.strip()) for at, line in group]
        kept = [(at, line) for at, line in stripped if not line.startswith("//")]
        if is_text and kept:
            is_exported = any(_EXPORT_COMMENT.match(line) for _, line in stripped)
            yield kept[0][0], hidden("\n".join(line for _, line in kept), is_exported=is_exported)


def _rejoined(paragraphs: Iterator[_Paragraph]) -> Iterator[_Paragraph]:
    """A blank line between braces must not turn the answers after it into a description."""
    opened: list[_Paragraph] = []
    for line, text in paragraphs:
        brace = re.search("[{}]", text)
        if opened and brace and brace[0] == "}":
            line, text = opened[0][0], "\n".join([*(part for _, part in opened), text])
        elif opened and not brace:
            opened.append((line, text))
            continue
        else:
            yield from opened
        opened = [(line, text)] if text.rfind("{") > text.rfind("}") else []
        if not opened:
            yield line, text
    yield from opened


def _question(paragraph: str, known: BankQuestion) -> BankQuestion:
    if name := _NAME.match(paragraph):
        known, paragraph = replace(known, name=shown(name[1])), paragraph[name.end() :].strip()
    # Until the answers are taken out, this only serves to name the question.
    known = replace(known, statement=formatted(paragraph.partition("{")[0], Format.AUTO))
    try:
        return _filled(known, paragraph)
    except NotCarried as reason:
        return replace(known, fault=str(reason))


def _filled(known: BankQuestion, body: str) -> BankQuestion:
    if len(body) > limits.TEXT_CHARACTERS and "base64," not in body:
        raise NotCarried(f"It is over {limits.TEXT_CHARACTERS:,} characters long.")
    if GAP_START.search(body):
        return replace(known, type="cloze", statement=formatted(body, Format.AUTO))
    if not re.search("[{}]", body):
        return known
    if not (pieces := _ONE_PAIR_OF_BRACES.fullmatch(body)):
        raise NotCarried(
            "It needs exactly one { and one }. Leave a blank line between questions, "
            r"and write other braces as \{ and \}."
        )
    before, answers, after = pieces.groups()
    statement = formatted(f"{before}_____{after}" if after else before, Format.AUTO)
    return with_answers(replace(known, statement=statement), answers.strip())
