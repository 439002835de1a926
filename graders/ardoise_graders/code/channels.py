"""The forms that a result can take. Each is compared, shown and diagnosed in its own way."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ardoise_graders.base.results import Shown
from ardoise_graders.code import patterns, text_patterns, variable_patterns
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.code.runners.sql import diagnosis
from ardoise_graders.values import comparison, display, sql_results, text_comparison, text_display
from ardoise_graders.values.comparison import Check, Comparison


@dataclass(frozen=True)
class Channel:
    matches: Callable[[Comparison, Any, Any, Check | None], bool]
    """Takes what was got, what was expected, and the author's checking function."""
    show: Callable[[Any], Shown]
    show_both: Callable[[Comparison, Any, Any], tuple[Shown, Shown]]
    """A wrong result and the expected one, marked where they differ."""
    pattern: Callable[[Comparison, Sequence[CheckedCase]], patterns.Pattern | None]
    """A general mistake that explains all the showable cases that fail."""
    essence: Callable[[Comparison, Any], Any] = lambda rule, value: value
    """What wrong results that are grouped together have in common."""


def _text_digest(rule: Comparison, value: Any) -> str:
    text = "\n".join(text_comparison.lines(text_comparison.compared(rule, value)))
    return hashlib.sha256(ascii(text).encode()).hexdigest()


CHANNELS = {
    "value": Channel(comparison.matches, display.show, display.show_both, patterns.recognise),
    "variable": Channel(
        comparison.matches, display.show, display.show_both, variable_patterns.recognise
    ),
    "sql": Channel(
        lambda rule, got, expected, check: sql_results.matches(got, expected),
        sql_results.show,
        lambda rule, got, wanted: (sql_results.show(got, wanted), sql_results.show(wanted, got)),
        diagnosis.recognise,
        lambda rule, value: sql_results.digest(value),
    ),
    "text": Channel(
        text_comparison.matches,
        text_display.show,
        text_display.show_both,
        text_patterns.recognise,
        _text_digest,
    ),
}
