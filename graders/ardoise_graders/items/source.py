"""An item's files, as read."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from ardoise_graders.base.names import as_keyword, composed
from ardoise_graders.base.problems import Problem
from ardoise_graders.items.document import Document, read_document
from ardoise_graders.items.folder import Folder, as_spelt_on_disk

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)


def front_matter_of(markdown: str) -> str | None:
    """None for a text that is not an item's. Empty if the front matter never ends."""
    if not (opening := _OPENING.match(markdown)):
        return None
    closing = _CLOSING.search(markdown, opening.end())
    return markdown[opening.end() : closing.start()] if closing else ""


@dataclass(frozen=True)
class Source:
    folder: Folder
    path: Path
    markdown: str
    python: str | None
    front_matter_span: tuple[int, int]
    statement_start: int

    @classmethod
    def read(cls, folder: Folder, path: Path) -> "Source | None":
        """None for a file with no front matter, which is not an item. Raises `BrokenFiles`."""
        markdown = folder.read_text(path)
        if not (opening := _OPENING.match(markdown)):
            return None
        if not (closing := _CLOSING.search(markdown, opening.end())):
            raise folder.broken(path, "The front matter never ends. Add a line of --- after it.")
        sibling = as_spelt_on_disk(path.parent, f"{path.stem}.py")
        python = folder.read_text(sibling) if folder.exists(sibling) else None
        return cls(folder, path, markdown, python, (opening.end(), closing.start()), closing.end())

    @property
    def name(self) -> str:
        return composed(self.path.stem)

    @property
    def file(self) -> str:
        return self.folder.name(self.path)

    @property
    def statement(self) -> str:
        return self.markdown[self.statement_start :].strip("\n")

    @cached_property
    def front_matter(self) -> Document:
        """Raises `BrokenFiles`."""
        start, end = self.front_matter_span
        document = read_document(self.markdown[start:end], self.file, self._line_at(start))
        if isinstance(kind := document.data.get("type"), str):
            return replace(document, data={**document.data, "type": as_keyword(kind)})
        return document

    @property
    def item_id(self) -> str:
        """As written, so not yet known to be valid. Raises `BrokenFiles`."""
        given = self.front_matter.data.get("id")
        spelt = self.front_matter.spellings.get(("id",), given)
        return self.name if given is None else composed(str(spelt))

    @property
    def id_line(self) -> int:
        key = re.search(r"^id *:", self.markdown[: self.statement_start], re.MULTILINE)
        return self._line_at(key.start()) if key else 1

    def statement_line(self, excerpt: str = "") -> int:
        found = self.markdown.find(excerpt, self.statement_start)
        return self._line_at(max(found, self.statement_start))

    def line_of(self, path: str) -> int:
        """Where a link to that path is written, or else the statement's first line."""
        spellings = "|".join(map(re.escape, (path, quote(path))))
        link = re.search(rf"""(?:\]\(|\]:|href=)[ <"']*(?:{spellings})""", self.markdown)
        return self._line_at(link.start() if link else self.statement_start)

    def function_line(self, name: str) -> int | None:
        definition = re.search(rf"^def {name}\b", self.python or "", re.MULTILINE)
        return definition.string.count("\n", 0, definition.start()) + 1 if definition else None

    def python_line(self, excerpt: str) -> int | None:
        before, found, _ = (self.python or "").partition(excerpt or "\0")
        return before.count("\n") + 1 if found else None

    def python_problem(self, text: str, line: int | None, *, is_warning: bool = False) -> Problem:
        return Problem(self.folder.name(self.path.with_suffix(".py")), line or 1, text, is_warning)

    def _line_at(self, offset: int) -> int:
        return self.markdown.count("\n", 0, offset) + 1
