"""What a file of a course may be named, and which files make an item."""

import posixpath
from pathlib import PurePosixPath

from ardoise.base.wording import Declined, say
from ardoise.publishing.archive import MAX_DEPTH, MAX_NAME_BYTES
from ardoise_graders.base.names import composed

MAX_PATH_BYTES = 1_000
IMAGE_SUFFIXES = frozenset(".avif .bmp .gif .jpeg .jpg .png .svg .webp".split())
_SKIPPED = frozenset({"__pycache__", "__MACOSX", "node_modules"})


def is_valid_path(path: str) -> bool:
    parts = path.split("/")
    return (
        path == composed(path)
        and path.isprintable()
        and "\\" not in path
        and len(parts) <= MAX_DEPTH
        and len(path.encode()) <= MAX_PATH_BYTES
        and all(0 < len(part.encode()) <= MAX_NAME_BYTES for part in parts)
        and not any(part.startswith(".") or part in _SKIPPED for part in parts)
    )


def require_valid_path(path: str) -> None:
    if not is_valid_path(path):
        cause = say(
            "“{name}” cannot name a file. Use a short name of plain characters, "
            "with no leading dot.",
            name=path[:200],
        )
        raise Declined(cause)


def require_size(name: str, content: bytes, limit: int) -> None:
    if len(content) > limit:
        raise Declined(
            say("{name} is over {size} MB. Make it smaller.", name=name, size=limit // 10**6)
        )


def suffix_of(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def stem_of(path: str) -> str:
    return PurePosixPath(path).stem


def with_suffix(path: str, suffix: str) -> str:
    return posixpath.splitext(path)[0] + suffix


def beside(item_path: str, relative: str) -> str:
    """The path in the course of a file that an item names."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(item_path), relative))
