"""Times the gradebook's pages and exports through the real application, on SQLite.

Usage: python benchmarks/gradebook.py [SMALL LARGE]

Each student has sent 3 answers to each of 50 exercises. Exits with 1 if a target is missed.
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
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count, product
from pathlib import Path

from sqlalchemy import event, insert

from ardoise.accounts.passwords import set_password
from ardoise.accounts.people import Account, members_of
from ardoise.accounts.roster.importing import import_people
from ardoise.accounts.roster.listing import Person
from ardoise.app import create_app
from ardoise.catalog.course import Place
from ardoise.catalog.publishing import publish_folder
from ardoise.models import ResultRow, Role, SubmissionRow, WorkRow
from ardoise.site import Site, open_site
from ardoise.submissions.results import pack_result
from ardoise.submissions.submitting import submit
from ardoise_graders.results import Result, Status
from ardoise_graders.sandbox.pool import Sandbox

ASSIGNMENTS, ITEMS, ANSWERS = 10, 5, 3
DUE = datetime(2027, 3, 12, 18, tzinfo=UTC)
PASSWORD = "a sample password"
ROUNDS = 21
MAX_RATIO, MAX_SECONDS, LINEAR_ENOUGH = 2, 0.3, 1.5
BY_MARK = "grades?sort=total&order=desc"
PAGES = {
    "by total": BY_MARK,
    "by total, last page": f"{BY_MARK}&page=1000",
    "by one exercise": "grades/a3?sort=mark.q3-2&order=desc",
    "search in a group": f"{BY_MARK}&search=sample&group=G1",
}
EXPORTS = {
    "export, CSV": "exports/file?layout=excel-fr.csv",
    "export, xlsx": "exports/file?layout=marks.xlsx",
}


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
    students = [Person(n, f"s{n}", f"Sample {n}", f"{n:08}", (f"G{n % 2}",)) for n in range(size)]
    import_people(site, "course", [*students, Person(0, "t", "Sample Teacher", role=Role.TEACHER)])
    with site.database.reading() as session:
        return [member.account for member in members_of(session, "course")]


def insert_answers(site: Site, students: list[Account]) -> None:
    """One answer in five is late."""
    rng, work_ids, submission_ids = random.Random(0), count(1), count(1)
    scores = (0.0, 1 / 3, 0.5, 1.0)
    packed = {score: pack_result(Result(status=Status.GRADED, score=score)) for score in scores}
    with site.database.writing() as session:
        course = site.library.course(session, "course")
        places = [(one.id, item) for one in course.outline.assignments for item in one.items]
        work, submissions, results = [], [], []
        for student, (assignment_id, item_id) in product(students, places):
            work_id, who = next(work_ids), {"account_id": student.id}
            work.append({"id": work_id, **who, **vars(Place("course", assignment_id, item_id))})
            version = {"version_id": course.items[item_id].version_id}
            for _ in range(ANSWERS):
                key, score = next(submission_ids), rng.choice(scores)
                at = DUE + timedelta(hours=rng.uniform(-200, 50))
                answer = {"variant_index": 0, "received_at": at, "answer": '"1"'}
                submissions.append({"id": key, "work_id": work_id, **who, **version, **answer})
                result = {"status": Status.GRADED, "score": score, "content": packed[score]}
                results.append(
                    {"submission_id": key, "number": 1, "graded_at": at, **version, **result}
                )
        for table, rows in ((WorkRow, work), (SubmissionRow, submissions), (ResultRow, results)):
            session.execute(insert(table), rows)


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
        """Seconds and queries."""
        self.queries, start = 0, time.perf_counter()
        reply = self.client.get(f"/courses/course/{path}")
        if reply.status_code != 200:
            sys.exit(f"{path}: {reply.status}")
        return time.perf_counter() - start, self.queries

    def fetch_after_an_answer(self) -> tuple[float, int]:
        submit(self.site, self.students.pop(), Place("course", "a0", "q0-0"), "1", wait_seconds=60)
        return self.fetch(BY_MARK)

    def _count(self, *_: object) -> None:
        self.queries += 1


@contextmanager
def classes(sizes: list[int]) -> Iterator[list[Class]]:
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder, sandbox = write_course(root / "course"), stack.enter_context(Sandbox())
        built = []
        for size in sizes:
            site = stack.enter_context(open_site(root / str(size), sandbox, clock=lambda: DUE))
            publish_folder(site, folder)
            built.append(Class(site, size))
        yield built


def measure(
    both: list[Class], title: str, action: Callable[[Class], tuple[float, int]], rounds: int
) -> tuple[float, float, bool]:
    """The two medians, and whether the larger class took no more queries. The classes alternate."""
    runs = list(zip(*([action(each) for each in both] for _ in range(rounds)), strict=True))
    small, large = (statistics.median(seconds for seconds, _ in each) for each in runs)
    few, many = (max(queries for _, queries in each) for each in runs)
    figures = f"{small * 1000:>10.0f}{large * 1000:>10.0f}{large / small:>8.2f}{few:>7}{many:>5}"
    print(f"{title:<28}{figures}", flush=True)
    return small, large, many <= few


def missed_targets(both: list[Class]) -> Iterator[str]:
    if not measure(both, "by total, cache empty", partial(Class.fetch, path=BY_MARK), 1)[2]:
        yield "cache empty"
    pages = {title: partial(Class.fetch, path=path) for title, path in PAGES.items()}
    pages["by total, after an answer"] = Class.fetch_after_an_answer
    for title, action in pages.items():
        small, large, is_steady = measure(both, title, action, ROUNDS)
        if large > min(MAX_RATIO * small, MAX_SECONDS) or not is_steady:
            yield title
    for title, path in EXPORTS.items():
        small, large, is_steady = measure(both, title, partial(Class.fetch, path=path), 3)
        if large / small > LINEAR_ENOUGH * both[1].size / both[0].size or not is_steady:
            yield title


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("small", type=int, nargs="?", default=200)
    parser.add_argument("large", type=int, nargs="?", default=2000)
    sizes = list(vars(parser.parse_args()).values())
    if not ROUNDS <= sizes[0] < sizes[1]:
        parser.error(f"give two growing sizes, from {ROUNDS} up")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with classes(sizes) as both:
        print(f"{'ms, with students:':<28}{sizes[0]:>10}{sizes[1]:>10}{'ratio':>8}{'queries':>12}")
        missed = list(missed_targets(both))
    if missed:
        sys.exit(f"Missed: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
