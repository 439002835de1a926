"""Two texts side by side, for someone who has never read a patch."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

CONTEXT_LINES = 3
MAX_COMPARED_LINES = 2_000
"""Matching is quadratic. A longer stretch is shown as removed, then added."""
MAX_COMPARED_WORDS = 400


@dataclass(frozen=True)
class DiffLine:
    kind: Literal["same", "removed", "added", "gap"]
    number: int = 0
    """In the new text, unless it is removed."""
    pieces: Sequence[tuple[str, bool]] = ()
    """Its text, with whether each piece is what changed within the line."""


def diff_lines(old: str, new: str) -> list[DiffLine]:
    before, after = _lines(old), _lines(new)
    start = _shared(before, after)
    end = _shared(before[start:][::-1], after[start:][::-1])
    start, end = max(0, start - CONTEXT_LINES), max(0, end - CONTEXT_LINES)
    before, after = before[start : len(before) - end], after[start : len(after) - end]
    if max(len(before), len(after)) > MAX_COMPARED_LINES:
        return list(_replaced(before, after, start + 1, start + 1))
    lines: list[DiffLine] = []
    for group in SequenceMatcher(None, before, after).get_grouped_opcodes(CONTEXT_LINES):
        if lines:
            lines.append(DiffLine("gap"))
        for tag, i1, i2, j1, j2 in group:
            if tag == "equal":
                same = enumerate(after[j1:j2], start + j1 + 1)
                lines += (DiffLine("same", number, [(text, False)]) for number, text in same)
            else:
                lines += _replaced(before[i1:i2], after[j1:j2], start + i1 + 1, start + j1 + 1)
    return lines


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text.removesuffix("\n").removesuffix("\r")) if text else []


def _shared(before: Sequence[str], after: Sequence[str]) -> int:
    pairs = enumerate(zip(before, after, strict=False))
    return next((rank for rank, (a, b) in pairs if a != b), min(len(before), len(after)))


def _replaced(
    before: Sequence[str], after: Sequence[str], old_number: int, new_number: int
) -> Iterator[DiffLine]:
    removed, added = ([[(text, False)] for text in each] for each in (before, after))
    if len(before) == len(after) <= MAX_COMPARED_LINES:
        for rank, pair in enumerate(zip(before, after, strict=True)):
            removed[rank], added[rank] = _changed_words(*pair)
    yield from (DiffLine("removed", *each) for each in enumerate(removed, old_number))
    yield from (DiffLine("added", *each) for each in enumerate(added, new_number))


def _changed_words(old: str, new: str) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    before, after = (re.findall(r"\w+|\W", each) for each in (old, new))
    if max(len(before), len(after)) > MAX_COMPARED_WORDS:
        return [(old, False)], [(new, False)]
    steps = SequenceMatcher(None, before, after).get_opcodes()
    return (
        [("".join(before[i:j]), tag != "equal") for tag, i, j, _, _ in steps if i < j],
        [("".join(after[i:j]), tag != "equal") for tag, _, _, i, j in steps if i < j],
    )
