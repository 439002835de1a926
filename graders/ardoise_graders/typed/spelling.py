"""Brings the many ways to spell a symbol (keyboard, word processor, LaTeX, numpy) down to one."""

import re
import unicodedata

from ardoise_graders.base.invisible import without_invisible

_CHARACTERS = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # Full-width ASCII.
    | dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("×·⋅∙∗✕", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("≈≃≅~", "=")
    | {"’": "'", "º": "°", "˚": "°", "ˆ": "^", "𝜋": "π", "⟨": "(", "⟩": ")"}
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")

# In a formula, `c` and `x` are variables.
_R_VECTOR = r"\bc(?=\()"
_TIMES = r"(?<=[0-9)}π]) ?[xX] ?(?=[0-9(√π])"
# In a formula, it tells `\ln` from l × n.
_BACKSLASH = r"\\(?=ln|exp)"

# In order. Runs of spaces are collapsed early, so that no later pattern backtracks over them.
_REWRITES = (
    (r"\r\n?|\\\\", "\n"),
    (r"\\[,:; ]|\\q?quad", " "),
    (r"[^\S\t\n]+", " "),
    (r"\\[][()!]|\\left|\\right|\\displaystyle|[$`]", ""),
    (r"\\(?:text|mathrm|operatorname)\{([^{}]{0,60})\}", r"\1"),
    (r"\\begin\{(?:[pb]?matrix|array\}\{[lcr]{1,200})\}", "["),
    (r"\\end\{(?:[pb]?matrix|array)\}", "]"),
    (r"&", ";"),
    (r"\{,\}", ","),
    (r"\\[dt]?binom\{([^{}]*)\}\{([^{}]*)\}", r"(\1;\2)"),
    (r"\\([%{}])", r"\1"),
    (r"\^\\circ|\^\{\\circ\}", "°"),
    (r"\\times|\\cdot", "*"),
    (r"\\div", "/"),
    (r"\\approx|\\simeq|\\sim|(?i:\b(?:environ|about|approx\.?)(?![a-z]))", "="),
    (r"\\pm|\+/-", "±"),
    (r"\\[dt]frac", r"\\frac"),
    (r"\\frac ?([0-9]) ?([0-9])", r"\\frac{\1}{\2}"),
    (r"\b(?:np|numpy|math)\.", ""),
    (r", ?dtype ?= ?\w+", ""),
    (r"\b(?:array|[mM]atrix|tensor|(?:float|int)(?:32|64))(?=\()", ""),
    (_R_VECTOR, ""),
    (r"(?i)(?<![a-z])\\?(?:sqrt|racine(?: carr[ée]e)?(?: de)?|rac)(?![a-z]) ?", "√"),
    (r"(?i)(?<![a-z])\\?pi(?![a-z])", "π"),
    (_BACKSLASH, ""),
    (r"\*\*", "^"),
    (_TIMES, "*"),
    (r"  +", " "),
)
_NUMBER_REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITES]
_FORMULA_REWRITES = [
    one for one in _NUMBER_REWRITES if one[0].pattern not in (_R_VECTOR, _TIMES, _BACKSLASH)
]
_PLAIN_FORMULA = re.compile(r"(?:[-+*/^()0-9]|[a-zA-Z](?![a-zA-Z]))*")
"""Needs no rewriting, but for `**` and `+/-`."""

# A name such as `λ₁`, `\lambda_{1}`, `Var(X)`, `S[0][1]` or `‖v‖`, or none, then the equals sign.
_NAME = r"(?:[^\W\d]|[\\|‖])[\w\\{}^'′()[\]|‖, \u0300-\u036f\u20d7]{0,40}+"
_LABEL = re.compile(rf"\A(?:\s*+(?:{_NAME})?=){{1,3}}")
_UNIT_SYNONYMS = {
    "°": r"°|(?i:deg(?:r[ée]e?s?)?)",
    "%": r"%|(?i:pour ?cents?|per ?cent)",
}


def respell(text: str, *, has_variables: bool = False) -> str:
    if has_variables and _PLAIN_FORMULA.fullmatch(text) and "+/" not in text:
        return text.replace("**", "^")
    text = unicodedata.normalize("NFC", without_invisible(text)).translate(_CHARACTERS)
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+", lambda run: f"^({run[0].translate(_SUPERSCRIPTS)})", text)
    text = re.sub("[¼-¾⅐-⅞]", _spell_fraction, text)
    for pattern, replacement in _FORMULA_REWRITES if has_variables else _NUMBER_REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()


def _spell_fraction(found: re.Match[str]) -> str:
    top, bottom = unicodedata.normalize("NFKD", found[0]).split("⁄")
    return rf"\frac{{{top}}}{{{bottom}}}"


def without_label(text: str) -> str:
    return _LABEL.sub("", text).strip()


def without_unit(text: str, unit: str) -> str:
    """Respelt text, less the unit if it ends with it. `m²` and `m^2` are one unit."""
    if not unit:
        return text
    pattern = _UNIT_SYNONYMS.get(unit) or _unit_pattern(unit)
    # `cm` does not end with the unit `m`.
    return re.sub(rf"(?<![a-zA-Zµμ])(?:{pattern})\Z", "", text).strip()


def _unit_pattern(unit: str) -> str:
    pieces = re.split(r"\^[({]?(-?[0-9]+)[)}]?", respell(unit))
    return "".join(
        rf"\^?(?:{piece}|\({piece}\)|\{{{piece}\}})" if index % 2 else re.escape(piece)
        for index, piece in enumerate(pieces)
    )
