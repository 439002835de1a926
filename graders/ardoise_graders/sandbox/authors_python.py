"""An author's Python file, run under the same confinement as a student's."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Any, Self

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.errors import AuthorsError, UnknownPackage
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import (
    NO_ARGUMENTS,
    Files,
    PythonFile,
    RunReport,
    SyntaxFault,
    Target,
    python_child,
)
from ardoise_graders.values.codec import MAX_DEPTH, Malformed, Opaque, decode, encode
from ardoise_graders.values.plain import leaves, plain
from ardoise_graders.values.python_text import python_text

_FAULTS = {
    Ending.TOO_LARGE: "returns a value that is cyclic or too large",
    Ending.GARBLED: "returns too much data over all its calls, or writes to a file descriptor",
    Ending.MISSING: "is not defined",
    Ending.TIMEOUT: "does not end in time",
    Ending.ASLEEP: "does not end in time",
    Ending.MEMORY: "runs out of memory",
    Ending.FOLDER_FULL: "writes more than its working folder may hold",
}


class AuthorsPython:
    """A context manager. It takes a child when first asked to run. Faults raise `AuthorsError`."""

    def __init__(
        self, sandbox: Sandbox, source: str, packages: tuple[str, ...] = (), files: Files = None
    ) -> None:
        self.sandbox = sandbox
        self.packages = packages
        self._files = files
        self.source = source
        self._stack = ExitStack()
        self._file: PythonFile | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Gives its child back. The next call loads the file in another."""
        self._file = None
        self._stack.close()

    def use_files(self, files: Files) -> None:
        if files != self._files:
            self.close()
            self._files = files

    def named_files(self) -> list[str]:
        """What its declarations give as `files`, as far as can be told without running it."""
        if "files" not in self.source:
            return []
        sizes = [limits.AUTHORS_VALUE_BYTES]
        reports = self._compiled().call(
            ("named_files",), [NO_ARGUMENTS], sizes, limits.AUTHORS_SECONDS
        )
        return list(value_of(reports[0], "The file"))

    def _compiled(self) -> PythonFile:
        self.close()
        try:
            child = self._stack.enter_context(
                python_child(self.sandbox, self.packages, self._files)
            )
        except UnknownPackage as error:
            raise AuthorsError(str(error)) from None
        file = PythonFile(child, self.source)
        if isinstance(fault := file.compile({}), SyntaxFault):
            raise AuthorsError(f"{fault.error_type}: {fault.text}", fault.line)
        return file

    def _loaded(self) -> PythonFile:
        file = self._compiled()
        value_of(file.load(limits.AUTHORS_SECONDS), "The file")
        return file

    @cached_property
    def functions(self) -> frozenset[str]:
        return frozenset(self.ask(("functions",), [()], "The file")[0])

    def declarations(self) -> Any:
        return self.ask(("describe",), [()], "The file")[0]

    def call(self, name: str, calls: Sequence[tuple[Any, ...]]) -> list[Any]:
        return self.ask(("function", name), calls, name)

    def draw(self, name: str, seed_text: str, count: int) -> list[Any]:
        """What `name(rng)` returns, each time from a generator of its own."""
        seeds = [(f"{seed_text}/{index}",) for index in range(count)]
        return [decode_authors(v, name) for v in self.ask(("draw", name), seeds, name, False)]

    def ask(
        self, target: Target, calls: Sequence[tuple[Any, ...]], name: str, shows_input: bool = True
    ) -> list[Any]:
        reports = self.reports(target, [encode(call) for call in calls], limits.AUTHORS_SECONDS)
        return [
            value_of(report, name, call if shows_input else ())
            for report, call in zip(reports, calls, strict=False)
        ]

    def reports(
        self, target: Target, calls: Sequence[bytes], seconds: float, *, watch: bool = False
    ) -> list[RunReport]:
        sizes = [limits.AUTHORS_VALUE_BYTES] * len(calls)
        self._file = self._file or self._loaded()
        return self._file.call(target, calls, sizes, seconds, watch_arguments=watch)


def value_of(report: RunReport, name: str, arguments: tuple[Any, ...] | str = ()) -> Any:
    """What an author's function returned. Anything else is an error that shows the input."""
    if report.ending is Ending.RETURNED:
        return decode_authors(report.value, name)
    if isinstance(arguments, str):
        name += f", on the script {arguments[:300]!r},"
    elif arguments:
        name += f"({python_text(list(arguments), 300).removeprefix('[').removesuffix(']')})"
    if report.ending is Ending.RAISED:
        raise AuthorsError(f"{name} raises {report.error_type}: {report.error_text}", report.line)
    fault = _FAULTS.get(report.ending, "crashes the interpreter")
    raise AuthorsError(f"{name} {fault}.", report.line)


def decode_authors(encoded: bytes, name: str) -> Any:
    try:
        value = decode(encoded)
    except Malformed:
        raise AuthorsError(f"{name} gives a value nested more than {MAX_DEPTH} deep.") from None
    for leaf in leaves(plain(value)):
        if isinstance(leaf, Opaque):
            raise AuthorsError(
                f"{name} gives a {leaf.type_name}, which is not plain data. Use numbers, "
                "strings, lists, tuples, sets, dicts, dates, numpy arrays or pandas tables."
            )
    return value
