"""Cuts the inside of a set, an interval or a vector at the commas that are not decimal ones."""

import re

from ardoise_graders.base.translations import Language
from ardoise_graders.question import Unreadable
from ardoise_graders.typed.brackets import outline, split

_PLAIN_COMMA = r"(?<![0-9]),|,(?![0-9])"


def cut(text: str, language: Language, count: int | None = None) -> list[str]:
    """`count` settles `[0,1]`, where the number of entries is known."""
    shape = outline(text)
    if ";" in shape:
        return split(text.strip().removesuffix(";"), ";")
    if "," not in shape:
        return split(text, r"[\n\t]\s*")
    sure, every = split(text, _PLAIN_COMMA), split(text, ",")
    if len(sure) in (len(every), count) or re.search(r"[0-9],0[0-9]", shape):
        return sure
    if count:
        return every if len(every) == count else sure
    # `1,2,3` and `1.5,2` hold no decimal comma, and `0,5, 2` does.
    if re.search(r"[0-9][.,][0-9]+,[0-9]|[0-9]\.[0-9]", shape):
        return every
    is_spaced = re.search(r",\s", shape)
    if language == "en" and not is_spaced:
        return every
    if language == "fr" and is_spaced:
        return sure
    raise Unreadable(
        "A comma could be a decimal one here. Put `;` between the entries, or write `0.5`."
    )


def both_signs(text: str) -> list[str]:
    """`1 ± √2` stands for two texts."""
    if text.count("±") > 1:
        raise Unreadable("Use `±` once only, or list each solution.")
    if "±" not in text:
        return [text]
    return [text.replace("±", one).replace("∓", other) for one, other in ("+-", "-+")]
