r"""Hides GIFT's escaped characters, so that the rest can be split on `{ } ~ = # :`."""

import re

_SPECIALS = "\\{}~=#:\n"
# Unicode keeps these code points for a program's internal use.
_STAND_INS = "".join(chr(0xFDD0 + index) for index in range(len(_SPECIALS)))
_HIDE = str.maketrans(_SPECIALS, _STAND_INS)
_HIDE_IN_MATHS = str.maketrans(_SPECIALS[1:-1], _STAND_INS[1:-1])
_SHOW = str.maketrans(_STAND_INS, _SPECIALS)
_ESCAPE = re.compile(r"\\([\\{}~=#:n])")
_MATHS = re.compile(r"\$\$(?:(?!\$\$).)+\$\$|\\\((?:(?!\\[()]).)+\\\)|\\\[(?:(?!\\[\[\]]).)+\\\]")
_HOLDS_ANSWERS = re.compile(r"(?<!\\)\{\s*[=~#]|\s~")
_ALL_ESCAPED = re.compile(r"[^\\{}]*(?:\{[^\\{}]*\}[^\\{}]*)?")
_LATEX_N = re.compile(r"(?<!\\)\\(?=n(?:abla|e|eq|eg|ot|otin|u|mid|leq|geq|exists)(?![a-z]))")


def hidden(text: str, *, is_exported: bool = False) -> str:
    """Moodle's export escapes everything, so there is nothing to guess unless someone edited it."""
    if is_exported and _ALL_ESCAPED.fullmatch(literal := _hidden_escapes(text)):
        return literal
    return _hidden_escapes(_MATHS.sub(_hidden_in_maths, text))


def shown(text: str) -> str:
    return text.translate(_SHOW).strip()


def _hidden_escapes(text: str) -> str:
    return _ESCAPE.sub(lambda escape: escape[1].replace("n", "\n").translate(_HIDE), text)


def _hidden_in_maths(maths: re.Match[str]) -> str:
    r"""People forget to escape `\frac{1}{2}` and `\neq`, which can mean only one thing."""
    if _HOLDS_ANSWERS.search(maths[0]):
        return maths[0]
    return _hidden_escapes(_LATEX_N.sub(_STAND_INS[0], maths[0])).translate(_HIDE_IN_MATHS)
