"""Runs statements in one child, which is given a schema and rows, and never a result."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.errors import AuthorsError, SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import PythonFile, RunReport, SyntaxFault, python_child
from ardoise_graders.values.codec import decode, encode


class Session:
    def __init__(self, file: PythonFile, schema: Sequence[str]) -> None:
        self.file = file
        self.schema = tuple(schema)

    def call(
        self,
        operation: str,
        source: str,
        inputs: Sequence[bytes],
        sizes: Sequence[int],
        seconds: float,
    ) -> list[RunReport]:
        target: Any = ("sql", operation, self.schema, source)
        return [
            each._replace(ending=Ending.TOO_LARGE) if each.error_type == "TooManyRows" else each
            for each in self.file.call(target, inputs, sizes, seconds)
        ]

    def require(self, operation: str, source: str, subject: str, *arguments: Any) -> Any:
        """For an author's SQL, which must not fail."""
        (report,) = self._authors(operation, source, [arguments], subject)
        if report.ending is not Ending.RETURNED:
            raise AuthorsError(
                f"{subject} fails: {report.error_text or 'its result is too large'}."
            )
        return decode(report.value)

    def results(self, operation: str, source: str, databases: Sequence[Any]) -> list[Any]:
        """For an author's SQL. None where it fails."""
        reports = self._authors(operation, source, [(each,) for each in databases], "The SQL")
        return [decode(r.value) if r.ending is Ending.RETURNED else None for r in reports]

    def _authors(
        self, operation: str, source: str, calls: Sequence[tuple[Any, ...]], subject: str
    ) -> list[RunReport]:
        inputs, sizes = list(map(encode, calls)), [limits.MIB] * len(calls)
        reports = self.call(operation, source, inputs, sizes, limits.AUTHORS_SECONDS)
        if reports and reports[-1].is_last:
            raise AuthorsError(f"{subject} runs out of time or memory on some database.")
        return reports


@contextmanager
def session(sandbox: Sandbox, schema: Sequence[str] = ()) -> Iterator[Session]:
    with python_child(sandbox, (), None) as child:
        file = PythonFile(child, "")
        if isinstance(file.compile({}), SyntaxFault):
            raise SandboxUnavailable("The sandbox did not answer.")
        yield Session(file, schema)
