"""An author's SQL file: its declared mistakes and its mutants."""

from collections.abc import Iterator

from ardoise_graders.code.runners.base import Mutant
from ardoise_graders.code.runners.written_mistakes import WrittenSolution

EQUIVALENT = "-- equivalent:"


class SqlSolution(WrittenSolution):
    def mutants(self, name: str, graded: set[str]) -> Iterator[Mutant]:
        from ardoise_graders.code.runners.sql.syntax import Syntax

        lines = self.source.split("\n")
        for each in Syntax(self.source).changes():
            if EQUIVALENT not in lines[each.line - 1]:
                yield Mutant(
                    each.source, each.line, each.before, each.after, self._file, EQUIVALENT
                )
