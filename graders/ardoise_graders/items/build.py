"""Compiles each file of a folder as far as it goes, without stopping at a broken one."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from ardoise_graders.base.names import composed
from ardoise_graders.base.problems import BrokenFiles, Problem
from ardoise_graders.items import limits
from ardoise_graders.items.course import Settings
from ardoise_graders.items.folder import COURSE_FILE, Folder
from ardoise_graders.items.item import ItemCompiler, is_unchanged
from ardoise_graders.items.source import Source
from ardoise_graders.items.version import Version
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox

logger = logging.getLogger(__name__)

# Notepad and TextEdit add an extension of their own, which the file manager then hides.
_MISNAMED = re.compile(r"course\.ya?ml(\.txt|\.rtf|\.ya?ml)?", re.IGNORECASE)


@dataclass(frozen=True)
class Built:
    item_id: str
    file: str
    problems: tuple[Problem, ...] = ()
    source: Source | None = None
    version: Version | None = None
    """None if one of the problems is an error."""
    fingerprint: str = ""
    points: Decimal | None = None
    """What it is worth, where its version is not kept."""


@dataclass(frozen=True)
class Builder:
    folder: Folder
    settings: Settings
    sandbox: Sandbox
    previous: Mapping[str, Version]
    fingerprints: Mapping[str, str] = field(default_factory=dict)
    """By item id, for the versions of `previous` whose id is older than their sources give."""
    is_for_pages: bool = True
    """If not, a version is only good for grading, with feedback as text."""

    def build(self, path: Path) -> Built | None:
        """None if the file is not an item. Raises nothing but `SandboxUnavailable`."""
        item_id, file, source = composed(path.stem), self.folder.name(path), None
        try:
            if (source := Source.read(self.folder, path)) is None:
                return None
            # The same text has the same `id`, so most files are recognised without parsing.
            if not self._is_published(source, item_id):
                item_id = source.item_id
                if item_id == source.name or not self._is_published(source, item_id):
                    return self._compile(source)
            version = self.previous[item_id]
            return Built(item_id, file, (), source, version, self._fingerprint(version))
        except BrokenFiles as broken:
            return Built(item_id, file, broken.problems, source)
        except SandboxUnavailable:
            raise
        except Exception as error:
            return Built(item_id, file, (our_fault(file, error),), source)

    def identify(self, path: Path) -> Built | None:
        """The item's id alone. A broken file keeps its name, and is left for `build` to report."""
        try:
            source = Source.read(self.folder, path)
            return Built(source.item_id, source.file, source=source) if source else None
        except BrokenFiles:
            return Built(composed(path.stem), self.folder.name(path))

    def _is_published(self, source: Source, item_id: str) -> bool:
        published = self.previous.get(item_id)
        return published is not None and is_unchanged(
            source,
            self.settings.for_item(item_id, source.file),
            published,
            self._fingerprint(published),
        )

    def _fingerprint(self, published: Version) -> str:
        return self.fingerprints.get(published.item_id, published.id)

    def _compile(self, source: Source) -> Built:
        published = self.previous.get(source.item_id)
        settings = self.settings.for_item(source.item_id, source.file)
        compiler = ItemCompiler(
            source, settings, self.sandbox, published, is_for_pages=self.is_for_pages
        )
        version = compiler.compile()
        fingerprint, problems = version.id, tuple(compiler.problems)
        if published and published.is_same_as(version):
            version = published  # Another id would tell everyone that the item has changed.
        return Built(version.item_id, source.file, problems, source, version, fingerprint)


def our_fault(file: str, error: Exception) -> Problem:
    logger.debug("Failed on %s", file, exc_info=error)
    cause = f"{type(error).__name__}: {error!s:.300}"
    return Problem(file, 1, f"Ardoise failed on this item ({cause}). Please report it as a bug.")


def survey(folder: Folder) -> tuple[list[Path], list[Problem]]:
    """The files that may be items, and what is wrong with the folder's layout."""
    paths = list(folder.walk())
    candidates = [path for path in paths if path.suffix.lower() == ".md"]
    if len(candidates) > limits.ITEMS:
        raise folder.broken(
            folder.root, f"There are over {limits.ITEMS:,} items. Split the course."
        )
    faults = ((path, _misplaced(folder, path)) for path in paths)
    return candidates, [Problem(folder.name(path), 1, text) for path, text in faults if text]


def _misplaced(folder: Folder, path: Path) -> str | None:
    # Overlooking a course file would put its exams in open practice.
    if path.name == COURSE_FILE and path.parent != folder.root:
        return "This is a course inside another folder. Name the course's own folder."
    if path.name != COURSE_FILE and _MISNAMED.fullmatch(path.name):
        return f"Rename this file to {COURSE_FILE}."
    if path.is_dir() and not folder.holds(path):
        return "This link leads outside the course's folder. Copy its files in."
    return None


def duplicate_ids(items: Sequence[Built]) -> Iterator[Problem]:
    first_files: dict[str, str] = {}
    for item in items:
        first = first_files.setdefault(item.item_id, item.file)
        if first != item.file:
            line = item.source.id_line if item.source else 1
            text = f'{first} has the id "{item.item_id}" too. Rename one, or give it another "id".'
            yield Problem(item.file, line, text)
