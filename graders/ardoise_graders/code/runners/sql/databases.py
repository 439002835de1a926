"""Chooses an item's databases: drawn ones, then a small one against each wrong statement."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from random import Random
from typing import Any

from ardoise_graders.code.runners.sql.drawing import Database, Drawer
from ardoise_graders.code.runners.sql.session import Session
from ardoise_graders.code.runners.sql.settling import settled
from ardoise_graders.code.runners.sql.syntax import Syntax
from ardoise_graders.sandbox.errors import AuthorsError
from ardoise_graders.values.sql_results import digest, matches

MAX_MUTANTS = 200
BATCH = 100
EXTRA_BATCHES = 6
"""Drawn, with ever more rows, while a wrong statement still passes."""
SECRET_EVERY = 4

Solved = tuple[Database, Any]


@dataclass(frozen=True)
class Chooser:
    session: Session
    source: str
    drawer: Drawer

    def choose(
        self, seed: str, count: int, mistakes: Sequence[str]
    ) -> tuple[list[Database], list[Database]]:
        """The showable databases, and the secret ones."""
        rng = Random(seed)
        sizes = [1 + 6 * n // count for n in range(count)]
        pool = self._drawn(rng, sizes)
        for _ in range(EXTRA_BATCHES):
            if len(pool) < count:
                pool += [each for each in self._drawn(rng, sizes) if each not in pool]
        if not any(result.get("rows", True) for _, result in pool):
            pool = self._drawn(rng, [8] * BATCH) + pool
        drawn = [database for database, _ in pool[:count]]
        secret = drawn[SECRET_EVERY - 1 :: SECRET_EVERY]
        showable = [each for each in drawn if each not in secret]
        changes = islice(Syntax(self.source).changes(), MAX_MUTANTS)
        wrong = [*mistakes, *(each.source for each in changes)]
        for batch in range(EXTRA_BATCHES + 1):
            if batch and wrong:
                pool = self._drawn(rng, [2 + 2 * batch] * BATCH)
            found = {source: self._smallest_against(source, pool) for source in wrong}
            showable += filter(None, found.values())
            wrong = [source for source in wrong if not found[source]]
        return showable, secret

    def _drawn(self, rng: Random, sizes: Sequence[int]) -> list[Solved]:
        return self._solved([self.drawer.draw(rng, size) for size in sizes])

    def _solved(self, proposed: Sequence[Database]) -> list[Solved]:
        kept = self.session.results("keep", "", proposed)
        databases = list({repr(each): each for each in kept if each}.values())
        pairs = zip(databases, settled(self.session, self.source, databases), strict=True)
        return [(each, result) for each, result in pairs if result and "unsettled" not in result]

    def _smallest_against(self, wrong: str, pool: Sequence[Solved]) -> Database | None:
        smallest = None
        while telling := self._telling(wrong, pool):
            smallest = min(telling, key=row_count)
            smaller = list(_with_one_row_less(smallest))
            unlinked = [each for each in map(self.drawer.unlinked, smaller) if each not in smaller]
            pool = self._solved(smaller + unlinked)
        return smallest

    def _telling(self, wrong: str, pool: Sequence[Solved]) -> list[Database]:
        results = self.session.results("attempt", wrong, [database for database, _ in pool])
        return [
            database
            for (database, expected), got in zip(pool, results, strict=True)
            if got is None or not matches(got, expected)
        ]


def row_count(database: Database) -> int:
    return sum(len(table["rows"]) for table in database.values())


def expected_results(session: Session, source: str, databases: Sequence[Database]) -> list[Any]:
    """Each tells, under "near", what the mutants that have a named cause give instead."""
    results = settled(session, source, databases)
    if not any(each and "unsettled" not in each and each.get("rows", True) for each in results):
        raise AuthorsError(
            "No database gives a result that has rows and is settled. Add example rows that the "
            "reference selects, and make sure that it does not depend on the order of stored rows."
        )
    syntax = Syntax(source)
    changes = chain(syntax.changes(), syntax.lookalikes())
    for number, change in enumerate(islice(changes, MAX_MUTANTS)):
        wrong = session.results("attempt", change.source, databases) if change.cause else []
        for got, expected in zip(wrong, results, strict=False):
            if got and expected and not matches(got, expected):
                expected.setdefault("near", {})[f"{change.cause} {number}"] = digest(got)
    return results


def _with_one_row_less(database: Database) -> Iterator[Database]:
    for name, table in database.items():
        rows = table["rows"]
        for index in range(len(rows)):
            yield database | {name: table | {"rows": rows[:index] + rows[index + 1 :]}}
