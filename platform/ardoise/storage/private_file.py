"""Files that leave the data folder are as private as those in it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ardoise.base.errors import CannotProceed


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """It takes its name only once it is whole and on disk: a failure spares an earlier file."""
    if not path.parent.is_dir():
        raise CannotProceed(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise CannotProceed(f"{path} is not an ordinary file. Choose another name.")
    try:
        with _replacing(path) as file:
            yield file
    except OSError as error:
        # The error itself names the temporary file, or none.
        raise CannotProceed(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    descriptor, partial = tempfile.mkstemp(".part", f".{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
    _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
