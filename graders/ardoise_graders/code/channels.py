"""The forms that a result can take. Each is compared, shown and diagnosed in its own way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ardoise_graders.base.results import Shown
from ardoise_graders.code import patterns
from ardoise_graders.code.checked_case import CheckedCase
from ardoise_graders.values import comparison, display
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


CHANNELS = {
    "value": Channel(comparison.matches, display.show, display.show_both, patterns.recognise),
}
