"""Where respelt text could be cut into rows and entries. The shape then picks among the cuts."""

import re
from collections.abc import Iterator

from ardoise_graders.typed.brackets import groups, outline, split

# A space parts two entries unless it touches an operator: `2 -1` is two, and `2 - 1` is one.
_SPACE = r"(?<![-+*/^√\s])\s++(?![*/^%°]|[-+]\s)"
_MOST_GROUPS_IN_A_PRODUCT = 6


def entry_splits(text: str) -> Iterator[list[str]]:
    """The ways to cut a row. Only the strongest separator that it holds is tried."""
    shape = outline(text)
    if ";" in shape:
        yield split(text, ";")
        yield split(text.removesuffix(";"), ";")
    elif re.search(r",\s", shape):
        yield split(text.removesuffix(","), r",\s")
    elif "\n" in shape or "\t" in shape:
        yield split(text, r"[\t\n]\s*")
        # numpy wraps a long vector over several lines.
        if re.search(r"[0-9]\.", shape) or "," not in shape:
            yield from _by_spaces(text)
    else:
        yield from _by_spaces_or_commas(text)


def _by_spaces(text: str) -> Iterator[list[str]]:
    pieces = split(text, _SPACE)
    if not _has_torn_number(pieces):
        yield pieces


def _by_spaces_or_commas(text: str) -> Iterator[list[str]]:
    by_commas = split(text, ",")
    is_tight = not any(re.search(_SPACE, outline(piece)) for piece in by_commas)
    splits = list(_by_spaces(text))
    if is_tight and not _has_torn_number(by_commas):
        splits.append(by_commas)
    yield from sorted(splits, key=len, reverse=True) or [[text]]


def _has_torn_number(pieces: list[str]) -> bool:
    """Nobody writes the entry `05`: it is the end of `0,05` or of `1 050`."""
    return any(re.match("0[0-9]", piece) for piece in pieces[1:])


def row_splits(text: str) -> Iterator[list[str]]:
    shape = outline(text)
    if re.fullmatch(r"[#,;\s]+", shape):
        yield [text[start:end] for start, end in groups(text)]
    if "\n" in shape:
        yield [row.removesuffix(";").removesuffix(",") for row in split(text, r"\n\s*")]
    else:
        yield split(text.removesuffix(";"), ";")


def as_products(text: str) -> Iterator[tuple[str, str, str]]:
    """The ways to see a factor, an array in brackets and another factor, as in `(1;2)/√5`."""
    spans = groups(text)
    if len(spans) > _MOST_GROUPS_IN_A_PRODUCT or re.search(r"[;\n]|[^*/^e ] ?[-+]", outline(text)):
        return
    for start, end in spans:
        before, after = text[:start].strip(), text[end:].strip()
        is_argument = before.endswith(("/", "^", "√"))
        holds_several = re.search(r"[,;\s]", text[start:end])
        if (before or after) and holds_several and not is_argument and after[:1] in "*/":
            factor = f"{before}1" if before in "+-±" else before.removesuffix("*")
            yield factor, text[start:end], f"1{after}"
