"""One running Ardoise: the first argument of every feature function."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ardoise.catalog.library import Library
from ardoise.chores import Chores
from ardoise.clock import Clock, utc_now
from ardoise.storage.database import Database
from ardoise.storage.location import Location
from ardoise.storage.schema import migrate
from ardoise.storage.secret_key import secret_key
from ardoise.submissions.grader import Grader
from ardoise_graders.sandbox.pool import Sandbox


@dataclass(frozen=True)
class Site:
    database: Database
    library: Library
    sandbox: Sandbox
    grader: Grader
    chores: Chores
    clock: Clock
    secret_key: bytes = field(repr=False)

    def start_working(self) -> None:
        """Makes this process grade, and do the chores, until the site is closed."""
        self.chores.start(self)
        self.grader.start_sweeping()
        self.grader.start_taking_jobs()


@contextmanager
def open_site(
    path: Path | None, sandbox: Sandbox, *, url: str | None = None, clock: Clock = utc_now
) -> Iterator[Site]:
    """Creates or migrates the data. Leaving waits for the grading under way."""
    location = Location(path, url)
    with closing(location.connect()) as database:
        migrate(database, location.folder)
        database.mark_in_use()
        key, library = secret_key(database), Library(database)
        if url:
            # Imported late: its packages are optional.
            from ardoise.sharing import shared_work as background_work
        else:
            background_work = _local_work
        with background_work(database, library, sandbox, clock) as (grader, chores):
            yield Site(database, library, sandbox, grader, chores, clock, key)


@contextmanager
def _local_work(
    database: Database, library: Library, sandbox: Sandbox, clock: Clock
) -> Iterator[tuple[Grader, Chores]]:
    with (
        closing(Grader(database, library, sandbox, clock)) as grader,
        closing(Chores(grader)) as chores,
    ):
        yield grader, chores
