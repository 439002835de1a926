"""A program's standard input and output, recorded in the order that a terminal would show."""

import builtins
import io
import os
import stat
import sys
from collections.abc import Callable
from typing import Any

from ardoise_graders.sandbox import limits
from ardoise_graders.values.terminal import TextRole

_OUTPUT, _PROMPT, _TYPED, _END = (role.value for role in TextRole)
_PIECE_BYTES = 16
"""More than a piece takes, once encoded, besides its text."""
_READS_THAT_FIND_THE_END = 3
_NO_LINE = "EOF when reading a line"
_DEVICES = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}
_open, _read, _write, _fstat = open, os.read, os.write, os.fstat


class TooMuchOutput(BaseException):
    pass


class Streams:
    """One for all the runs of a child, since a module may keep `sys.stdout` from one to another."""

    def __init__(self, stop: Callable[[BaseException], BaseException]) -> None:
        self._stop = stop
        self._errors = sys.stderr
        self._sink = _Sink(self.record)
        self._input = b""
        self._pieces: list[tuple[str, bytearray]] = []

    def start(self, text: str, max_bytes: int) -> None:
        """Replaces each way to reach the streams, for the rest of the child's life."""
        self._input, self._position = text.encode(errors="replace"), 0
        self._pieces, self._room, self._empty_reads = [], max_bytes, 0
        self._stdout = self._writer("utf-8")
        stdin = io.TextIOWrapper(io.BufferedReader(_Source(self.read)), "utf-8", newline="\n")
        vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=self._stdout, __stdout__=self._stdout)
        vars(builtins).update(input=self._ask, open=self._open)
        vars(io).update(open=self._open)
        vars(os).update(read=self._os_read, write=self._os_write, fstat=self._os_fstat)

    def recorded(self, max_bytes: int = sys.maxsize) -> list[str]:
        """A `terminal` value."""
        kept: list[str] = []
        for role, data in self._pieces:
            if max_bytes <= 0:
                return [*kept, _OUTPUT, "…"]
            kept += role, data[:max_bytes].decode(errors="surrogateescape")
            max_bytes -= len(data) + _PIECE_BYTES
        return kept

    @property
    def found_no_input(self) -> bool:
        """Whether the last thing that the program did was to read in vain."""
        return bool(self._pieces) and self._pieces[-1][0] == _END

    def record(self, role: str, data: bytes) -> None:
        if self._room < 0:
            raise self._overflow()
        if not self._pieces or self._pieces[-1][0] != role:
            self._pieces.append((role, bytearray()))
            self._room -= _PIECE_BYTES
        self._pieces[-1][1].extend(data[: max(0, self._room) + 1])
        self._room -= len(data)
        if self._room < 0:
            raise self._overflow()

    def read(self, size: int, *, by_line: bool = True) -> bytes:
        """A line at a time, as from a keyboard, so that it is recorded where it was asked for."""
        end = self._position + size
        if by_line:
            end = self._input.find(b"\n", self._position, end) + 1 or end
        data = self._input[self._position : end]
        self._position += len(data)
        if data:
            self.record(_TYPED, data)
        elif size:
            self._empty_reads += 1
            self.record(_END, b"")
            if self._empty_reads > limits.READS_PAST_THE_END:  # A loop that asks for ever.
                raise self._stop(EOFError(_NO_LINE))
        return data

    def _overflow(self) -> BaseException:
        keeps_asking = self._empty_reads > _READS_THAT_FIND_THE_END
        return self._stop(EOFError(_NO_LINE) if keeps_asking else TooMuchOutput())

    def _ask(self, prompt: object = "", /) -> str:
        sys.stdout.flush()
        if text := str(prompt):
            self.record(_PROMPT, text.encode(errors="replace"))
        line: str = sys.stdin.readline()
        if not line:
            raise EOFError(_NO_LINE)
        return line.removesuffix("\n")

    def _writer(self, encoding: str) -> io.TextIOWrapper:
        sink: Any = self._sink
        return io.TextIOWrapper(sink, encoding, "backslashreplace", write_through=True)

    def _open(self, file: Any, mode: str = "r", *more: Any, **options: Any) -> Any:
        is_path = isinstance(file, str | os.PathLike)
        descriptor = _DEVICES.get(os.fspath(file)) if is_path else file
        encoding = options.get("encoding") or "utf-8"
        if descriptor == 0:
            binary = io.BufferedReader(_Source(self.read))
            newline = options.get("newline")
            return binary if "b" in mode else io.TextIOWrapper(binary, encoding, newline=newline)
        if descriptor == 1:
            return self._sink if "b" in mode else self._writer(encoding)
        if descriptor == 2:
            return self._errors.buffer if "b" in mode else self._errors
        return _open(file, mode, *more, **options)

    def _os_read(self, descriptor: int, size: int, /) -> bytes:
        return self.read(size, by_line=False) if descriptor == 0 else _read(descriptor, size)

    def _os_write(self, descriptor: int, data: Any, /) -> int:
        if descriptor == 1:
            return self._sink.write(data)
        return self._errors.buffer.write(data) if descriptor == 2 else _write(descriptor, data)

    def _os_fstat(self, descriptor: int) -> os.stat_result:
        """`os.read(0, os.fstat(0).st_size)` is a common way to read everything."""
        if descriptor != 0:
            return _fstat(descriptor)
        return os.stat_result((stat.S_IFREG, 0, 0, 1, 0, 0, len(self._input), 0, 0, 0))


class _Source(io.RawIOBase):
    name = "<stdin>"

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._next = read

    def readinto(self, buffer: Any) -> int:
        data = self._next(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0


class _Sink(io.RawIOBase):
    name = "<stdout>"

    def __init__(self, record: Callable[[str, bytes], None]) -> None:
        self._record = record

    def write(self, data: Any) -> int:
        data = data if type(data) is bytes else bytes(memoryview(data))
        if data:
            self._record(_OUTPUT, data)
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """The next run writes here too."""
