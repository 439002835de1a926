"""Printed text laid out as on a terminal, with the first difference marked."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from ardoise_graders.base.invisible import without_invisible
from ardoise_graders.base.messages import storable
from ardoise_graders.base.results import Shown, Span
from ardoise_graders.values.comparison import Comparison
from ardoise_graders.values.terminal import TextRole, pieces, printed, printed_roles
from ardoise_graders.values.text_comparison import (
    LINE_END_SPACES,
    NUMBER,
    PUNCTUATION,
    compared,
    same_text,
)

MAX_JSON_CHARACTERS = 20_000
MAX_CHARACTERS = 4000
MAX_LINES = 60
_LINES_BEFORE_DIFFERENCE = 15
_TOKEN = re.compile(rf"{NUMBER.pattern}|(?:[^\W0-9]|[\u0300-\u036f])+|[ \t\r]+|.", re.DOTALL)
_UNUSUAL = re.compile(r"[^ -~\n\t]")
_MARKED_SPACES = str.maketrans({" ": "·", "\t": "→", "\n": "↵\n"})

_Place = tuple[int, int]
"""Where a difference starts and ends in the compared text. Past it, if it ends too soon."""


def show(value: Any) -> Shown:
    return _shown(value, with_prompts=False, place=None)


def show_typed(text: str) -> Shown:
    return show([TextRole.TYPED.value, text]).but(data=storable(text))


def show_both(rule: Comparison, got: Any, expected: Any) -> tuple[Shown, Shown]:
    """A wrong output, then the expected one."""
    ours, theirs = _first_difference(rule, compared(rule, got), compared(rule, expected))
    with_prompts = rule.compares_prompts
    return _shown(got, with_prompts, ours), _shown(expected, with_prompts, theirs)


def _first_difference(
    rule: Comparison, got: str, expected: str
) -> tuple[_Place | None, _Place | None]:
    if rule.kind in ("check", "any_order"):  # A right output may differ anywhere.
        return None, None
    for ours, theirs in zip_longest(_tokens(rule, got), _tokens(rule, expected)):
        if not (ours and theirs and _same_token(rule, ours[0], theirs[0])):
            return _place(ours, got), _place(theirs, expected)
    return None, None


def _same_token(rule: Comparison, got: str, expected: str) -> bool:
    return same_text(rule, f"{got}|", f"{expected}|")  # Spaces would not count at the end.


def _place(token: re.Match[str] | None, text: str) -> _Place:
    return token.span() if token else (len(text), len(text))


def _tokens(rule: Comparison, text: str) -> Iterator[re.Match[str]]:
    """The numbers, words, runs of spaces and other characters that count."""
    if rule.kind == "exact":
        return _TOKEN.finditer(text)
    # With its last line break, so that a missing line is told from a line cut short.
    last_break = text.find("\n", len(text.rstrip(LINE_END_SPACES + "\n")))
    found = _TOKEN.finditer(text[: last_break + 1] if last_break >= 0 else f"{text}\n")
    return (token for token in found if _counts(rule, token, text))


def _counts(rule: Comparison, token: re.Match[str], text: str) -> bool:
    if "words" in rule.ignores:
        return bool(token[1])
    if token[0].isspace() and "spacing" in rule.ignores:
        return False
    if token[0][0] in LINE_END_SPACES:
        ends_line = text[token.end() : token.end() + 1] in ("\n", "")
        return not ends_line and "punctuation" not in rule.ignores
    return not ("punctuation" in rule.ignores and PUNCTUATION.fullmatch(token[0]))


def _shown(value: Any, with_prompts: bool, place: _Place | None) -> Shown:
    text = printed(value, with_prompts=with_prompts)
    cut = "…" if len(text) > MAX_JSON_CHARACTERS else ""
    parts = _around_difference(list(_parts(value, printed_roles(with_prompts), place)))
    spans = (Span(role=r, text=_visible(t, differs), differs=differs) for r, t, differs in parts)
    return Shown(data=storable(text[:MAX_JSON_CHARACTERS]) + cut, blocks=(), terminal=tuple(spans))


_Part = tuple[str, str, bool]
"""A role, a text, and whether it is the difference."""


def _parts(value: Any, counted: frozenset[str], place: _Place | None) -> Iterator[_Part]:
    start, end = place or (0, 0)
    position = 0
    for role, text in pieces(value):
        if role in counted:
            first, last = max(0, start - position), max(0, end - position)
            thirds = (text[:first], False), (text[first:last], True), (text[last:], False)
            yield from ((role, *third) for third in thirds if third[0])
            position += len(text)
        elif text:
            # Whoever types a line ends it.
            yield role, text.removesuffix("\n") + "\n" if role == TextRole.TYPED else text, False
    if place and start >= position:
        yield TextRole.END, "", True


def _around_difference(parts: list[_Part]) -> Iterator[_Part]:
    """As much as a page can hold, with "…" for the rest."""
    whole = "".join(text for _, text, _ in parts)
    marked = next((index for index, part in enumerate(parts) if part[2]), 0)
    difference = sum(len(text) for _, text, _ in parts[:marked])
    before = whole[max(0, difference - MAX_CHARACTERS // 2) : difference].split("\n")
    start = difference - len("\n".join(before[-_LINES_BEFORE_DIFFERENCE - 1 :]))
    end = start + len("\n".join(whole[start : start + MAX_CHARACTERS].split("\n")[:MAX_LINES]))
    if start:
        yield TextRole.OUTPUT, "…\n", False
    position = 0
    for role, text, differs in parts:
        kept = text[max(0, start - position) : max(0, end - position)]
        if kept or role == TextRole.END:
            yield role, kept, differs
        position += len(text)
    if whole[end:].strip():
        yield TextRole.OUTPUT, "\n…", False


def _visible(text: str, differs: bool) -> str:
    text = _UNUSUAL.sub(lambda found: _spelt_out(found[0]), text)
    return text.translate(_MARKED_SPACES) if differs else text


def _spelt_out(character: str) -> str:
    is_blank = unicodedata.category(character) in ("Cc", "Cs", "Zs", "Zl", "Zp")
    is_seen = not is_blank and without_invisible(character)
    return character if is_seen else f"⟨U+{ord(character):04X}⟩"
