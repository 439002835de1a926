"""Respells what only formulas hold: Greek letters, indices, relations, sets, and their LaTeX."""

import re
import unicodedata

from ardoise_graders.base.invisible import without_invisible
from ardoise_graders.formulas.names import FUNCTIONS, GREEK, SHORT_FUNCTIONS
from ardoise_graders.typed.spelling import respell

_SYMBOLS = {
    "≤": "le leq leqslant",
    "≥": "ge geq geqslant",
    "≠": "ne neq",
    "<": "lt",
    ">": "gt",
    "∞": "infty",
    "∪": "cup",
    "∩": "cap",
    "∖": "setminus smallsetminus backslash",
    "∈": "in",
    "∅": "emptyset varnothing",
    "∓": "mp",
    "ℝ": "R Reals",
    " or ": "lor vee",
    " and ": "land wedge",
    "e ": "exponentialE",
    "i ": "imaginaryI",
    "°": "degree",
    "*": "ast",
    "|": "vert mid",
    "⟦": "lvert",
    "⟧": "rvert",
    "(": "lparen",
    ")": "rparen",
    "[": "lbrack",
    "]": "rbrack",
    "{": "lbrace",
    "}": "rbrace",
    " floor(": "lfloor",
    " ceil(": "lceil",
    ") ": "rfloor rceil",
    " conj": "overline",
    "□": "placeholder",
    "": "left right mleft mright middle big Big bigl bigr Bigl Bigr textstyle",
}
_COMMANDS = (
    {command: symbol for symbol, commands in _SYMBOLS.items() for command in commands.split()}
    | GREEK
    | {"varepsilon": "ε", "vartheta": "θ", "varphi": "φ", "varrho": "ρ"}
)
_CHARACTERS = str.maketrans(
    {"⩽": "≤", "⩾": "≥", "≦": "≤", "≧": "≥", "∣": "|", "│": "|", "⋃": "∪", "Ø": "∅", "ø": "∅"}
    | {"⌊": " floor(", "⌋": ")", "⌈": " ceil(", "⌉": ")", "∨": " or ", "∧": " and ", "∜": "√[4]"}
    | {"µ": "μ", "ϕ": "φ", "ϵ": "ε", "ϑ": "θ", "ℎ": "h", "ℯ": "e", "ⅇ": "e", "ⅈ": "i", "∆": "Δ"}
    # The italic letters of an equation editor.
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x1D400, 0x1D7CC)}
)
_INDEX = re.compile("[₀-₉ₐₑₒₓₖₘₙₚₜᵢⱼ]+")
_EXPONENT = re.compile("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱˣʸᵏᵃᵇᵐᵖ]+")

_LATEX = (
    (r"\\\\(?:\[[0-9.]{1,6}[a-z]{2}\])?", "\n"),
    (r"\\(?:text|mathrm|mathit|mathbf)\{([^{}]{0,60})\}", r"\1"),
    # The backslash marks a function, whatever the variables are.
    (rf"\\operatorname\*?\{{({'|'.join([*FUNCTIONS, *SHORT_FUNCTIONS])})\}}", r"\\\1 "),
    (r"\\(ln|exp)(?!onentialE)(?=[a-zA-Z])", r"\\\1 "),
    (r"\\operatorname\*?\{([^{}]{0,60})\}", r" \1 "),
    (r"\\mathbb ?\{?R\}?", "ℝ"),
    (r"\\m?left ?(?:\||\\l?vert)", "⟦"),
    (r"\\m?right ?(?:\||\\r?vert)", "⟧"),
    (r"\\m?(?:left|right)\.", ""),
    (r"(?<=[Rℝ\][)]) ?\\ ?(?= \{|\{[^\\]*$)", "∖"),
    (r"(?<=[Rℝ]) ?\\ ?(?=[][(].)", "∖"),
    (r"(\\(?!placeholder|lbrace|left)[a-zA-Z]{2,})\{\}(?!\{)", r"\1 "),
    # Without braces, a command takes one character: `\sqrt2x` is √2 × x.
    (r"\\[dtc]?frac ?(\\[a-zA-Z]+|[0-9a-zA-Z])", r"\\frac{\1}"),
    (r"\\[dtc]?frac ?(\{(?:[^{}]|\{[^{}]*\})*+\}) ?(\\[a-zA-Z]+|[0-9a-zA-Z])", r"\\frac\1{\2}"),
    (r"\\cfrac", r"\\frac"),
    (r"\\sqrt(\[[^][]{1,20}\])? ?([0-9a-zA-Z])(?![0-9])", r"\\sqrt\1{\2}"),
    (r"\\log_(?!10)([0-9])", r"\\log_{\1}"),
    (r"\\bar ?([a-zA-Z])", r" conj(\1)"),
    (r"\\bar(?=\{)", " conj"),
)
_PLAIN = (
    (r"<=|=<", "≤"),
    (r">=", "≥"),
    (r"!=(?<= !=)|(?<=[^\W\d])!=|<>|=/=|/=", "≠"),
    (r"==", "="),
    (r"\+ ?/ ?-", "±"),
    (r"_ ?[{(] ?([^\W_]{1,20}) ?[})]", r"_\1 "),
)


def respell_formula(text: str) -> str:
    text = without_invisible(text)
    if not text.isascii():
        text = _INDEX.sub(lambda run: f"_{_flat(run[0])} ", text.translate(_CHARACTERS))
        text = _EXPONENT.sub(lambda run: f"^({_flat(run[0])})", text)
    if "\\" in text:
        for pattern, replacement in _LATEX:
            text = re.sub(pattern, replacement, text)
        text = re.sub(r"\\([a-zA-Z]+)", lambda found: _COMMANDS.get(found[1], f" {found[0]}"), text)
    if re.search("[=>/_]", text):
        for pattern, replacement in _PLAIN:
            text = re.sub(pattern, replacement, text)
    # An answer may end like a sentence.
    return respell(text, has_variables=True).removesuffix(".").removesuffix(";").strip()


def _flat(raised_or_lowered: str) -> str:
    return unicodedata.normalize("NFKC", raised_or_lowered)
