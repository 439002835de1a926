"""The front matter of a `file` question, as authors spell it."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from ardoise_graders.base.decimals import read_decimal
from ardoise_graders.base.frozen import Frozen
from ardoise_graders.kinds.entries import listed
from ardoise_graders.kinds.written import MAX_CRITERIA, CriterionKeys

MAX_BYTES = 100_000_000
MAX_FILES = 50

_SIZE = re.compile(r"([0-9]{1,12}(?:[.,][0-9]{1,2})?)\s*(?:([kmg])(i?)[bo]?|b|o|bytes|octets)")
_EXTENSION = re.compile(r"[a-z0-9_+-]{1,20}(\.[a-z0-9]{1,10})?")
_SAME_FORMAT = (("jpg", "jpeg"), ("tif", "tiff"), ("htm", "html"), ("yml", "yaml"))


def size_in_bytes(written: str) -> int:
    found = _SIZE.fullmatch(written.strip().lower())
    if not found:
        raise ValueError(f'"{written:.40}" is not a size. Give a number and its unit, as in 10 MB')
    power = "kmg".index(found[2]) + 1 if found[2] else 0
    size = int(read_decimal(found[1]) * (1024 if found[3] else 1000) ** power)
    if not 1000 <= size <= MAX_BYTES:
        raise ValueError(f'"{written:.40}" is out of range. Give a size from 1 kB to 100 MB')
    return size


def _is_a_size(written: str) -> str:
    size_in_bytes(written)
    return written


def _split(written: Any) -> Any:
    """`pdf, png` with no brackets is a list too."""

    return [
        word
        for entry in listed(written)
        for word in (re.findall(r"[^\s,;]+", entry) if isinstance(entry, str) else [entry])
    ]


def _extension(written: str) -> str:
    extension = written.lower().removeprefix("*").removeprefix(".")
    if not _EXTENSION.fullmatch(extension):
        raise ValueError(f'"{written:.40}" is not an extension. Write it as in pdf or tar.gz')
    return extension


def with_other_spellings(extensions: tuple[str, ...]) -> tuple[str, ...]:
    """Whoever asks for `jpg` wants a phone's `jpeg` too."""
    spellings = (next((all_ for all_ in _SAME_FORMAT if one in all_), (one,)) for one in extensions)
    return tuple(dict.fromkeys(one for each in spellings for one in each))


class FileKeys(Frozen):
    extensions: Annotated[
        tuple[Annotated[str, AfterValidator(_extension)], ...],
        Field(max_length=50),
        BeforeValidator(_split),
    ] = ()
    max_size: Annotated[str, AfterValidator(_is_a_size)] = "20 MB"
    max_files: int = Field(1, ge=1, le=MAX_FILES)
    rubric: tuple[CriterionKeys, ...] = Field((), max_length=MAX_CRITERIA)
