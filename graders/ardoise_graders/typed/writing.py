"""A number as text that reads back the same."""

from ardoise_graders.translations import Language
from ardoise_graders.typed.arithmetic import Number


def write_number(number: Number, language: Language, digits: int | None = None) -> str:
    """In full, or with a float rounded to so many significant digits."""
    text = f"{number:.{digits}g}" if digits and isinstance(number, float) else repr(number)
    return text.replace(".", ",") if language == "fr" else text
