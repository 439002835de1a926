"""When two short texts are the same answer."""

import glob
import re
import unicodedata
from fnmatch import fnmatchcase

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.invisible import without_invisible

# What keyboards, phones and word processors put in place of the plain character.
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("’‘ʼ´′", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‐‑‒–—−", "-")
    | {"…": "...", "œ": "oe", "Œ": "OE", "ﬁ": "fi", "ﬂ": "fl"}
)
_INSIDE_GUILLEMETS = re.compile("(?<=«) | (?=»)")
_NEEDLESS_SPACE = re.compile("(?<=') | (?=[,:;?!])|(?<=[,:;]) ")
# Only on letters: the stroke of ≠ is a combining mark too.
_ACCENTS = re.compile(r"(?<=[^\W\d])[\u0300-\u036f]+")
_WILDCARD = re.compile(r"(?<!\\)\*")


class Spelling(Frozen):
    match_case: bool = False
    match_accents: bool = False
    wildcards: bool = False

    def plain(self, text: str) -> str:
        """The text without the differences that do not count."""
        text = without_invisible(text)
        text = _INSIDE_GUILLEMETS.sub("", " ".join(text.split())).translate(_TYPOGRAPHY)
        text = _NEEDLESS_SPACE.sub("", " ".join(text.split()))
        text = unicodedata.normalize("NFD", text if self.match_case else text.casefold())
        return unicodedata.normalize("NFC", text if self.match_accents else _ACCENTS.sub("", text))

    def pieces(self, pattern: str) -> list[str]:
        """What lies between the wildcards."""
        if not self.wildcards:
            return [pattern]
        return [piece.replace("\\*", "*") for piece in _WILDCARD.split(pattern)]

    def matches(self, pattern: str, text: str) -> bool:
        pieces, text = self.pieces(self.plain(pattern)), self.plain(text)
        if len(pieces) == 1:
            return text == pieces[0]
        # fnmatch takes the earliest match of each piece, and never backtracks.
        return fnmatchcase(text, "*".join(map(glob.escape, pieces)))
