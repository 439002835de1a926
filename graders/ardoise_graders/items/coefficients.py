"""Numbers put into a formula's LaTeX: `<<a>>x + <<b>>` gives `x - 3`, and not `1x + -3`."""

import re

from ardoise_graders.formulas.names import GREEK, TRIGONOMETRIC

START, END = "\ue000", "\ue001"
"""They enclose each number that is to be tidied."""

_WORDS = "|".join([*GREEK, *TRIGONOMETRIC, "ln|log|exp|sqrt|mathrm|arcsin|arccos|arctan|left"])
_SPACE = r"(?:\s|\\[,;!])*"
_NUMBER = rf"{START}([^{END}]*){END}"
_OPENS = r"(?:[=<>({\[,;&$|]|\\\\|\\[lg]eq?|\\int)"
_CLOSES = r"(?=\s*(?:[-+=<>)}\],;&$]|\\[])\\]|\\right|\\[lg]eq?\b|\Z))"
_POWER = r"(?:[_^](?:\w|\{[^{}]*\}))*"
_ARGUMENT = r"(?:\([^()]*\)|\{[^{}]*\})"
_MONOMIAL = rf"(?:{_SPACE}(?:[a-zA-Z]|\\(?!left)(?:{_WORDS})(?![a-z])|{_ARGUMENT}){_POWER})*+"
_ZERO_TERM = rf"{START}0{END}{_MONOMIAL}"

_REWRITES = (
    (rf"{START}(-[^{END}]*){END}(?=\s*[!^])", r"(\1)"),
    (
        rf"((?:\\times|\\cdot|[0-9){END}]|(?<![\\a-zA-Z])[a-zA-Z])\s*){START}(-[^{END}]*){END}",
        r"\1(\2)",
    ),
    (rf"\+(\s*){START}-", rf"-\1{START}"),
    (rf"({_OPENS}\s*)-\s*{START}-", rf"\1{START}"),
    (rf"-(\s*){START}-", rf"+\1{START}"),
    (rf"({_OPENS}\s*)-\s*(?={START}0{END})", r"\1"),
    (rf"\s*[-+]\s*{_ZERO_TERM}{_CLOSES}", ""),
    (rf"({_OPENS}\s*){_ZERO_TERM}\s*(?:\+\s*|(?=-))", r"\1"),
    (
        rf"((?:{_OPENS}|[-+])\s*){START}(-?)1{END}{_SPACE}(?=[a-zA-Z(]|\\(?:{_WORDS})(?![a-z]))",
        r"\1\2",
    ),
    (rf"(?<=[a-zA-Z)])\^\{{{START}1{END}\}}", ""),
    (_NUMBER, r"\1"),
)


def tidy_coefficients(text: str) -> str:
    if START in text:
        for pattern, replacement in _REWRITES:
            text = re.sub(pattern, replacement, text)
    return text
