"""What the commas, points and spaces inside one number mean."""

import re
from fractions import Fraction

from ardoise_graders.base.translations import Language
from ardoise_graders.question import Unreadable
from ardoise_graders.typed import limits
from ardoise_graders.typed.arithmetic import Real, bounded, out_of_range

_PLAIN = re.compile(r"(?P<whole>[0-9]*)(?:[.,](?P<decimals>(?:[0-9]{3} )*[0-9]*))?")
_GROUPED = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[ ',.])[0-9]{3}(?:(?P=mark)[0-9]{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<decimals>(?:[0-9]{3} )*[0-9]*))?"
)
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")


def read_numeral(numeral: str, language: Language) -> Real:
    mantissa, _, exponent = numeral.lower().partition("e")
    power = int(exponent or 0)
    if abs(power) > limits.EXPONENT + limits.NUMBER_LENGTH:
        raise out_of_range()
    return bounded(_read_mantissa(mantissa.strip(), language) * Fraction(10) ** power)


def _read_mantissa(text: str, language: Language) -> Fraction:
    if language == "en" and _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise two_readings(text, text.replace(",", ""), text.replace(",", "."))
    found = _PLAIN.fullmatch(text) or _GROUPED.fullmatch(text)
    if not found:
        raise _malformed(text)
    whole, decimals = (re.sub("[^0-9]", "", found[name] or "") for name in ("whole", "decimals"))
    return Fraction(int(whole + decimals), 10 ** len(decimals))


def two_readings(typed: str, first: str, second: str) -> Unreadable:
    return Unreadable(
        "`{typed}` can be read in two ways. Write `{first}` or `{second}`.",
        typed=typed,
        first=first,
        second=second,
    )


def _malformed(text: str) -> Unreadable:
    if " " in text:
        return Unreadable(
            "`{typed}` looks like several numbers. Give one, with no space in it.", typed=text
        )
    return Unreadable("`{typed}` has too many commas or points to be one number.", typed=text)
