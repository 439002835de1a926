"""The loop of a confined child: it compiles a file, then calls what it is told to.

The program shares this process, so nothing here protects anything. It only gives honest code a
good report; the trusted side enforces every limit again.
"""

import ast
import inspect
import mmap
import os
import re
import signal
import sys
import traceback
import types
import warnings
from collections.abc import Callable, Iterable
from os import _exit  # A program is given another `os._exit`.
from typing import Any, NoReturn

import msgpack

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.inside import science
from ardoise_graders.sandbox.inside.loaded_file import FILE_NAME, LoadedFile
from ardoise_graders.sandbox.inside.output import Output
from ardoise_graders.sandbox.inside.program import Program
from ardoise_graders.sandbox.inside.steps import StepRunner
from ardoise_graders.sandbox.inside.targets import TARGETS
from ardoise_graders.sandbox.inside.timeout_line import looping_line
from ardoise_graders.sandbox.inside.traced_runs import trace
from ardoise_graders.sandbox.inside.used_names import usages
from ardoise_graders.sandbox.inside.working_folder import OwnFolder
from ardoise_graders.sandbox.protocol import EXACT_TYPES, LENGTH, Ending, frame
from ardoise_graders.values.codec import decode_arguments, encode, encode_result
from ardoise_graders.values.exact_types import exact_types

CHANNEL = 3
_WARM_UP = """\
import numpy as np
def f(rows):
    table = np.array(rows, dtype=float)
    table = table - table.mean(axis=0)
    return table.T @ table / len(rows), [sum(x * x for x in row) ** 0.5 for row in rows]
"""
_WARM_UP_CLASS = """\
class C:
    def __init__(self, n):
        self.n = n
    def share(self, k):
        return self.n / k
"""


class Worker:
    def __init__(self, library_folders: list[str]) -> None:
        folders = sorted({f for f in library_folders if len(f) > 1}, key=len, reverse=True)
        self._server_paths = re.compile("|".join(re.escape(f"{folder}/") for folder in folders))
        self._output = Output()
        self._folder: OwnFolder | None = None
        self._figures = sys.modules.get(science.FIGURES)
        self._rows: list[list[Any]] = []
        self._so_far: Callable[[], object] | None = None
        # Given back on a MemoryError, to have room to report it.
        self._reserve = mmap.mmap(-1, 4 * limits.MIB, flags=mmap.MAP_PRIVATE)
        signal.signal(signal.SIGPROF, self._on_timeout)

    def warm_up(self) -> None:
        """Runs a typical job, so that what is loaded or tuned on first use already is."""
        self._compile(_WARM_UP, {"f": []})
        self._call(["load"], [encode(())], [limits.KIB], 10, False)
        case = encode(([[1, 2], [3, 5], [4, 4]],))
        frame(self._call(["function", "f"], [case], [limits.KIB], 10, True))

    def warm_up_scripts(self) -> None:
        """Only where there is a working folder, so that a plain function never pays for it."""
        streams = sys.stdout, sys.stderr
        self._compile(_WARM_UP_CLASS, {"C": []})
        self._call(["load"], [encode(())], [limits.KIB], 10, False)
        script = encode((["c = C(2)", "c.n", "[str(c.n), c]", "c.share(0)"],))
        frame(self._call(["steps", "C"], [script], [limits.KIB], 10, False))
        sys.stdout, sys.stderr = streams

    def serve(self, folder: OwnFolder | None) -> None:
        self._folder = folder
        operations: dict[str, Callable[..., Any]] = {"compile": self._compile, "call": self._call}
        operations["trace"] = self._trace
        if self._figures:
            operations["figures"] = self._figures.pixels
        if folder:
            operations["files"] = folder.give
        self._output.install()
        while True:
            operation, *arguments = msgpack.unpackb(_read(LENGTH.unpack(_read(LENGTH.size))[0]))
            _send(operations[operation](*arguments))

    def _compile(self, source: str, forbid: dict[str, list[str]]) -> list[Any]:
        try:
            with warnings.catch_warnings(action="ignore"):
                code = compile(source, FILE_NAME, "exec", dont_inherit=True)
                needs_tree = len(forbid) > 1 or any(forbid.values())
                found = usages(ast.parse(source), forbid) if needs_tree else {}
        except SyntaxError as error:
            return [[type(error).__name__, error.msg, error.lineno], None]
        except (ValueError, MemoryError, RecursionError) as error:
            return [[type(error).__name__, str(error), None], None]
        module = types.ModuleType("solution")
        self._file = LoadedFile(source, code, module, self._output, self._describe_error)
        return [None, found]

    def _call(
        self, target: list[Any], calls: list[bytes], sizes: list[int], seconds: float, watch: bool
    ) -> list[list[Any]]:
        if target[0] == EXACT_TYPES:
            with exact_types():
                return self._call(target[1:], calls, sizes, seconds, watch)
        function = TARGETS[target[0]](self._file, *target[1:])
        if function is None:
            return [self._row(Ending.MISSING)]
        self._rows = []
        self._so_far = function.so_far if isinstance(function, Program | StepRunner) else None
        signal.setitimer(signal.ITIMER_PROF, max(seconds, 0.001))
        for encoded, max_size in zip(calls, sizes, strict=True):
            if self._figures:
                self._figures.forget()
            if self._folder:
                self._folder.reset()
            self._rows.append(self._call_once(function, encoded, max_size, watch))
            if self._folder and self._folder.is_full():
                self._rows[-1] = self._row(Ending.FOLDER_FULL)
            if self._rows[-1][0] in (Ending.MEMORY, Ending.FOLDER_FULL):
                break
        signal.setitimer(signal.ITIMER_PROF, 0)
        return self._rows

    def _trace(self, form: list[Any], text: str, seconds: float) -> NoReturn:
        if self._folder:
            self._folder.reset()
        trace(self._file, _send_and_exit, form, text, seconds)

    def _call_once(
        self, function: Callable[..., Any], encoded: bytes, max_size: int, watch: bool
    ) -> list[Any]:
        try:
            # A check's arguments hold a student's table, which pandas may refuse.
            arguments = decode_arguments(encoded)
            result = function(*arguments)
        except MemoryError as error:
            self._reserve.close()
            return self._row(Ending.MEMORY, line=_last_line(traceback.walk_tb(error.__traceback__)))
        except BaseException as error:
            kind, text, line = self._describe_error(error, function)
            return self._row(Ending.RAISED, error=(kind, text), line=line)
        value = _encoded(encode_result, result, max_size)
        if value is None:
            return self._row(Ending.TOO_LARGE)
        after = _encoded(encode, arguments, max_size) if watch else encoded
        changed = b"" if after == encoded else after or encode(None)
        row = self._row(Ending.RETURNED, value, changed)
        return row if changed or row[3] else row[:2]

    def _describe_error(
        self, error: BaseException, function: object
    ) -> tuple[str, str, int | None]:
        try:
            text = str(error)[: 4 * limits.EXCEPTION_CHARACTERS]
        except Exception:
            text = ""
        text = self._server_paths.sub("", text)[: limits.EXCEPTION_CHARACTERS]
        line = _last_line(traceback.walk_tb(error.__traceback__))
        if line is None and inspect.isfunction(function) and function.__module__ == "solution":
            line = function.__code__.co_firstlineno  # The call itself was refused.
        return type(error).__name__[:100], text, line

    def _on_timeout(self, signal_number: int, current: types.FrameType | None) -> None:
        # Not an exception, which the program could catch.
        line = looping_line(self._file.source, _own_lines(traceback.walk_stack(current))[::-1])
        _send_and_exit([*self._rows, self._row(Ending.TIMEOUT, line=line)])

    def _row(
        self,
        ending: Ending,
        value: bytes = b"",
        changed: bytes = b"",
        error: tuple[str, str] = ("", ""),
        line: int | None = None,
    ) -> list[Any]:
        if self._so_far and not value:
            value = _encoded(encode, self._so_far(), limits.RESULT_SLACK_BYTES) or b""
        return [ending, value, changed, self._output.take(), *error, line]


def _encoded(encoder: Callable[[object], bytes], value: object, max_size: int) -> bytes | None:
    try:
        encoded = encoder(value)
    except Exception:  # Cyclic, or more than memory holds.
        return None
    return encoded if len(encoded) <= max_size else None


def _own_lines(frames: Iterable[tuple[types.FrameType, int]]) -> list[int]:
    # A jump may belong to no line.
    return [
        line or _line_before(frame)
        for frame, line in frames
        if frame.f_code.co_filename == FILE_NAME
    ]


def _line_before(frame: types.FrameType) -> int:
    earlier = [
        line for start, _, line in frame.f_code.co_lines() if line and start <= frame.f_lasti
    ]
    return earlier[-1] if earlier else frame.f_code.co_firstlineno


def _last_line(frames: Iterable[tuple[types.FrameType, int]]) -> int | None:
    lines = _own_lines(frames)
    return lines[-1] if lines else None


def _read(count: int) -> bytes:
    data = bytearray()
    while len(data) < count:
        if not (chunk := os.read(CHANNEL, count - len(data))):
            sys.exit()
        data += chunk
    return bytes(data)


def _send_and_exit(message: object) -> NoReturn:
    signal.setitimer(signal.ITIMER_PROF, 0)
    _send(message)
    _exit(0)


def _send(message: object) -> None:
    data = memoryview(frame(message))
    while data:
        data = data[os.write(CHANNEL, data) :]
