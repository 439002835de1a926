"""The file: a signature, then MessagePack records, all in gzip, whose checksum reveals damage.

The first record is the heading, a map. Each table is then a map of its name and columns, followed
by one array for each row. Nil ends the file. Every later release must still read this.
"""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import msgpack

from ardoise.base.errors import CannotProceed

FORMAT = 1

_SIGNATURE = b"Ardoise backup\n"
_TIME = 1
"""The code of an extension type. Stored times have no zone, which MessagePack's own type needs."""
_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class TableStart:
    name: str
    columns: Sequence[str]


Record = TableStart | Sequence[Any]


def write_archive(file: IO[bytes], revision: str, records: Iterator[Record]) -> None:
    packer = msgpack.Packer(default=_pack_time)
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as stream:
        stream.write(_SIGNATURE + packer.pack({"format": FORMAT, "revision": revision}))
        for record in records:
            if isinstance(record, TableStart):
                stream.write(packer.pack({"table": record.name, "columns": record.columns}))
            else:
                stream.write(packer.pack(record))
        stream.write(packer.pack(None))


def is_archive(path: Path) -> bool:
    try:
        with gzip.open(path) as stream:
            return stream.read(len(_SIGNATURE)) == _SIGNATURE
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


def verify_archive(path: Path) -> str:
    """Reads it to the end, and returns the revision of its schema."""
    if not is_archive(path):
        raise CannotProceed(f"{path} is not a file from `ardoise backup`, or is damaged.")
    with _refusing_damage(path), gzip.open(path) as stream:
        while stream.read(_CHUNK_BYTES):
            pass
    with _unpacking(path) as records:
        heading = records.unpack()
    if heading["format"] > FORMAT:
        raise CannotProceed(f"{path} was written by a newer Ardoise. Upgrade to open it.")
    return str(heading["revision"])


def read_archive(path: Path) -> Iterator[Record]:
    with _unpacking(path) as records:
        records.skip()
        while (record := records.unpack()) is not None:
            is_row = isinstance(record, list)
            yield record if is_row else TableStart(record["table"], record["columns"])


@contextmanager
def _unpacking(path: Path) -> Iterator[msgpack.Unpacker]:
    with _refusing_damage(path), gzip.open(path) as stream:
        stream.read(len(_SIGNATURE))
        # 0 lifts the limit of 100 MB on a row, which a version with its assets may pass.
        yield msgpack.Unpacker(stream, ext_hook=_unpack_time, max_buffer_size=0)


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error, msgpack.UnpackException) as error:
        raise CannotProceed(
            f"{path} is damaged or cut short, so nothing was changed. Use another copy."
        ) from error


def _pack_time(value: object) -> msgpack.ExtType:
    if not isinstance(value, datetime):
        raise TypeError(f"A backup cannot hold a {type(value).__name__}.")
    return msgpack.ExtType(_TIME, value.isoformat().encode())


def _unpack_time(_code: int, data: bytes) -> datetime:
    return datetime.fromisoformat(data.decode())
