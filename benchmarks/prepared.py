"""Compares `PreparedStatement` with SQLAlchemy Core, on SQLite, in processor time.

Usage: python benchmarks/prepared.py

Both store the same answers. Core gets its best case: each statement is built once.
"""

import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import Select

from ardoise.accounts.people import members_of
from ardoise.coursework.submitting import submit
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course import Place
from ardoise.runtime.site import open_site
from ardoise.storage.prepared import PreparedStatement
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise_graders.sandbox.pool import Sandbox

ROUNDS, ANSWERS = 7, 100
PLACE = Place("course", "practice", "sum")


def through_core(self, session, **values):
    session.flush()
    result = session.connection().execute(self.statement, values)
    return result.all() if isinstance(self.statement, Select) else []


def milliseconds_each(site, student) -> float:
    started = time.process_time()
    for _ in range(ANSWERS):
        assert submit(site, student, PLACE, "2", wait_seconds=60).result.score == 1
    return (time.process_time() - started) / ANSWERS * 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Sandbox() as sandbox:
        course = Path(scratch, "course")
        course.mkdir()
        (course / "sum.md").write_text("---\ntype: number\nanswer: 2\n---\nWhat is 1 + 1?\n")
        with open_site(Path(scratch, "data"), sandbox) as site:
            publish_folder(site, course)
            import_people(site, "course", [RosterPerson(0, "sample", "Sample student")])
            with site.database.reading() as session:
                student = members_of(session, "course")[0].account
            prepared, core = [], []
            for _ in range(ROUNDS):
                prepared.append(milliseconds_each(site, student))
                with patch.object(PreparedStatement, "__call__", through_core):
                    core.append(milliseconds_each(site, student))
    print(f"One answer, from receipt to result: the best of {ROUNDS} rounds of {ANSWERS}")
    print(f"PreparedStatement {min(prepared):5.2f} ms")
    print(f"Core              {min(core):5.2f} ms, {min(core) / min(prepared):.2f} times as much")


if __name__ == "__main__":
    main()
