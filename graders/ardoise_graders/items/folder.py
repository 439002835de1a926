"""Reads a course's folder, and nothing outside it."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ardoise_graders.base.names import composed
from ardoise_graders.base.problems import BrokenFiles, Problem
from ardoise_graders.items import limits

COURSE_FILE = "course.yaml"
_SKIPPED_FOLDERS = ("__pycache__", "__MACOSX", "node_modules")
_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")


class UnusableFile(Exception):
    """Its text follows the file's name: "does not exist"."""


@dataclass(frozen=True)
class Folder:
    root: Path
    """Resolved. Problems name files from here."""

    @classmethod
    def around(cls, path: Path) -> "Folder":
        """The course that a file or folder belongs to: that of the nearest `course.yaml`."""
        start = (path if path.is_dir() else path.parent).resolve()
        above = (folder for folder in (start, *start.parents) if (folder / COURSE_FILE).exists())
        return cls(next(above, start))

    def name(self, path: Path) -> str:
        inside = self._inside(path)
        if inside is None:
            raise ValueError(f"{path} is not in {self.root}.")
        return composed("/".join(inside) or ".")

    def broken(self, path: Path, text: str, line: int = 1) -> BrokenFiles:
        return BrokenFiles([Problem(self.name(path), line, text)])

    def holds(self, path: Path) -> bool:
        return self._inside(Path(os.path.realpath(path))) is not None

    def _inside(self, path: Path) -> tuple[str, ...] | None:
        """The parts after the root. `Path.relative_to` is too slow to call for each file."""
        root, parts = self.root.parts, path.parts
        return parts[len(root) :] if parts[: len(root)] == root else None

    def exists(self, path: Path) -> bool:
        return os.path.lexists(path)

    def walk(self) -> Iterator[Path]:
        """Files, and links to folders, which are not followed. `q2` comes before `q10`."""
        yield from self._walk(self.root)

    def _walk(self, folder: Path) -> Iterator[Path]:
        try:
            paths = sorted(folder.iterdir(), key=_natural_order)
        except OSError as error:
            raise self.broken(folder, f"This folder cannot be read: {error.strerror}.") from None
        for path in paths:
            if path.name.startswith(".") or path.name in _SKIPPED_FOLDERS:
                continue
            if path.is_dir() and not path.is_symlink():
                yield from self._walk(path)
            else:
                yield path

    def read_bytes(self, path: Path, limit: int) -> bytes:
        try:
            if not self.holds(path):
                raise UnusableFile("is outside the course's folder. Copy it in.")
            if not path.is_file():
                raise UnusableFile("does not exist. Check its name, or add the file.")
            with path.open("rb") as file:
                content = file.read(limit + 1)
        except (OSError, ValueError) as error:
            raise UnusableFile(f"cannot be read: {getattr(error, 'strerror', error)}.") from None
        if len(content) > limit:
            raise UnusableFile(f"is over the limit of {limit // 1000:,} kB. Make it smaller.")
        return content

    def read_text(self, path: Path) -> str:
        """The same text whatever the line ends, with or without a byte order mark."""
        try:
            text = self.read_bytes(path, limits.TEXT_BYTES).decode("utf-8-sig")
        except UnusableFile as error:
            raise self.broken(path, f"This file {error}") from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise self.broken(path, "This file is not UTF-8. Save it as UTF-8.", line) from None
        text = re.sub(r"\r\n?", "\n", text)
        if control := _CONTROL.search(text):
            cause = f"The control character {control[0]!r} is not text. Save the file as UTF-8."
            raise self.broken(path, cause, text.count("\n", 0, control.start()) + 1)
        return text


def as_spelt_on_disk(folder: Path, relative: str) -> Path:
    """The path, with its accents encoded the way that they are in the file's name."""
    spellings = (relative, composed(relative), unicodedata.normalize("NFD", relative))
    paths = [folder / spelling for spelling in dict.fromkeys(spellings)]
    return next((path for path in paths if os.path.lexists(path)), paths[0])


def _natural_order(path: Path) -> tuple[str, str]:
    padded = re.sub("[0-9]+", lambda digits: digits[0].zfill(20), composed(path.stem).casefold())
    return padded, path.name
