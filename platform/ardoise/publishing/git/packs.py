"""Reads a pushed pack, within the limits of a zip. No size is believed before it is checked."""

import hashlib
import io
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass

from dulwich.errors import ApplyDeltaError, FileFormatException
from dulwich.objects import Blob, Commit, ObjectID, ShaFile, Tag, Tree
from dulwich.pack import OFS_DELTA, apply_delta, read_pack_header, unpack_object

from ardoise.base.wording import Declined, say
from ardoise.publishing.archive import (
    MAX_ARCHIVE_BYTES,
    MAX_FILES,
    MAX_RATIO,
    MAX_UNPACKED_BYTES,
    SMALL_FILE_BYTES,
)
from ardoise.publishing.git.trees import require_unreserved

MAX_OBJECTS = 5 * MAX_FILES
"""Folders and commits count too."""

_CHECKSUM_BYTES = 20
_NUMBER = re.compile(rb"[\x80-\xff]{0,9}[\x00-\x7f]")
_TYPES = {each.type_num for each in (Commit, Tree, Blob, Tag)}
_DAMAGE = (
    *(ApplyDeltaError, FileFormatException, ValueError, zlib.error),
    # dulwich raises these on a bad header, an empty author and an early end.
    *(AssertionError, IndexError, TypeError),
)


@dataclass(frozen=True)
class _PackedObject:
    offset: int
    type: int
    content: bytes
    packed_size: int
    """With that of its bases, once a delta is applied."""


def read_pack(pack: bytes) -> dict[ObjectID, ShaFile]:
    """Its deltas may only be of its own objects. Raises `Declined`."""
    if len(pack) > MAX_ARCHIVE_BYTES:
        raise Declined(say("A push takes at most {size} MB.", size=MAX_ARCHIVE_BYTES // 10**6))
    try:
        return _PackReader(pack).objects()
    except _DAMAGE as error:
        raise Declined(say("This push is damaged. Run “git fsck”, then push again.")) from error


class _PackReader:
    def __init__(self, pack: bytes) -> None:
        self._pack, self._unpacked = pack, 0
        self._whole: list[_PackedObject] = []
        self._deltas: dict[int | bytes, list[_PackedObject]] = defaultdict(list)
        """By the offset or the binary id of their base."""

    def objects(self) -> dict[ObjectID, ShaFile]:
        self._inflate()
        objects = {}
        while self._whole:
            base = self._whole.pop()
            found = ShaFile.from_raw_string(base.type, base.content)
            _check_form(found)
            objects[found.id] = found
            for key in (base.offset, bytes.fromhex(found.id.decode())):
                self._whole += (self._apply(each, base) for each in self._deltas.pop(key, ()))
        if self._deltas:
            raise ValueError("A delta has no base.")
        return objects

    def _inflate(self) -> None:
        pack, stream = self._pack, io.BytesIO(self._pack)
        end = len(pack) - _CHECKSUM_BYTES
        if hashlib.sha1(memoryview(pack)[:end]).digest() != pack[end:]:
            raise ValueError("Wrong checksum.")
        _, count = read_pack_header(stream.read)
        if count > MAX_OBJECTS:
            cause = say("A push holds at most {limit} git objects.", limit=MAX_OBJECTS)
            raise Declined(cause)
        for _ in range(count):
            offset = stream.tell()
            header, after = _number(pack, offset)
            # Three bits for the type sit above the size's first four.
            kind, size = header >> 4 & 7, header >> 7 << 4 | header & 15
            if kind == OFS_DELTA:
                _number(pack, after)
            self._count(size)
            found, unused = unpack_object(stream.read, hashlib.sha1, zlib_bufsize=4096)
            packed_size = stream.seek(-len(unused), io.SEEK_CUR) - offset
            _check_ratio(size, packed_size)
            entry = _PackedObject(offset, kind, b"".join(found.decomp_chunks), packed_size)
            if isinstance(base := found.delta_base, int):
                self._deltas[offset - base].append(entry)
            elif base:
                self._deltas[base].append(entry)
            elif kind in _TYPES:
                self._whole.append(entry)
            else:
                raise ValueError("Unknown type.")
        if stream.tell() != end:
            raise ValueError("Wrong length.")

    def _apply(self, delta: _PackedObject, base: _PackedObject) -> _PackedObject:
        _, after = _number(delta.content, 0)
        size, _ = _number(delta.content, after)
        packed_size = delta.packed_size + base.packed_size
        self._count(size)
        _check_ratio(size, packed_size)
        content = b"".join(apply_delta(base.content, delta.content))
        return _PackedObject(delta.offset, base.type, content, packed_size)

    def _count(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > MAX_UNPACKED_BYTES:
            megabytes = MAX_UNPACKED_BYTES // 10**6
            raise Declined(say("A push unpacks to {size} MB at most.", size=megabytes))


def _check_form(found: ShaFile) -> None:
    try:
        found.check()
    except FileFormatException:
        if isinstance(found, Tree):
            for name in found:
                require_unreserved(name)
        raise


def _check_ratio(size: int, packed_size: int) -> None:
    if size > max(SMALL_FILE_BYTES, MAX_RATIO * packed_size):
        cause = say("A file of this push unpacks to over {ratio} times its size.", ratio=MAX_RATIO)
        raise Declined(cause)


def _number(content: bytes, start: int) -> tuple[int, int]:
    """Seven bits a byte, lowest first, and where it ends. dulwich would read one of any length."""
    if not (found := _NUMBER.match(content, start)):
        raise ValueError("Endless number.")
    return sum((byte & 127) << 7 * rank for rank, byte in enumerate(found[0])), found.end()
