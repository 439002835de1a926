"""Text as it is sorted and searched."""

import unicodedata

# Letters and signs that Unicode does not take apart.
_PLAIN = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "’": "'"})


def folded(text: str) -> str:
    """Without case or accents, so that É comes with E, and not after Z."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return "".join(each for each in letters if not unicodedata.combining(each))
