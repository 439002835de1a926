"""The images and documents that a question carries."""

import base64
import hashlib
import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from urllib.parse import unquote

from ardoise.authoring.importing.names import slug
from ardoise_graders.base.names import composed
from ardoise_graders.items.limits import ASSET_BYTES

PLUGIN_FILE = "@@PLUGINFILE@@/"
FOLDER = "files"

# By content, so that no name can make a script pass for an image.
_IMAGES = {
    ".png": rb"\x89PNG",
    ".jpg": rb"\xff\xd8\xff",
    ".gif": rb"GIF8[79]a",
    ".webp": rb"RIFF....WEBP",
    ".avif": rb"....ftypavi[fs]",
    ".bmp": rb"BM....\0\0\0\0",
    ".svg": rb"(?:\xef\xbb\xbf)?\s*(?=<).{0,5000}?<svg[\s>]",
}
_DOCUMENTS = (".csv", ".json", ".pdf", ".txt")
_SCRIPT = re.compile(rb"[<:]script|\son[a-z]+\s*=|javascript:", re.IGNORECASE)


class Unusable(Exception):
    """Its text follows the file's name: "is not in the bank"."""


def attachment(address: str, files: Mapping[str, str], is_image: bool) -> tuple[str, bytes]:
    """Where to write the file, from the item's folder, and its content."""
    path = PurePosixPath(file_name(address))
    content = _content(str(path), files)
    suffix = next((s for s, start in _IMAGES.items() if re.match(start, content, re.DOTALL)), None)
    if suffix is None and not is_image and path.suffix.lower() in _DOCUMENTS:
        suffix = path.suffix.lower()
    if suffix is None:
        raise Unusable("is not of a type that Ardoise shows")
    if suffix == ".svg" and _SCRIPT.search(content):
        raise Unusable("holds a script")
    digest = hashlib.sha256(content).hexdigest()[:10]
    return f"{FOLDER}/{slug(path.stem, 'file')}-{digest}{suffix}", content


def file_name(address: str) -> str:
    return unquote(address.removeprefix(PLUGIN_FILE).partition("?")[0]).lstrip("/")


def _content(path: str, files: Mapping[str, str]) -> bytes:
    by_path = {composed(str(PurePosixPath(name))): encoded for name, encoded in files.items()}
    if (encoded := by_path.get(composed(path))) is None:
        raise Unusable("is not in the bank")
    try:
        content = base64.b64decode(encoded + "==")
    except ValueError:
        raise Unusable("is damaged") from None
    if len(content) > ASSET_BYTES:
        raise Unusable(f"is over {ASSET_BYTES // 1_000_000} MB")
    return content
