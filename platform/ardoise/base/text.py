"""Accents, line ends and decimal commas."""

import re
import unicodedata
from decimal import Decimal
from functools import cache

from babel.numbers import get_decimal_symbol

from ardoise_graders.base.accents import without_accents

# Letters and signs that Unicode does not take apart.
_PLAIN = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "’": "'"})
_decimal_symbol = cache(get_decimal_symbol)


def folded(text: str) -> str:
    """For sorting and searching: without case or accents, so that É comes with E."""
    return without_accents(unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN)


def unix_lines(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


def decimal_text(value: Decimal, language: str) -> str:
    """Every digit as it is, trailing zeros too, and no separator between thousands."""
    return f"{value:f}".replace(".", _decimal_symbol(language))
