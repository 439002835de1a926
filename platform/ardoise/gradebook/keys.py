"""Text as it is sorted and searched."""

import unicodedata

from ardoise.accounts.people import Member

# Letters and signs that Unicode does not take apart.
_PLAIN = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "’": "'"})


def folded(text: str) -> str:
    """Without case or accents, so that É comes with E, and not after Z."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return "".join(each for each in letters if not unicodedata.combining(each))


def name_key(member: Member) -> str:
    """The family name first, where it is known."""
    return folded(f"{member.family_name} {member.given_name}".strip())
