"""Finds what lies outside all brackets."""

import re
from itertools import pairwise

from ardoise_graders.question import Unreadable
from ardoise_graders.typed import limits

_CLOSER = {"(": ")", "[": "]", "{": "}"}
_BRACKET = re.compile(r"[][(){}]")


def groups(text: str) -> list[tuple[int, int]]:
    """Where each outermost pair of brackets starts and ends. They must all be paired."""
    spans = []
    opened: list[re.Match[str]] = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in _CLOSER:
            opened.append(bracket)
            if len(opened) > limits.DEPTH:
                raise Unreadable("Brackets can be nested {limit} deep at most.", limit=limits.DEPTH)
        elif not opened or _CLOSER[opened[-1][0]] != bracket[0]:
            raise _unpaired(bracket[0])
        else:
            start = opened.pop().start()
            if not opened:
                spans.append((start, bracket.end()))
    if opened:
        raise _unpaired(opened[-1][0])
    return spans


def _unpaired(bracket: str) -> Unreadable:
    return Unreadable("The bracket `{typed}` has no partner.", typed=bracket)


def outline(text: str) -> str:
    """The text with each group blotted out by as many `#`."""
    pieces, position = [], 0
    for start, end in groups(text):
        pieces += [text[position:start], "#" * (end - start)]
        position = end
    return "".join(pieces) + text[position:]


def split(text: str, separator: str) -> list[str]:
    """Cuts at each match of the pattern that is outside all brackets."""
    cuts = [(0, 0), *(found.span() for found in re.finditer(separator, outline(text)))]
    return [text[a[1] : b[0]].strip() for a, b in pairwise([*cuts, (len(text), len(text))])]


def unwrap(text: str) -> str:
    """The text without the brackets that enclose all of it."""
    text = text.strip()
    while groups(text) == [(0, len(text))]:
        text = text[1:-1].strip()
    return text
