"""A real `ardoise serve` on a data folder of its own, with a class of sample students."""

import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO

from benchmarks.grading import footprint
from sqlalchemy import select

from ardoise.accounts.people import members_of
from ardoise.accounts.tokens import issue_tokens
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.site import Site, open_site
from ardoise.storage.models import ResultRow, SubmissionRow
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise_graders.sandbox.pool import Sandbox

from tests.builders.processes import launch, port_of

COURSE_ID = "bench"
WEIGHING_SECONDS = 2
"""Each reading takes CPU, and holds up the server's page faults."""


@dataclass(frozen=True)
class Stored:
    source: str
    received_at: datetime
    scores: list[float | None]


@dataclass
class Stage:
    site: Site
    port: int
    pid: int
    tokens: list[str]
    peak_megabytes: float = 0

    def cpu_seconds(self) -> float:
        return footprint.cpu_seconds(footprint.family(self.pid))

    def stored(self) -> dict[int, Stored]:
        """As this other process reads the database, and so committed."""
        query = select(SubmissionRow, ResultRow).outerjoin(ResultRow)
        found: dict[int, Stored] = {}
        with self.site.database.reading() as session:
            for row, result in session.execute(query):
                found.setdefault(row.id, Stored(unpack(row.answer), row.received_at, []))
                found[row.id].scores.extend([result.score] if result else [])
        return found

    def weigh_until(self, stop: threading.Event) -> None:
        while not stop.wait(WEIGHING_SECONDS):
            now = footprint.megabytes(footprint.family(self.pid))
            self.peak_megabytes = max(self.peak_megabytes, now)


@contextmanager
def serving(course: Path, students: int) -> Iterator[Stage]:
    with ExitStack() as stack:
        data = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site = stack.enter_context(open_site(data, Sandbox()))
        with site.sandbox:
            publish_folder(site, course, course_id=COURSE_ID)
        tokens = _enrol(site, students)
        log = stack.enter_context(tempfile.TemporaryFile("w+"))
        stack.callback(_show_troubles, log)
        server = stack.enter_context(launch(["serve", "--data", data, "--port", 0], {}, stderr=log))
        stack.callback(server.terminate)
        stage, stop = Stage(site, port_of(server), server.pid, tokens), threading.Event()
        threading.Thread(target=stage.weigh_until, args=[stop]).start()
        stack.callback(stop.set)
        yield stage


def _enrol(site: Site, students: int) -> list[str]:
    people = [RosterPerson(n, f"sample-{n}", f"Sample {n}") for n in range(students)]
    import_people(site, COURSE_ID, people)
    with site.database.reading() as session:
        accounts = [member.account for member in members_of(session, COURSE_ID)]
    return issue_tokens(site, accounts)


def _show_troubles(log: IO[str]) -> None:
    log.seek(0)
    sys.stderr.writelines(line for line in log if " INFO " not in line)
