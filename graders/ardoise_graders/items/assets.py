"""The images and other files that an item shows."""

import hashlib
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from ardoise_graders.items import limits
from ardoise_graders.items.folder import Folder, UnusableFile, as_spelt_on_disk
from ardoise_graders.items.names import composed
from ardoise_graders.items.scripts import link_imports
from ardoise_graders.items.version import ASSET_PREFIX, Asset

# A list, so that no link can hand out an item's `.md` or `.py`, or `course.yaml`.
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


class Assets:
    """Gathers one item's files. Its methods raise `UnusableFile`."""

    def __init__(self, folder: Folder, item: Path) -> None:
        self._folder, self._beside = folder, item.parent
        self.names: dict[str, str] = {}
        """By path, relative to the item."""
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
            return address
        return ASSET_PREFIX + self.store(path) + (f"#{parts.fragment}" if parts.fragment else "")

    def _read(self, path: str, importers: tuple[str, ...]) -> str:
        content = self._folder.read_bytes(as_spelt_on_disk(self._beside, path), limits.ASSET_BYTES)
        if _suffix(path) not in _MEDIA_TYPES:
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
