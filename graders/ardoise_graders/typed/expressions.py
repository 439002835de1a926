"""Reads one number from respelt text."""

import re
from functools import cache
from typing import TYPE_CHECKING, cast

from ardoise_graders.base.translations import Language
from ardoise_graders.question import Unreadable
from ardoise_graders.typed import limits
from ardoise_graders.typed.arithmetic import Real, divide
from ardoise_graders.typed.numerals import two_readings
from ardoise_graders.typed.spelling import without_unit

if TYPE_CHECKING:
    from lark import Lark

    from ardoise_graders.typed.evaluation import Term

_WORD = re.compile(r"\\?[^\W\d_]+")
_TRIGONOMETRIC = re.compile(r"(?:arc|a)?(?:sin|cos|tan)|cot|sec|csc")
_KNOWN_WORDS = re.compile(r"π?(?:e|E|exp|ln)?|\\frac")


def read_quantity(text: str, language: Language, unit: str, trigonometry: bool = False) -> Real:
    """A number, with or without the displayed unit. Where there is none, `80 %` is 0.8."""
    require_length(text, limits.NUMBER_LENGTH)
    bare = without_unit(text, unit or "%")
    value = read_expression(bare, language, trigonometry)
    if not unit and bare != text:
        if re.search(r"[0-9)] ?[-+]", bare):
            raise Unreadable("Give one percentage, with no sum in it.")
        return divide(value, 100)
    return value


def require_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise too_long(limit)


def too_long(limit: int) -> Unreadable:
    return Unreadable("This is too long: the limit is {limit} characters.", limit=limit)


def read_expression(text: str, language: Language, trigonometry: bool = False) -> Real:
    from lark import UnexpectedCharacters, UnexpectedToken

    require_length(text, limits.NUMBER_LENGTH)
    if trigonometry:
        text = _spell_angles(text)
    if unreadable := _foreign_part(_TRIGONOMETRIC.sub(" ", text) if trigonometry else text):
        raise unreadable
    try:
        term = _parser(language).parse(_spell_power_of_ten(text))
    except UnexpectedCharacters as error:
        raise unexpected(error.char) from None
    except UnexpectedToken as error:
        raise unexpected(str(error.token)) from None
    return cast("Term", term).value


@cache
def _parser(language: Language) -> "Lark":
    """Built, and lark imported, on first use: most commands read no number."""
    from lark import Lark

    from ardoise_graders.typed.evaluation import Evaluation

    return Lark.open(
        "expression.lark", rel_to=__file__, parser="lalr", transformer=Evaluation(language)
    )


def _spell_angles(text: str) -> str:
    text = re.sub(r"([0-9][0-9.,]*) ?°(?= ?[)}])", r"(\1*π/180)", text)
    text = re.sub(r"\\(?=(?:arc)?(?:sin|cos|tan|cot|sec|csc))", "", text)
    if found := re.search(rf"({_TRIGONOMETRIC.pattern})(?! ?[({{[]|[a-z])", text):
        raise Unreadable("Put the argument in brackets: `{name}(…)`.", name=found[1])
    return text


def _spell_power_of_ten(text: str) -> str:
    """French writes 1,28.10^-10 with a point for the product."""
    text = re.sub(r"([.,][0-9]+) ?\. ?(?=10\^)", r"\1*", text)
    if found := re.search(r"(?<![0-9])([0-9]+)\.10\^", text):
        raise two_readings(f"{found[0]}…", f"{found[1]}*10^…", f"{found[1]}.1^…")
    # What is left of 1,5×10⁻³ when a paste flattens its exponent.
    if found := re.fullmatch(r"(-? ?[0-9.,]+) ?\* ?10-([0-9]+)", text):
        raise two_readings(text, f"{found[1]}*10^-{found[2]}", f"({found[1]}*10)-{found[2]}")
    return text


def _foreign_part(text: str) -> Unreadable | None:
    """Why the text cannot be one number, where that can be said better than by the grammar."""
    if not text:
        return Unreadable("Type a number.")
    if "±" in text:
        return Unreadable("`±` gives two answers. Choose one sign.")
    if re.search(r"[;\n]|\b(?:ou|or|et|and)\b", text):
        return Unreadable("Give a single number here.")
    if "=" in text:
        return Unreadable("Give only the final value, with no equation.")
    for word in _WORD.findall(text):
        if not _KNOWN_WORDS.fullmatch(word):
            return _unknown_word(word)
    return None


def _unknown_word(word: str) -> Unreadable:
    if word.lower() in {"nan", "inf", "infinity", "infini", "\\infty"}:
        return Unreadable("`{typed}` is not a finite number.", typed=word)
    if word in {"O", "o", "l", "I"}:
        return Unreadable("`{typed}` is a letter. Did you mean the digit 0 or 1?", typed=word)
    return Unreadable(
        "`{typed}` is not understood. Use digits and operations, as in `(5+sqrt(13))/2`.",
        typed=word,
    )


def unexpected(symbol: str) -> Unreadable:
    if not symbol:
        return Unreadable("The expression is not finished: a number or a bracket is missing.")
    shown = symbol if symbol.isprintable() else f"U+{ord(symbol[0]):04X}"
    return Unreadable("`{typed}` is not expected here.", typed=shown)
