"""Characters that show nothing, which phones and word processors add to a pasted text."""

import re
import unicodedata

# Unicode's default ignorable characters that are not in its category of format characters.
_SELECTORS_AND_FILLERS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


def without_invisible(text: str) -> str:
    if text.isascii():
        return text
    kept = (character for character in text if unicodedata.category(character) != "Cf")
    return _SELECTORS_AND_FILLERS.sub("", "".join(kept))
