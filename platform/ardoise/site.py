"""One running Ardoise: the first argument of every feature function."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ardoise.catalog.library import Library
from ardoise.chores import Chores
from ardoise.clock import Clock, utc_now
from ardoise.storage.data_folder import DataFolder
from ardoise.storage.database import Database
from ardoise.storage.schema import migrate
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


@contextmanager
def open_site(path: Path, sandbox: Sandbox, *, clock: Clock = utc_now) -> Iterator[Site]:
    """Creates or migrates the data folder. Leaving waits for the grading under way."""
    folder = DataFolder(path)
    folder.prepare()
    with closing(Database(folder.database_file)) as database:
        migrate(database)
        library = Library(database)
        with (
            closing(Grader(database, library, sandbox, clock)) as grader,
            closing(Chores()) as chores,
        ):
            yield Site(database, library, sandbox, grader, chores, clock, folder.secret_key())
