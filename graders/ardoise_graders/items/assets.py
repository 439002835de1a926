"""The images and other files that an item shows."""

import hashlib
import os
import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from ardoise_graders.base.names import composed
from ardoise_graders.items import limits
from ardoise_graders.items.figure_scripts import link_imports
from ardoise_graders.items.folder import Folder, UnusableFile, as_spelt_on_disk
from ardoise_graders.items.version import ASSET_PREFIX, Asset

# An allowlist, so that no link can leak an item's `.md` or `.py`, or `course.yaml`.
_MEDIA_TYPES = {
    ".avif": "image/avif",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
    ".csv": "text/csv",
    ".json": "application/json",
    ".pdf": "application/pdf",
    ".txt": "text/plain",
    ".html": "text/html",
    ".js": "text/javascript",
}
_EXTENSION = re.compile(r"\.(?:[a-z][a-z0-9]*|7z)")
_NOT_SERVED = (
    "is not served, so its link would lead nowhere. Link an image, or a CSV, JSON, PDF or TXT "
    "file. For anything else, give a whole address that starts with https://."
)


class Assets:
    """Gathers one item's files. Its methods raise `UnusableFile`."""

    def __init__(self, folder: Folder, item: Path) -> None:
        self._folder, self._beside = folder, item.parent
        self.names: dict[str, str] = {}
        """By path, relative to the item."""
        self.dead_links: dict[str, str] = {}
        """Why a linked file is not served, by path."""
        self.stored: dict[str, Asset] = {}
        self.files: dict[str, bytes] = {}
        """Those that only grading reads, by path. No page links to them."""

    def keep(self, path: str) -> bytes:
        path = composed(path)
        if path not in self.files:
            spelt = as_spelt_on_disk(self._beside, path)
            content = self._folder.read_bytes(spelt, limits.ASSET_BYTES)
            self._require_room(content)
            self.files[path] = content
        return self.files[path]

    def store(self, path: str, importers: tuple[str, ...] = ()) -> str:
        path = composed(path)
        if path in importers:
            raise UnusableFile("closes a circle of imports. Move what they share to another file.")
        if len(importers) >= limits.IMPORT_DEPTH:
            raise UnusableFile(f"is over {limits.IMPORT_DEPTH} scripts deep. Merge some of them.")
        if path not in self.names:
            self.names[path] = self._read(path, importers)
        return self.names[path]

    def relink(self, address: str, is_image: bool) -> str:
        """The address that stands in compiled HTML for one that an author wrote."""
        try:
            parts = urlsplit(address)
        except ValueError:
            raise UnusableFile("is not a valid address. Correct it.") from None
        path = unquote(parts.path)
        if parts.scheme or parts.netloc:
            if is_image or parts.scheme in ("data", "file"):
                raise UnusableFile("is not a file of the course. Save it in the course's folder.")
            return address
        if not is_image and _suffix(path) not in _MEDIA_TYPES:
            if self._names_a_file(path):
                self.dead_links[path] = _NOT_SERVED
            return address
        return ASSET_PREFIX + self.store(path) + (f"#{parts.fragment}" if parts.fragment else "")

    def _names_a_file(self, path: str) -> bool:
        """Whether it names a file, and not a page such as `next` or `tp1.b`."""
        if not path or self._folder.exists(as_spelt_on_disk(self._beside, f"{path}.md")):
            return False
        is_a_name = not path.startswith("/") and PurePosixPath(path).name not in ("", "..")
        exists = is_a_name and self._folder.exists(as_spelt_on_disk(self._beside, path))
        return exists or _EXTENSION.fullmatch(_suffix(path)) is not None

    def _read(self, path: str, importers: tuple[str, ...]) -> str:
        file = as_spelt_on_disk(self._beside, path)
        content = self._folder.read_bytes(file, limits.ASSET_BYTES)
        # A symbolic link could give a reference the name of a text file.
        if _suffix(path) not in _MEDIA_TYPES or _suffix(os.path.realpath(file)) in (".py", ".md"):
            raise UnusableFile(f"cannot be shown. Use one of: {', '.join(_MEDIA_TYPES)}.")
        if _suffix(path) == ".js":
            content = link_imports(content, path, lambda one: self.store(one, (*importers, path)))
        self._require_room(content)
        name = hashlib.sha256(content).hexdigest()[:24] + _suffix(path)
        self.stored[name] = Asset(media_type=_MEDIA_TYPES[_suffix(path)], content=content)
        return name

    def _require_room(self, content: bytes) -> None:
        contents = [content, *self.files.values(), *(one.content for one in self.stored.values())]
        if sum(map(len, contents)) > limits.ITEM_ASSET_BYTES:
            limit = limits.ITEM_ASSET_BYTES // 1_000_000
            raise UnusableFile(f"takes this item's files over {limit} MB. Make them smaller.")


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()
