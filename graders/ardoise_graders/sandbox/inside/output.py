"""What a program prints, kept up to a limit."""

import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ardoise_graders.sandbox import limits


class Output(io.RawIOBase):
    def __init__(self) -> None:
        self._kept = bytearray()
        self._limit = limits.PRINTED_BYTES
        self.name = "<stdout>"
        self._text = io.TextIOWrapper(
            self, encoding="utf-8", errors="backslashreplace", write_through=True
        )

    def install(self) -> None:
        sys.stdout = sys.stderr = self._text
        warnings.showwarning = self._show_warning

    @contextmanager
    def apart_from(self, errors: "Output", limit: int) -> Iterator[None]:
        """For text that is compared: more is kept, and warnings and `stderr` go elsewhere."""
        errors.install()
        sys.stdout, self._limit = self._text, limit
        try:
            yield
        finally:
            self._limit = limits.PRINTED_BYTES
            self.install()

    def take(self) -> bytes:
        if not self._kept:
            return b""
        cut = "…".encode() if len(self._kept) > self._limit else b""
        printed = bytes(self._kept[: self._limit]) + cut
        self._kept.clear()
        return printed

    def write(self, data: Any) -> int:
        if len(self._kept) <= self._limit:
            self._kept += data[: self._limit + 1]
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """`exit()` and the collector both close streams; the next call still prints."""

    def _show_warning(self, message: object, category: type, *place: Any, **more: Any) -> None:
        # The usual form starts with a path on the server.
        self._text.write(f"{category.__name__}: {message}\n")
