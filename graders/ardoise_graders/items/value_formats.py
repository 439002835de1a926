"""A variant's values, written for the place where they stand."""

import math
import re
from dataclasses import dataclass
from enum import Enum, auto

from ardoise_graders.base.translations import Language

STYLES = ("+", "()", "row", "formula")
_DECIMALS = re.compile(r"\.(\d\d?)f")
_MAX_DIGITS = 1000
_TEX_SPECIALS = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
    }
)


class Setting(Enum):
    TEXT = auto()
    MATHS = auto()
    CODE = auto()


class Unshowable(Exception):
    """Its text follows the placeholder's name."""


@dataclass(frozen=True)
class Typesetter:
    language: Language
    style: str = ""
    """What follows the colon in `<<name:style>>`."""

    def __post_init__(self) -> None:
        if self.style and self.style not in STYLES and not _DECIMALS.fullmatch(self.style):
            raise Unshowable(f"has an unknown style. Use one of: .2f, {', '.join(STYLES)}.")

    def write(self, value: object, setting: Setting) -> str:
        if setting is Setting.CODE:
            is_bare = isinstance(value, str) or (self.style and isinstance(value, int | float))
            return self._scalar(value, setting) if is_bare else repr(value)
        if not isinstance(value, list | tuple):
            return self._scalar(value, setting)
        if self.style == "row" or setting is Setting.TEXT:
            row = self._row(value, setting)
            return row if self.style == "row" else f"({row})"
        rows = (row if isinstance(row, list | tuple) else [row] for row in value)
        lines = (" & ".join(self._scalar(cell, setting) for cell in row) for row in rows)
        return r"\begin{pmatrix}" + r" \\ ".join(lines) + r"\end{pmatrix}"

    def needs_maths(self, value: object) -> bool:
        """Whether the value is better typeset, even in the middle of a sentence."""
        if isinstance(value, list | tuple):
            return self.style != "row"
        return isinstance(value, float) and "e" in self._digits(value)

    def _row(self, values: list[object] | tuple[object, ...], setting: Setting) -> str:
        french = r"\,;\," if setting is Setting.MATHS else "\u00a0; "
        return (french if self.language == "fr" else ", ").join(
            f"({self._row(one, setting)})"
            if isinstance(one, list | tuple)
            else self._scalar(one, setting)
            for one in values
        )

    def _scalar(self, value: object, setting: Setting) -> str:
        if isinstance(value, str | bool):
            text = str(value)
            return (
                rf"\text{{{text.translate(_TEX_SPECIALS)}}}" if setting is Setting.MATHS else text
            )
        if not isinstance(value, int | float):
            raise Unshowable(
                f"holds a {type(value).__name__}. Give it a number, a text, a vector or a matrix."
            )
        written = self._in_course_style(self._digits(value), setting)
        if written.startswith(("-", "−")):
            return f"({written})" if self.style == "()" else written
        return f"+{written}" if self.style == "+" else written

    def _digits(self, number: float) -> str:
        if abs(number) > 10**_MAX_DIGITS or (isinstance(number, float) and math.isnan(number)):
            raise Unshowable("is infinite, too large or not a number. Draw other parameters.")
        if isinstance(number, int):
            decimals = _DECIMALS.fullmatch(self.style)
            return f"{number}.{'0' * int(decimals[1])}".rstrip(".") if decimals else str(number)
        # Twelve digits hide the noise of floating point, as in 0.1 + 0.2.
        return format(number, "z" + (self.style if _DECIMALS.fullmatch(self.style) else ".12g"))

    def _in_course_style(self, digits: str, setting: Setting) -> str:
        is_french = self.language == "fr"
        if setting is Setting.CODE:
            return digits
        if setting is Setting.TEXT:
            return digits.replace(".", "," if is_french else ".").replace("-", "−")
        mantissa, _, exponent = digits.replace(".", "{,}" if is_french else ".").partition("e")
        return rf"{mantissa}\times 10^{{{int(exponent)}}}" if exponent else mantissa
