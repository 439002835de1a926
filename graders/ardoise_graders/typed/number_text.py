"""A number as text that the parser can read."""

from ardoise_graders.base.translations import Language
from ardoise_graders.typed.arithmetic import Number

_SHOWN_DIGITS = 10
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def write_number(number: Number, language: Language, digits: int | None = None) -> str:
    """In full, or with a float rounded to so many significant digits."""
    text = f"{number:.{digits}g}" if digits and isinstance(number, float) else repr(number)
    return text.replace(".", ",") if language == "fr" else text


def show_number(number: Number, language: Language) -> str:
    """As in print: −1,28×10⁻¹⁰."""
    mantissa, _, exponent = write_number(number, language, _SHOWN_DIGITS).partition("e")
    power = f"×10{str(int(exponent)).translate(_SUPERSCRIPTS)}" if exponent else ""
    return mantissa.replace("-", "−") + power
