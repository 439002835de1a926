"""Sources that come as files."""

from pathlib import Path

from bs4.dammit import UnicodeDammit

from ardoise_graders.code.notebooks import MAX_NOTEBOOK_BYTES, notebook_code
from ardoise_graders.question import Unreadable
from ardoise_graders.similar import limits
from ardoise_graders.similar.comparison import SourceCode


class UnreadableFile(Exception):
    """The text says why."""


def read_source(path: Path) -> SourceCode:
    """Of a notebook, its code."""
    suffix = path.suffix.lower()
    if suffix not in limits.LANGUAGES_BY_ENDING:
        endings = ", ".join(limits.LANGUAGES_BY_ENDING)
        raise UnreadableFile(f"Its name does not end in one of {endings}.")
    try:
        with path.open("rb") as file:
            content = file.read(MAX_NOTEBOOK_BYTES + 1)
    except OSError as error:
        raise UnreadableFile(f"It cannot be read: {error.strerror}.") from None
    return source_of(suffix, content)


def source_of(suffix: str, content: bytes) -> SourceCode:
    """The suffix is one of `limits.LANGUAGES_BY_ENDING`."""
    if len(content) > MAX_NOTEBOOK_BYTES:
        raise UnreadableFile("It is larger than 20 MB.")
    text = decoded(content)
    if suffix == ".ipynb":
        try:
            text = notebook_code(text)
        except Unreadable as error:
            raise UnreadableFile(str(error)) from None
    if len(text) > limits.SOURCE_CHARACTERS:
        raise UnreadableFile(f"It is longer than {limits.SOURCE_CHARACTERS:,} characters.")
    return SourceCode(text, limits.LANGUAGES_BY_ENDING[suffix])


def decoded(content: bytes) -> str:
    """As students' editors save it."""
    if not content:  # The library would log that it could not decode it.
        return ""
    return UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
