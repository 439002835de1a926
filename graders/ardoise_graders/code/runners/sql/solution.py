"""An author's SQL file: its declared mistakes and its mutants."""

from collections.abc import Iterator

from ardoise_graders.code.runners.base import Mutant
from ardoise_graders.code.runners.written_mistakes import with_written_mistake

EQUIVALENT = "-- equivalent:"


class SqlSolution:
    def __init__(self, python: str, source: str, file: str) -> None:
        self.source = self.reseeded = source
        self._python = python
        self._file = file

    def with_mistake(self, name: str, line: int | None) -> str:
        return with_written_mistake(self._python, line, self.source, self._file)

    def mutants(self, name: str, graded: set[str]) -> Iterator[Mutant]:
        from ardoise_graders.code.runners.sql.syntax import Syntax

        lines = self.source.split("\n")
        for each in Syntax(self.source).changes():
            if EQUIVALENT not in lines[each.line - 1]:
                yield Mutant(
                    each.source, each.line, each.before, each.after, self._file, EQUIVALENT
                )
