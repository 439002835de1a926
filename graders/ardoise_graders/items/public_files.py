"""Which files an item may list in `files`. Students get them, so none may hold a key."""

import os
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items import limits
from ardoise_graders.items.folder import COURSE_FILE, Folder, UnusableFile, as_spelt_on_disk
from ardoise_graders.items.source import Source

_CODE = (".py", ".c", ".sql")
_NAMED_REFERENCE = re.compile(
    r"""\b(?:program|functions|query)\(\s*(?:\w+\s*=\s*)?["']([^"'\n]+)["']"""
)


def require_public(source: Source, name: str) -> None:
    """Raises `UnusableFile`."""
    written = PurePosixPath(name)
    if written.is_absolute() or ".." in written.parts or not name.isprintable():
        raise UnusableFile("is not beside the item. Put it in the item's folder, or under it.")
    folder, path = source.folder, as_spelt_on_disk(source.path.parent, name)
    folder.read_bytes(path, limits.ASSET_BYTES)
    # A link could give a reference any name.
    for each in (path, Path(os.path.realpath(path))):
        if kind := _secret_kind(folder, each):
            raise UnusableFile(f"is {kind}, and students can read all of `files`. Remove it.")


def _secret_kind(folder: Folder, path: Path) -> str | None:
    suffix = path.suffix.lower()
    if path.name.lower() == COURSE_FILE:
        return "the course's own file"
    if any(part.startswith(".") for part in path.relative_to(folder.root).parts):
        return "hidden"
    if suffix == ".md" and _is_item(folder, path):
        return "an item"
    if suffix in _CODE and _is_reference(folder, path):
        return "a reference"
    return None


def _is_item(folder: Folder, path: Path) -> bool:
    try:
        return Source.read(folder, path) is not None
    except BrokenFiles:
        return True


def _is_reference(folder: Folder, path: Path) -> bool:
    """An item's own Python, or a file that any item names as its program."""
    for other in folder.walk():
        if other.suffix.lower() == ".md" and path == other.with_suffix(".py"):
            if _is_item(folder, other):
                return True
        elif other.suffix == ".py":
            with suppress(BrokenFiles):
                for name in _NAMED_REFERENCE.findall(folder.read_text(other)):
                    if os.path.realpath(as_spelt_on_disk(other.parent, name)) == str(path):
                        return True
    return False
