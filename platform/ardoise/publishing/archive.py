"""Unpacks a course's zip, whichever system made it, and writes nothing outside its folder."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from ardoise.base.wording import Declined, say
from ardoise_graders.base.names import composed, valid_id
from ardoise_graders.items.folder import COURSE_FILE

MAX_ARCHIVE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_FILES = 10_000
MAX_RATIO = 200
"""Of a file over `SMALL_FILE_BYTES`. Text shrinks about five times."""
SMALL_FILE_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_NAME_BYTES = 150

_LITTER = frozenset(
    "__MACOSX __pycache__ node_modules .git .github .ipynb_checkpoints .venv venv "
    ".DS_Store Thumbs.db desktop.ini".split()
)
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_CONTROL = re.compile("[\0-\x1f\x7f]")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


@contextmanager
def unpacked(content: bytes, file_name: str) -> Iterator[Path]:
    """The course's folder, named after the zip's own, or after the zip. Raises `Declined`."""
    if len(content) > MAX_ARCHIVE_BYTES:
        raise Declined(say("A zip takes at most {size} MB.", size=MAX_ARCHIVE_BYTES // 10**6))
    with TemporaryDirectory(prefix="ardoise-upload-") as scratch:
        try:
            with ZipFile(io.BytesIO(content)) as archive:
                files = _files(archive)
                top = _top_folder(files)
                files = {path: entry for path, entry in files.items() if path.is_relative_to(top)}
                _check_course(files)
                root = Path(scratch, _folder_name(top.name or PurePosixPath(file_name).stem))
                for path, entry in files.items():
                    _write(archive, entry, root / path.relative_to(top))
        except _DAMAGE as error:
            cause = say("This is not a readable zip file. Compress the course's folder again.")
            raise Declined(cause) from error
        yield root


def _files(archive: ZipFile) -> dict[PurePosixPath, ZipInfo]:
    files: dict[PurePosixPath, ZipInfo] = {}
    for entry in archive.infolist():
        name = composed(_spelling(entry)).replace("\\", "/")
        path = PurePosixPath(name)
        if name.endswith("/") or _LITTER & set(path.parts) or path.name.startswith("._"):
            continue
        check_name(name, path)
        if files.setdefault(path, entry) is not entry:
            raise Declined(say("{name} is twice in the zip. Keep one.", name=name))
        if len(files) > MAX_FILES:
            raise Declined(say("A zip holds at most {limit} files.", limit=MAX_FILES))
    if not files:
        raise Declined(say("This zip is empty."))
    return files


def _spelling(entry: ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and Windows in its DOS code page."""
    if entry.flag_bits & _NAMED_IN_UTF8 or entry.filename != entry.orig_filename:
        return entry.filename
    written = entry.filename.encode("cp437")
    try:
        return written.decode()
    except UnicodeDecodeError:
        return written.decode("cp850")


def check_name(name: str, path: PurePosixPath) -> None:
    if _ABSOLUTE.match(name) or ".." in path.parts:
        raise Declined(say("{name} leads outside the course's folder. Remove it.", name=name[:200]))
    is_long = any(len(part.encode()) > MAX_NAME_BYTES for part in path.parts)
    if is_long or not 0 < len(path.parts) <= MAX_DEPTH or _CONTROL.search(name):
        cause = say(
            "Rename {name}: use short names of plain characters, at most {depth} folders deep.",
            name=_CONTROL.sub("?", name[:200]),
            depth=MAX_DEPTH,
        )
        raise Declined(cause)


def _check_entry(name: str, entry: ZipInfo) -> None:
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise Declined(say("{name} is a link. Put the file itself in its place.", name=name))
    # Python would inflate the other methods without a bound.
    is_plain = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if entry.flag_bits & _ENCRYPTED or not is_plain:
        cause = say("{name} has a password or an unusual compression. Make a plain zip.", name=name)
        raise Declined(cause)
    if entry.file_size > max(SMALL_FILE_BYTES, MAX_RATIO * entry.compress_size):
        cause = say("{name} unpacks to over {ratio} times its size.", name=name, ratio=MAX_RATIO)
        raise Declined(cause)


def _check_course(files: Mapping[PurePosixPath, ZipInfo]) -> None:
    """The rest of the zip, such as a repository around the course, is never unpacked."""
    for path, entry in files.items():
        _check_entry(str(path), entry)
    # `zipfile` stops reading an entry at the size that it declares.
    if sum(entry.file_size for entry in files.values()) > MAX_UNPACKED_BYTES:
        raise Declined(say("A zip unpacks to {size} MB at most.", size=MAX_UNPACKED_BYTES // 10**6))
    if both := {folder for path in files for folder in path.parents} & files.keys():
        raise Declined(say("{name} is twice in the zip. Keep one.", name=min(both)))


def _top_folder(paths: Collection[PurePosixPath]) -> PurePosixPath:
    folders = [path.parent for path in paths if path.name == COURSE_FILE]
    if len(folders) > 1:
        names = tuple(f"{folder}/" for folder in sorted(folders)[:5])
        raise Declined(say("This zip holds several courses ({names}). Compress one.", names=names))
    if len(paths) == 1 and (only := min(paths)).suffix.lower() == ".zip":
        raise Declined(say("This zip holds only another: {name}. Upload that one.", name=only.name))
    return PurePosixPath(os.path.commonpath(folders or [path.parent for path in paths]))


def _folder_name(name: str) -> str:
    try:
        return valid_id(name) if len(name.encode()) <= MAX_NAME_BYTES else "course"
    except ValueError:
        return "course"


def _write(archive: ZipFile, entry: ZipInfo, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(entry) as source, path.open("wb") as target:
        copyfileobj(source, target)
