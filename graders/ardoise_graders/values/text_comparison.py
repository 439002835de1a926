"""Whether printed text is the expected one, in whatever language it was printed."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from ardoise_graders.values.comparison import Check, Comparison
from ardoise_graders.values.terminal import is_terminal, printed

NUMBER = re.compile(r"((?:(?<![0-9)])-)?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?)")
PUNCTUATION = re.compile(r"""[.,;:!?'"()\[\]\-’‘“”«»…–—¿¡]""")
"""Without `*`, `#` and their like, which programs draw with."""
LINE_END_SPACES = " \t\r"


def matches(rule: Comparison, got: Any, expected: Any, check: Check | None = None) -> bool:
    """Both are `terminal` values. Without `check`, a checking function gives way to the default."""
    if not is_terminal(got):
        return False
    if rule.kind == "check" and check:
        return check(())
    return same_text(rule, compared(rule, got), compared(rule, expected))


def compared(rule: Comparison, value: Any) -> str:
    return printed(value, with_prompts=rule.compares_prompts)


def same_text(rule: Comparison, got: str, expected: str) -> bool:
    if got == expected or rule.kind == "exact":
        return got == expected
    given, wanted = lines(got), lines(expected)
    if rule.kind == "any_order":
        return sorted(given) == sorted(wanted)
    if given == wanted or not (rule.ignores or rule.kind == "close"):
        return given == wanted
    # Numbers are set apart first, so that "1 2" is never "12", nor "-1.5" "15".
    ours, theirs = NUMBER.split("\n".join(given)), NUMBER.split("\n".join(wanted))
    return (
        len(ours) == len(theirs)
        and all(_same_number(rule, *pair) for pair in zip(ours[1::2], theirs[1::2], strict=True))
        and _words(rule, ours[::2]) == _words(rule, theirs[::2])
    )


def lines(text: str) -> list[str]:
    """Without the spaces that end each, nor the blank ones at the end."""
    found = [
        line.rstrip(LINE_END_SPACES) for line in unicodedata.normalize("NFC", text).split("\n")
    ]
    while found and not found[-1]:
        found.pop()
    return found


def _words(rule: Comparison, between_numbers: list[str]) -> list[str]:
    if "words" in rule.ignores:
        return []
    text = "0".join(between_numbers)
    if "case" in rule.ignores:
        text = text.casefold()
    if "punctuation" in rule.ignores:
        # "Hi, Bob", "Hi - Bob" and "Hi Bob" differ by punctuation alone.
        spaced = lines(PUNCTUATION.sub(" ", re.sub("['’]", "", text)))
        text = "\n".join(" ".join(line.split()) for line in spaced)
    return ["".join(text.split())] if "spacing" in rule.ignores else [text]


def _same_number(rule: Comparison, got: str, expected: str) -> bool:
    if got == expected or rule.kind != "close":
        return got == expected
    # In decimal, as they were printed: 0.31 is within 0.01 of 0.30.
    given, wanted = Decimal(got), Decimal(expected)
    if max(given.adjusted(), wanted.adjusted()) > 100_000:
        return False  # Decimal's arithmetic would overflow.
    allowed = Decimal(str(rule.absolute)) + Decimal(str(rule.relative)) * abs(wanted)
    return abs(given - wanted) <= allowed
