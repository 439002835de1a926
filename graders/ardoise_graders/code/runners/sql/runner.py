"""The runner of SQL statements. An input is `(database,)`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ardoise_graders.base.messages import Message, say
from ardoise_graders.base.results import Argument, Call, Raised
from ardoise_graders.code.runners.base import (
    DoesNotCompile,
    Input,
    Mutant,
    OwnCases,
    Prepared,
    Runner,
    Spec,
)
from ardoise_graders.code.runners.sql.errors import explain_error
from ardoise_graders.code.runners.sql.session import Session, session
from ardoise_graders.code.runners.written_mistakes import WrittenSolution
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.authors_python import AuthorsPython
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.protocol import Ending
from ardoise_graders.sandbox.python_file import NO_ARGUMENTS, RunReport
from ardoise_graders.values import sql_results
from ardoise_graders.values.codec import decode_trusted, encode

EQUIVALENT = "-- equivalent:"


class PreparedStatement(Prepared):
    def __init__(self, opened: Session, source: str, spec: Spec) -> None:
        self._session, self._source, self._spec = opened, source, spec
        self._deadline = opened.file.child.spent + spec.cpu_seconds
        self.usages = {}
        (report,) = opened.call("prepare", source, [NO_ARGUMENTS], [limits.KIB], spec.cpu_seconds)
        if report.ending is not Ending.RETURNED:
            raise DoesNotCompile(explain_error(report.error_text or "too complex", source))

    def run(self, spec: Spec, inputs: Sequence[Input]) -> list[RunReport]:
        encoded = [each.encoded for each in inputs]
        sizes = [max(each.max_result_size, limits.FREE_RESULT_BYTES) for each in inputs]
        seconds = self._deadline - self._session.file.child.spent
        return self._session.call("run", self._source, encoded, sizes, seconds)

    def run_text(self, text: str) -> RunReport:
        """`text` is what was prepared. It runs on the example."""
        return self.run(self._spec, [Input(self._spec.example_database, 0)])[0]


class SqlSolution(WrittenSolution):
    def mutants(self, name: str, graded: set[str]) -> Iterator[Mutant]:
        from ardoise_graders.code.runners.sql.syntax import Syntax

        lines = self.source.split("\n")
        for each in Syntax(self.source).changes():
            if EQUIVALENT not in lines[each.line - 1]:
                yield Mutant(
                    each.source, each.line, each.before, each.after, self._file, EQUIVALENT
                )


class SqlRunner(Runner):
    channel = "sql"
    language = "sql"
    layout = "tables"

    @contextmanager
    def prepare(self, source: str, sandbox: Sandbox) -> Iterator[PreparedStatement]:
        with session(sandbox, self.specs[0].sql_schema) as opened:
            yield PreparedStatement(opened, source, self.specs[0])

    def explain(self, report: RunReport, name: str, seconds: float) -> Raised:
        if report.ending is Ending.RAISED:
            return explain_error(report.error_text)
        return super().explain(report, name, seconds)

    def explain_ending(self, ending: Ending, name: str, seconds: float) -> Message:
        if ending is Ending.RAISED:
            return say("SQLite stops with an error.")
        if ending is Ending.TOO_LARGE:
            return say(
                "The result is far too large. Look for a join with no condition, or a recursion "
                "that never ends."
            )
        return say(
            "The statement takes too much time or memory. Look for a join with no condition, or "
            "a recursion that never ends."
        )

    def show(self, spec: Spec, encoded: bytes) -> Call:
        (database,) = decode_trusted(encoded)
        tables = Argument(name="tables", value=sql_results.show({"tables": database}))
        return Call(source=None, layout=self.layout, arguments=(tables,))

    def size(self, spec: Spec, encoded: bytes) -> tuple[int, int]:
        (database,) = decode_trusted(encoded)
        return sum(len(table["rows"]) for table in database.values()), len(encoded)

    def own_cases(self, python: AuthorsPython, spec: Spec, seed: str) -> OwnCases:
        from ardoise_graders.code.runners.sql.databases import Chooser
        from ardoise_graders.code.runners.sql.drawing import Drawer
        from ardoise_graders.code.runners.sql.syntax import Syntax

        source, mistakes = self.text_of(spec.source_file), self._mistakes(python)
        python.close()
        with session(python.sandbox) as opened:
            file = spec.database_file
            described = opened.require("describe", self.text_of(file), file)
            if not described["tables"]:
                raise AuthorsError(f"{file} has no table. Give it CREATE TABLE and INSERT.")
            opened.schema = tuple(described["schema"])
            opened.require("attempt", source, spec.source_file, described["example"])
            for name, wrong in mistakes:
                opened.require("prepare", wrong, f"The mistake {name}")
            syntax = Syntax(source)
            if syntax.reads_clock:
                raise AuthorsError(f"{spec.source_file} depends on today's date. Write a date.")
            chooser = Chooser(opened, source, Drawer(described, syntax))
            chosen = chooser.choose(seed, spec.database_draws, [wrong for _, wrong in mistakes])
        example = encode((described["example"],))
        showable, secret = ([encode((each,)) for each in some] for some in chosen)
        spec = spec.but(sql_schema=opened.schema, example_database=example)
        return OwnCases(spec, [example], showable, secret)

    def run_authors(
        self, python: AuthorsPython, spec: Spec, inputs: Sequence[bytes], mistake: int | None = None
    ) -> list[RunReport]:
        from ardoise_graders.code.runners.sql.databases import expected_results
        from ardoise_graders.code.runners.sql.settling import settled

        wrong = None if mistake is None else self._mistakes(python)[mistake][1]
        python.close()
        databases = [decode_trusted(each)[0] for each in inputs]
        with session(python.sandbox, spec.sql_schema) as opened:
            if wrong is None:
                results = expected_results(opened, self.text_of(spec.source_file), databases)
            else:
                results = settled(opened, wrong, databases)
        failed = RunReport(Ending.RAISED, error_type="IntegrityError")
        return [RunReport(Ending.RETURNED, encode(each)) if each else failed for each in results]

    def starter(self, python: AuthorsPython, scripts: Sequence[bytes] = ()) -> str:
        if len(self.specs) > 1:
            raise AuthorsError("A query is the whole of its item. Move the rest to another.")
        return "-- SQL\n"

    def solution(self, python: str) -> SqlSolution:
        file = self.specs[0].source_file
        return SqlSolution(python, self.text_of(file), file)

    def _mistakes(self, python: AuthorsPython) -> list[tuple[str, str]]:
        declared = python.declarations()[0]["mistakes"]
        solution = self.solution(python.source)
        return [(each["name"], solution.with_mistake("", each["line"])) for each in declared]
