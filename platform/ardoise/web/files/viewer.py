"""What the viewer shows of each handed-in file."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from ardoise.coursework.files.reading import StoredFile
from ardoise.coursework.listing import Listing
from ardoise.web.files.notebook import NotebookBlock, NotebookReader
from ardoise.web.files.serving import IMAGE_TYPES
from ardoise.web.shared.current import current_site
from ardoise_graders.similar.files import decoded

MAX_TEXT_CHARACTERS = 200_000
MAX_TEXT_LINES = 5000
MAX_PAGE_LINES = 15_000
MAX_NOTEBOOK_BYTES = 30_000_000
"""Of all the notebooks on a page."""

LANGUAGES = MappingProxyType(
    {".py": "python", ".sql": "sql", ".c": "c", ".h": "c", ".cpp": "c", ".hpp": "c"}
)
"""By ending, as the editor names them."""


@dataclass(frozen=True)
class ViewedFile:
    file: StoredFile
    url: str
    kind: Literal["pdf", "image", "notebook", "text", "other"]
    blocks: Sequence[NotebookBlock] = ()
    listing: Listing | None = None
    is_cut: bool = False


def viewed_files(
    files: Sequence[StoredFile], url: str, mask: Callable[[str], str] = str
) -> Iterator[ViewedFile]:
    """`url` is that of the page, under which the files are. `mask` is applied to their text."""
    bytes_left, lines_left = MAX_NOTEBOOK_BYTES, MAX_PAGE_LINES
    notebooks = NotebookReader(mask)
    for number, file in enumerate(files, start=1):
        address = f"{url}/files/{number}"
        if file.ending == ".pdf":
            yield ViewedFile(file, address, "pdf")
        elif file.ending in IMAGE_TYPES:
            yield ViewedFile(file, address, "image")
        elif file.ending == ".ipynb" and file.size <= bytes_left:
            bytes_left -= file.size
            blocks = notebooks.read(b"".join(file.chunks(current_site())))
            yield ViewedFile(file, address, "notebook" if blocks else "other", blocks)
        elif file.ending != ".ipynb" and lines_left:
            viewed = _as_text(file, address, mask, min(lines_left, MAX_TEXT_LINES))
            lines_left -= len(viewed.listing.lines) if viewed.listing else 0
            yield viewed
        else:
            yield ViewedFile(file, address, "other")


def _as_text(
    file: StoredFile, address: str, mask: Callable[[str], str], max_lines: int
) -> ViewedFile:
    start = next(file.chunks(current_site()))
    if len(start) < file.size:
        # Half a character would make it pass for another encoding.
        start = start.rpartition(b"\n")[0]
    if not start or (b"\0" in start and not start.startswith(codecs.BOM_UTF16_LE)):
        return ViewedFile(file, address, "other")
    text, language = decoded(start), LANGUAGES.get(file.ending, "")
    lines = Listing(mask(text[:MAX_TEXT_CHARACTERS]), language).lines
    is_cut = len(start) < file.size or len(text) > MAX_TEXT_CHARACTERS or len(lines) > max_lines
    listing = Listing("\n".join(lines[:max_lines]), language)
    return ViewedFile(file, address, "text", listing=listing, is_cut=is_cut)
