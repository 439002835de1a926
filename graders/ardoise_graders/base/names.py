"""Ids, as they go in addresses and columns, and help with misspelt ones."""

import difflib
import unicodedata
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, Field

ID_LENGTH = 100
TITLE_LENGTH = 200


def composed(name: str) -> str:
    """One spelling for accents: macOS writes `é` in file names as two characters."""
    return unicodedata.normalize("NFC", name)


def valid_id(name: str) -> str:
    name = composed(name)
    fits = 0 < len(name) <= ID_LENGTH and name.isprintable() and name == name.strip()
    if not fits or name.startswith(".") or {"/", "\\"} & set(name):
        raise ValueError(
            f"{name[:ID_LENGTH]!r} cannot be an id. Use 1 to {ID_LENGTH} "
            "printable characters, with no slash and no leading dot."
        )
    return name


Id = Annotated[str, AfterValidator(valid_id)]
Title = Annotated[str, Field(min_length=1, max_length=TITLE_LENGTH)]


def title_from(name: str) -> str:
    words = name.replace("-", " ").replace("_", " ").strip() or name
    return words[0].upper() + words[1:]


def suggestion(word: str, choices: Iterable[str], otherwise: str | None = None) -> str:
    """The sentence that follows the report of an unknown name."""
    known = sorted(choices)
    spellings = {name.lower(): name for name in known}
    if close := difflib.get_close_matches(word.lower(), spellings, n=1):
        return f'Did you mean "{spellings[close[0]]}"?'
    return otherwise or f"Use one of: {', '.join(known)}."


def as_keyword(text: str) -> str:
    """`HOMEWORK` is `homework`, and `After closing` is `after_closing`."""
    return "_".join(text.lower().replace("-", " ").split())
