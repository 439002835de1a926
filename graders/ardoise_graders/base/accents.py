"""Text without its accents, for comparing and searching."""

import unicodedata
from typing import Literal


def without_accents(text: str, form: Literal["NFD", "NFKD"] = "NFKD") -> str:
    """NFKD also spells out ligatures and raised digits, which NFD leaves."""
    return "".join(
        each for each in unicodedata.normalize(form, text) if not unicodedata.combining(each)
    )
