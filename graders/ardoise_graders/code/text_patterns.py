"""Common mistakes in printed text, found without the author's help.

A pattern is named only if it explains every failed case.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate, pairwise
from typing import Any

from ardoise_graders.base.accents import without_accents
from ardoise_graders.base.invisible import without_invisible
from ardoise_graders.base.messages import say
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.explanations import at_line
from ardoise_graders.code.patterns import Pattern
from ardoise_graders.code.text_messages import MESSAGES
from ardoise_graders.values.comparison import Comparison
from ardoise_graders.values.terminal import TextRole, pieces, printed
from ardoise_graders.values.text_comparison import NUMBER, compared, lines, same_text

_ZERO_DECIMALS = re.compile(r"(?<=[0-9])\.0+(?![0-9])")
_DIGITS_AND_SIGNS = re.compile(r"(-?[0-9]+(?:[-.][0-9]+)*)")
_MOST_JOINED = 100


@dataclass(frozen=True)
class Failure:
    """A wrong output and the expected one, as `terminal` values."""

    rule: Comparison
    got_value: Any
    expected_value: Any

    @cached_property
    def got(self) -> str:
        return compared(self.rule, self.got_value)

    @cached_property
    def expected(self) -> str:
        return compared(self.rule, self.expected_value)

    @cached_property
    def numbers_read(self) -> list[str]:
        typed = (text for role, text in pieces(self.got_value) if role == TextRole.TYPED)
        return NUMBER.findall("".join(typed))

    def is_right_after(self, change: Callable[[str], str]) -> bool:
        return same_text(self.rule, change(self.got), change(self.expected))

    def is_right_ignoring(self, *more: str, kind: str = "default") -> bool:
        kind = "close" if self.rule.kind == "close" else kind
        rule = self.rule.but(kind=kind, ignores=self.rule.ignores + more)
        return same_text(rule, self.got, self.expected)


def recognise(rule: Comparison, checked: Sequence[CheckedCase]) -> Pattern | None:
    failed = [each for each in checked if not each.passed]
    if all(each.report.error_type == "EOFError" for each in failed):
        return _named("too_much_input", failed[0].report.line)
    if not all(each.returned for each in failed):
        return None
    if all(each.returned and not printed(each.value).strip() for each in checked):
        return _named("nothing_printed")
    return diagnose([Failure(rule, each.value, each.case.expected.value) for each in failed])


def diagnose(failures: Sequence[Failure]) -> Pattern | None:
    """For any printed text, be it a program's or a function's."""
    fitting = (name for name, fits in _PATTERNS.items() if all(map(fits, failures)))
    return next(map(_named, fitting), None)


def _named(name: str, line: int | None = None) -> Pattern:
    return Pattern(name, at_line(line, say(MESSAGES[name])))


def _prompt_printed(failure: Failure) -> bool:
    """Right without the last line printed before each read, or without those not expected."""
    parts = pieces(failure.got_value)
    # With as many prompts as the reference, a line before a read is one too many, not a question.
    if _prompts(failure.got_value) >= max(1, _prompts(failure.expected_value)):
        return False
    for spared in (set(), set(lines(failure.expected))):
        kept = []
        for (role, text), (following, _) in pairwise([*parts, ("", "")]):
            head, newline, last = text.removesuffix("\n").rpartition("\n")
            is_question = following == TextRole.TYPED and last.rstrip() not in spared
            if role == TextRole.OUTPUT:
                kept.append(head + newline if is_question else text)
        if same_text(failure.rule, "".join(kept), failure.expected):
            return True
    return False


def _prompts(value: Any) -> int:
    return sum(role == TextRole.PROMPT for role, _ in pieces(value))


def _prompt_not_printed(failure: Failure) -> bool:
    whole = printed(failure.got_value, with_prompts=True)
    return whole != failure.got and _without_spaces(whole) == _without_spaces(failure.expected)


def _joined_as_text(failure: Failure) -> bool:
    read = failure.numbers_read[:_MOST_JOINED]
    joined = {a + b for pair in pairwise(read) for a, b in (pair, pair[::-1])}
    joined |= {text for run in (read, ["0", *read]) for text in list(accumulate(run))[1:]}
    ours, theirs = (_DIGITS_AND_SIGNS.split(t.strip()) for t in (failure.got, failure.expected))
    if len(ours) != len(theirs) or ours[::2] != theirs[::2]:
        return False
    first = next((a for a, b in zip(ours[1::2], theirs[1::2], strict=True) if a != b), "")
    is_repeated = any(first != one and not first.replace(one, "") for one in read)
    return bool(first) and (first in joined or is_repeated)


def _zero_decimals(failure: Failure, *, in_got: bool) -> bool:
    ours, theirs = failure.got.count("."), failure.expected.count(".")
    has_more = ours > theirs if in_got else theirs > ours
    return has_more and failure.is_right_after(partial(_ZERO_DECIMALS.sub, ""))


def _lines_left_out(rule: Comparison, longer: str, shorter: str) -> int:
    """How many lines to take out of one text to get the other. Zero if that cannot do it."""
    many, few = lines(longer), lines(shorter)
    rest = iter(many)
    is_within = all(any(same_text(rule, line, other) for other in rest) for line in few)
    return len(many) - len(few) if is_within else 0


def _has_words(failure: Failure) -> bool:
    """A drawing may be all punctuation."""
    return any(map(str.isalnum, failure.expected))


def _decimals(failure: Failure) -> bool:
    ours, theirs = (NUMBER.split("\n".join(lines(t))) for t in (failure.got, failure.expected))
    return ours[::2] == theirs[::2] and all(map(_is_rounded, ours[1::2], theirs[1::2]))


def _is_rounded(one: str, other: str) -> bool:
    """Whether one is the other, to fewer decimals. A whole number may be near by chance."""
    short, long = sorted((one, other), key=lambda number: len(number.partition(".")[2]))
    places = len(short.partition(".")[2])
    if not places:
        return short == _ZERO_DECIMALS.sub("", long)
    return short == long or f"{float(long):.{places}f}" == short


def _extra_text(failure: Failure) -> bool:
    """The expected lines hold numbers alone, and each ends a line that has words too."""
    wanted, given = lines(failure.expected), lines(failure.got)
    if not wanted or len(wanted) != len(given) or NUMBER.sub("", failure.expected).strip():
        return False
    is_last = all(f" {a}".endswith(f" {b}") for a, b in zip(given, wanted, strict=True))
    has_words = any(map(str.isalpha, NUMBER.sub("", failure.got)))
    return has_words and (is_last or failure.is_right_ignoring("words"))


def _wording(failure: Failure) -> bool:
    # Numbers that only repeat the input would be right in any wrong answer.
    is_computed = set(NUMBER.findall(failure.expected)) - set(failure.numbers_read)
    has_words = any(map(str.isalpha, failure.expected))
    return bool(is_computed) and has_words and failure.is_right_ignoring("words")


def _without_spaces(text: str) -> str:
    return "".join(text.split())


# The most precise first.
_PATTERNS: dict[str, Callable[[Failure], bool]] = {
    "prompt_printed": _prompt_printed,
    "prompt_not_printed": _prompt_not_printed,
    "joined_as_text": _joined_as_text,
    "float_for_integer": partial(_zero_decimals, in_got=True),
    "integer_for_float": partial(_zero_decimals, in_got=False),
    "extra_line": lambda f: _lines_left_out(f.rule, f.got, f.expected) == 1,
    "missing_line": lambda f: _lines_left_out(f.rule, f.expected, f.got) == 1,
    "extra_lines": lambda f: _lines_left_out(f.rule, f.got, f.expected) > 0,
    "missing_lines": lambda f: _lines_left_out(f.rule, f.expected, f.got) > 0,
    "spacing": lambda f: f.is_right_after(_without_spaces),
    "letter_case": lambda f: f.is_right_after(str.casefold),
    "punctuation": lambda f: f.is_right_ignoring("punctuation") and _has_words(f),
    "presentation": lambda f: (
        f.is_right_ignoring("case", "spacing", "punctuation") and _has_words(f)
    ),
    "accents": lambda f: f.is_right_after(
        lambda text: without_accents(without_invisible(text), "NFD")
    ),
    "decimals": _decimals,
    "line_order": lambda f: f.is_right_ignoring(kind="any_order"),
    "extra_text": _extra_text,
    "wording": _wording,
}
