"""One Python file in one child. Once it is loaded, nothing that the child says is trusted."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import msgpack

from ardoise_graders.base.messages import storable
from ardoise_graders.sandbox import limits, profiles
from ardoise_graders.sandbox.child import Child, ChildStopped
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending

Target = tuple[str | int, ...]
"""A name in `inside.targets.TARGETS`, then its arguments."""

Files = Mapping[str, bytes] | None
"""What a working folder holds as each call starts, by path. None for no folder at all."""

NO_ARGUMENTS = b"\x90"
_CARRIES_ON = frozenset({Ending.RETURNED, Ending.TOO_LARGE, Ending.RAISED})
_CLAIMS = {
    ending.value: ending
    for ending in (*_CARRIES_ON, Ending.MISSING, Ending.TIMEOUT, Ending.MEMORY, Ending.FOLDER_FULL)
}
_REPORT_OVERHEAD = limits.PRINTED_BYTES + 8 * limits.EXCEPTION_CHARACTERS + 100


class RunReport(NamedTuple):
    """What the run of one input gave. The child wrote it, so it proves nothing."""

    ending: Ending
    value: bytes = b""
    changed_arguments: bytes = b""
    """The arguments after the call, if they were watched and no longer encode the same."""
    printed: str = ""
    error_type: str = ""
    error_text: str = ""
    line: int | None = None
    file_lines: int = 0
    """The file's length, which bounds the lines that steps in `value` may claim."""

    @property
    def is_last(self) -> bool:
        """The calls after this one were not made."""
        return self.ending not in _CARRIES_ON

    @property
    def is_fatal(self) -> bool:
        """The child cannot be used again."""
        return self.is_last and self.ending is not Ending.MISSING


@dataclass(frozen=True)
class SyntaxFault:
    error_type: str
    text: str
    line: int | None


@dataclass(frozen=True)
class Usage:
    """What a function's source shows, read before any of it runs."""

    reaches: tuple[str, ...]
    """The other graded functions that it relies on."""
    forbidden: tuple[str, int] | None
    """A rule on the source that it breaks, and the line, or 0."""


@dataclass(frozen=True)
class Pixels:
    width: int
    height: int
    rgba: bytes


@contextmanager
def python_child(sandbox: Sandbox, packages: tuple[str, ...], files: Files) -> Iterator[Child]:
    """A child for a `PythonFile`, with no more rights than `files` needs."""
    with sandbox.child(packages, profiles.DEFAULT if files is None else profiles.FILES) as child:
        if files and child.folder:
            size = child.folder.given_bytes = sum(map(len, files.values()))
            folders = {folder for name in files for folder in PurePosixPath(name).parents[:-1]}
            entries = child.folder.given_entries = len(files) + len(folders)
            try:
                child.exchange(("files", files, size, entries), limits.AUTHORS_SECONDS, limits.KIB)
            except ChildStopped:
                raise SandboxUnavailable("The sandbox could not take the item's files.") from None
        yield child


class PythonFile:
    def __init__(self, child: Child, source: str) -> None:
        self.child = child
        self._source = source
        self._lines = source.count("\n") + source.count("\r") + 1

    def compile(self, forbid: Mapping[str, Sequence[str]]) -> SyntaxFault | dict[str, Usage]:
        """Even parsing is confined: some short programs take Python's parser hours."""
        request = ("compile", self._source, forbid)
        try:
            reply = self.child.exchange(request, limits.COMPILE_SECONDS, limits.MIB)
        except ChildStopped:
            return SyntaxFault("MemoryError", "", None)
        fault, usages = msgpack.unpackb(reply, use_list=False)
        if fault:
            return SyntaxFault(*fault)
        return {name: Usage(*usage) for name, usage in usages.items()}

    def load(self, seconds: float) -> RunReport:
        """Runs the file's top level."""
        return self.call(("load",), [NO_ARGUMENTS], [limits.KIB], seconds)[0]

    def call(
        self,
        target: Target,
        arguments: Sequence[bytes],
        max_sizes: Sequence[int],
        seconds: float,
        *,
        watch_arguments: bool = False,
    ) -> list[RunReport]:
        """A report for each call, up to the first that `is_last`. `seconds` covers them all."""
        if not arguments:
            return []
        if watch_arguments:
            max_sizes = [size + 2 * len(a) for size, a in zip(max_sizes, arguments, strict=True)]
        max_bytes = min(limits.REPLY_BYTES, 2 * sum(max_sizes) + _REPORT_OVERHEAD * len(arguments))
        request = ("call", target, arguments, max_sizes, seconds, watch_arguments)
        try:
            return self._reports(self.child.exchange(request, seconds, max_bytes), max_sizes)
        except ChildStopped as stopped:
            return [RunReport(stopped.ending)]

    def figures(self) -> list[Pixels] | None:
        """Those of the last call, where matplotlib is allowed. None if the child is now unfit."""
        max_bytes = limits.FIGURES * (4 * limits.FIGURE_PIXELS**2 + limits.KIB)
        try:
            reply = self.child.exchange(("figures",), limits.FIGURE_SECONDS, max_bytes)
            rows = msgpack.unpackb(reply, max_array_len=max(3, limits.FIGURES), max_map_len=0)
            return [_pixels(row) for row in rows][: limits.FIGURES]
        except (ChildStopped, ValueError, TypeError, msgpack.UnpackException):
            return None

    def _reports(self, reply: bytes, max_sizes: Sequence[int]) -> list[RunReport]:
        try:
            rows = msgpack.unpackb(
                reply, max_array_len=max(7, len(max_sizes)), max_map_len=0, max_ext_len=0
            )
            reports = [self._report(row, size) for row, size in zip(rows, max_sizes, strict=False)]
        except (ValueError, TypeError, msgpack.UnpackException):
            raise ChildStopped(Ending.GARBLED) from None
        for index, report in enumerate(reports):
            if report.ending not in _CARRIES_ON:
                return reports[: index + 1]
        if len(rows) != len(max_sizes):
            raise ChildStopped(Ending.GARBLED)
        return reports

    def _report(self, row: Any, max_size: int) -> RunReport:
        match row:
            case ["returned", bytes(value)] if len(value) <= max_size:
                return RunReport(Ending.RETURNED, value, file_lines=self._lines)
            case [str(claim), bytes(value), bytes(changed), bytes(out), str(kind), str(text), line]:
                if claim in _CLAIMS and max(len(value), len(changed)) <= max_size:
                    return RunReport(
                        ending=_CLAIMS[claim],
                        value=value,
                        changed_arguments=changed,
                        printed=storable(out[: limits.PRINTED_BYTES + 8].decode(errors="replace")),
                        error_type=storable(kind[:100]),
                        error_text=storable(text[: limits.EXCEPTION_CHARACTERS]),
                        line=line if type(line) is int and 0 < line <= self._lines else None,
                        file_lines=self._lines,
                    )
        raise ChildStopped(Ending.GARBLED)


def _pixels(row: Any) -> Pixels:
    match row:
        case [int(width), int(height), bytes(rgba)] if len(rgba) == 4 * width * height:
            if all(0 < side <= limits.FIGURE_PIXELS for side in (width, height)):
                return Pixels(int(width), int(height), rgba)
    raise ChildStopped(Ending.GARBLED)
