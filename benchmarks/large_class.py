"""Classes of any size, each with a teacher logged in, for the gradebook's and insight's benchmarks.

Each student has sent 3 answers to each of 50 exercises, written straight into SQLite.
"""

import argparse
import os
import platform
import random
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count, product
from pathlib import Path

from sqlalchemy import Connection, event

from ardoise.accounts.passwords import set_password
from ardoise.accounts.people import Account, members_of
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.grading.results import pack_result
from ardoise.runtime.site import Site, open_site
from ardoise.storage.models import Role, SubmissionRow
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.web.app import create_app
from ardoise_graders.base.results import Status
from ardoise_graders.grading import grade
from ardoise_graders.sandbox.pool import Sandbox

ASSIGNMENTS, ITEMS, ANSWERS, WRONG_VALUES = 10, 5, 3, 40
DUE = datetime(2027, 3, 12, 18, tzinfo=UTC)
LAB = "a3"
"""The whole class is at work on it."""
PASSWORD = "a sample password"
FEWEST_STUDENTS = 25


def write_course(folder: Path) -> Path:
    folder.mkdir()
    lines = ["title: Sample course", "timezone: UTC", "scale: 20", "assignments:"]
    for number in range(ASSIGNMENTS):
        names = [f"q{number}-{index}" for index in range(ITEMS)]
        for name in names:
            text = f"---\ntype: number\ntitle: {name}\nanswer: 1\n---\nWhat is one?\n"
            (folder / f"{name}.md").write_text(text, "utf-8")
        lines.append(
            f"  - {{id: a{number}, mode: homework, weight: {1 + number % 3}, late_penalty: 10%, "
            f"due: {DUE:%Y-%m-%d %H:%M}, closes: 2027-04-01, items: [{', '.join(names)}]}}"
        )
    (folder / "course.yaml").write_text("\n".join(lines), "utf-8")
    return folder


def enrol(site: Site, size: int) -> list[Account]:
    """The teacher comes last."""
    students = [
        RosterPerson(n, f"s{n}", f"Sample {n}", f"{n:08}", (f"G{n % 2}",)) for n in range(size)
    ]
    import_people(
        site, "course", [*students, RosterPerson(0, "t", "Sample Teacher", role=Role.TEACHER)]
    )
    with site.database.reading() as session:
        return [member.account for member in members_of(session, "course")]


def insert_answers(site: Site, students: list[Account]) -> None:
    """One answer in four is right, and about one in five is late.

    The others have the real result of one of a few values, the first the likeliest. Their scores
    are 0, 1/3 or 1/2, so that marks are fractions.
    """
    with site.database.reading() as session:
        course = site.course_cache.course(session, "course")
    question = site.course_cache.version(course.items["q0-0"].version_id).variants[0].question
    values = ["1", *(f"{2 + n}.7" for n in range(WRONG_VALUES))]
    graded = [grade(question, value, site.sandbox) for value in values]
    right, *wrong = [(pack_result(each), each.parts[0].behaviour) for each in graded]
    likely = [each for rank, each in enumerate(wrong, 1) for _ in range(WRONG_VALUES // rank)]
    stored = SubmissionRow.received_at.type.bind_processor(site.database.engine.dialect)
    due, moments = stored(DUE), [stored(DUE + timedelta(hours=each)) for each in range(-200, 50)]

    places = [(one.id, item) for one in course.outline.assignments for item in one.items]
    rng, keys, status = random.Random(0), count(1), Status.GRADED.value
    work, sent, results, behaviours = [], [], [], []
    for work_id, (student, (assignment, item)) in enumerate(product(students, places), 1):
        version, typed_at = course.items[item].version_id, due if assignment == LAB else None
        work.append((work_id, "course", student.id, assignment, item, 0, typed_at))
        for _ in range(ANSWERS):
            key, score = next(keys), rng.choice((0.0, 1 / 3, 0.5, 1.0))
            content, behaviour = right if score == 1 else rng.choice(likely)
            at = typed_at or rng.choice(moments)
            sent.append((key, work_id, student.id, version, 0, at, '"1"', False))
            results.append((key, 1, version, status, score, at, content))
            if behaviour:
                behaviours.append((work_id, behaviour, key))
    with site.database.writing() as session:
        for table, rows in zip(_TABLES, (work, sent, results, behaviours), strict=True):
            _insert(session.connection(), table, rows)


_TABLES = (
    "work (id, course_id, account_id, assignment_id, item_id, hints_shown, draft_saved_at)",
    "submissions (id, work_id, account_id, version_id, variant_index, received_at, answer,"
    " is_collected)",
    "results (submission_id, number, version_id, status, score, graded_at, content)",
    "behaviours (work_id, behaviour, submission_id)",
)


def _insert(connection: Connection, table: str, rows: Sequence[tuple[object, ...]]) -> None:
    """Through the driver: the ORM would take longer than all the measures together."""
    marks = ", ".join("?" * len(rows[0]))
    connection.exec_driver_sql(f"INSERT INTO {table} VALUES ({marks})", rows)


class Class:
    def __init__(self, site: Site, size: int) -> None:
        self.site, self.size, self.queries = site, size, 0
        *self.students, teacher = enrol(site, size)
        insert_answers(site, self.students)
        set_password(site, teacher, PASSWORD)
        self.client = create_app(site, {}).test_client()
        token = re.search(r'name="csrf_token" value="(.+?)"', self.client.get("/login").text)[1]
        self.client.post("/login", data={"csrf_token": token, "login": "t", "password": PASSWORD})
        event.listen(site.database.engine, "before_cursor_execute", self._count)

    def fetch(self, path: str) -> tuple[float, int]:
        """Seconds and queries. A relative path is the course's."""
        self.queries, start = 0, time.perf_counter()
        reply = self.client.get(path if path.startswith("/") else f"/courses/course/{path}")
        if reply.status_code != 200:
            sys.exit(f"{path}: {reply.status}")
        return time.perf_counter() - start, self.queries

    def _count(self, *_: object) -> None:
        self.queries += 1


@contextmanager
def two_classes(description: str) -> Iterator[list[Class]]:
    """Of the sizes on the command line. It prints the headings of the table."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("small", type=int, nargs="?", default=200)
    parser.add_argument("large", type=int, nargs="?", default=2000)
    sizes = list(vars(parser.parse_args()).values())
    if not FEWEST_STUDENTS <= sizes[0] < sizes[1]:
        parser.error(f"give two growing sizes, from {FEWEST_STUDENTS} up")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder, sandbox = write_course(root / "course"), stack.enter_context(Sandbox())
        built = []
        for size in sizes:
            site = stack.enter_context(open_site(root / str(size), sandbox, clock=lambda: DUE))
            publish_folder(site, folder)
            built.append(Class(site, size))
        print(f"{'ms, with students:':<28}{sizes[0]:>8}{sizes[1]:>8}{'ratio':>8}{'queries':>12}")
        yield built


@dataclass(frozen=True)
class Row:
    title: str
    seconds: float
    """For the larger class."""
    ratio: float
    has_steady_queries: bool


def measure(
    both: list[Class], title: str, action: Callable[[Class], tuple[float, int]], rounds: int
) -> Row:
    """Medians. The classes alternate, so that a busy moment slows both."""
    runs = list(zip(*([action(each) for each in both] for _ in range(rounds)), strict=True))
    small, large = (statistics.median(seconds for seconds, _ in each) for each in runs)
    few, many = (max(queries for _, queries in each) for each in runs)
    figures = f"{small * 1000:>8.0f}{large * 1000:>8.0f}{large / small:>8.2f}{few:>7}{many:>5}"
    print(f"{title:<28}{figures}", flush=True)
    return Row(title, large, large / small, many <= few)


def judge(target: str, rows: Sequence[Row], holds: Callable[[Row], bool]) -> bool:
    missed = "; ".join(row.title for row in rows if not holds(row))
    print(f"MISSED  {target}: {missed}" if missed else f"met     {target}")
    return not missed
