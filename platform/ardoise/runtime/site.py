"""One running Ardoise: the first argument of every feature function."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ardoise.base.clock import Clock, utc_now
from ardoise.base.process_group import ProcessGroup
from ardoise.runtime.background_tasks import BackgroundTasks
from ardoise.runtime.course_cache import CourseCache
from ardoise.runtime.draws import on_commit
from ardoise.runtime.grading.compile_cache import CompileCache
from ardoise.runtime.grading.grader import Grader
from ardoise.storage.database import Database
from ardoise.storage.location import Location
from ardoise.storage.schema import migrate
from ardoise.storage.secret_key import secret_key
from ardoise_graders.sandbox.pool import Sandbox


@dataclass(frozen=True)
class Site:
    database: Database
    course_cache: CourseCache
    sandbox: Sandbox
    grader: Grader
    tasks: BackgroundTasks
    clock: Clock
    secret_key: bytes = field(repr=False)
    compile_cache: CompileCache = field(default_factory=CompileCache)


@contextmanager
def open_site(
    path: Path | None,
    sandbox: Sandbox,
    *,
    url: str | None = None,
    clock: Clock = utc_now,
    group: ProcessGroup | None = None,
) -> Iterator[Site]:
    """Creates or migrates the data. Leaving waits for the grading under way."""
    on_commit.listen()
    location = Location(path, url)
    with closing(location.connect(group)) as database, ExitStack() as work:
        migrate(database, location.folder)
        database.mark_in_use()
        key, course_cache = secret_key(database), CourseCache(database)
        if url:
            # Imported late: its packages are optional.
            from ardoise.runtime.postgres_jobs import shared_work

            grader, tasks = work.enter_context(shared_work(database, course_cache, sandbox, clock))
        else:
            grader = work.enter_context(
                closing(Grader(database, course_cache, sandbox, clock, group))
            )
            tasks = work.enter_context(closing(BackgroundTasks(grader, group)))
        yield Site(database, course_cache, sandbox, grader, tasks, clock, key)
