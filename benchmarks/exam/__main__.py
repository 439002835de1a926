"""An exam through the pages of a real server, on loopback: `python -m benchmarks.exam --help`.

Sample students log in with passwords within a minute, start, read for a few seconds and type,
a third of them until the last second. All have the same end. It exits with 1 if anyone is graded
on another text than they had typed, or if a target is missed.
"""

import argparse
import asyncio
import gc
import os
import random
import resource
import signal
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.exam.page import BEGINNING, Page
from benchmarks.exam.students import DOUBLE, give_passwords, go_in
from benchmarks.grading import footprint
from benchmarks.grading.targets import report
from benchmarks.rush.stage import COURSE_ID, Stage, serving
from sqlalchemy import func, select

from ardoise.policy.exam_timing import GRACE
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.grading.answers import unpack
from ardoise.storage.models import ResultRow, SubmissionRow
from ardoise.storage.models.deadlines import SittingRow

COURSE = """\
timezone: UTC
assignments:
  - {{id: final, mode: exam, duration: 60, due: {due:%Y-%m-%d %H:%M:%S}, items: [double]}}
"""
FILES = {"double.md": "---\ntype: code\n---\nDouble a number.\n", "double.py": DOUBLE}
EARLY_STUDENTS = 40
"""They come in one at a time, for the idle figures. The first half only warms the server up."""
IDLE_SAVES = 10
SECONDS_BEFORE = 12
READING_SECONDS = (2, 10)
COLLECTION_SECONDS = 120
SAVE_SLOWDOWN, WAY_IN_SLOWDOWN = 5, 3


@dataclass
class Times:
    ways_in: list[float] = field(default_factory=list)
    pages: dict[int, Page] = field(default_factory=dict)

    @property
    def saves(self) -> list[float]:
        return [each for page in self.pages.values() for each in page.save_seconds]

    async def go_in(self, stage: Stage, account_id: int, login: str) -> Page:
        began = time.perf_counter()
        page = self.pages[account_id] = await go_in(stage.port, login)
        self.ways_in.append(time.perf_counter() - began)
        return page


async def one_at_a_time(stage: Stage, logins: list[tuple[int, str]]) -> Times:
    times = Times()
    for account_id, login in logins:
        page = await times.go_in(stage, account_id, login)
        for count in range(IDLE_SAVES):
            await page.save("a" * (count + 1))
        page.browser.close()
    return times


def keystrokes(start: float, end: float, rng: random.Random) -> list[float]:
    """About five a second, with a pause now and then."""
    keys = [start]
    while keys[-1] < end:
        wait = rng.uniform(1, 3) if rng.random() < 0.05 else rng.uniform(0.1, 0.3)
        keys.append(min(end, keys[-1] + wait))
    return keys


async def freeze(stage: Stage, exam_end: float, seconds: float) -> None:
    """From a third of that time before the end of the exam."""
    await asyncio.sleep(exam_end - seconds / 3 - time.time())
    processes = footprint.family(stage.pid) if seconds else []
    try:
        for pid in processes:
            os.kill(pid, signal.SIGSTOP)
        await asyncio.sleep(seconds)
    finally:
        for pid in processes:
            os.kill(pid, signal.SIGCONT)


async def together(
    stage: Stage, logins: list[tuple[int, str]], exam_end: float, options: argparse.Namespace
) -> Times:
    times, rng = Times(), random.Random(options.seed)

    async def student(index: int, arrival: float, rng: random.Random) -> None:
        await asyncio.sleep(arrival)
        page = await times.go_in(stage, *logins[index])
        end = exam_end - (rng.uniform(1, 15) if index % 3 else 0.05)
        keys = keystrokes(min(end, time.time() + rng.uniform(*READING_SECONDS)), end, rng)
        await page.sit(keys, "".join(rng.choices("abcdefghij", k=len(keys))), exam_end)
        page.browser.close()

    students = [
        student(index, rng.uniform(0, options.door), random.Random(rng.random()))
        for index in range(len(logins))
    ]
    await asyncio.gather(freeze(stage, exam_end, options.freeze), *students)
    return times


def graded_texts(stage: Stage) -> dict[int, object]:
    """By account id, once every sitting is collected and graded."""
    uncollected = select(func.count()).select_from(SittingRow).filter_by(collected_at=None)
    sent = select(SubmissionRow.account_id, SubmissionRow.answer, ResultRow.score)
    sent = sent.outerjoin(ResultRow).order_by(SubmissionRow.id)
    deadline = time.time() + GRACE.total_seconds() + COLLECTION_SECONDS
    while True:
        with stage.site.database.reading() as session:
            rows = session.execute(sent).all()
            is_done = not session.scalar(uncollected) and all(row.score for row in rows)
        if is_done or time.time() > deadline:
            return {row.account_id: row.score and unpack(row.answer) for row in rows}
        time.sleep(0.5)


def compare(name: str, idle: list[float], busy: list[float], slowdown: float) -> bool:
    usual, p95 = statistics.median(idle), statistics.quantiles(busy, n=20)[-1]
    return report(
        p95 <= slowdown * usual,
        f"{name}, {len(busy)} times: p95 {1000 * p95:.1f} ms, {p95 / usual:.1f} × the idle "
        f"{1000 * usual:.1f} ms (at most {slowdown} ×); "
        f"median {1000 * statistics.median(busy):.1f} ms, longest {max(busy):.2f} s",
    )


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--door", type=float, default=60, help="seconds in which they log in")
    parser.add_argument("--seconds", type=float, default=70, help="from then to the exam's end")
    parser.add_argument(
        "--freeze", type=float, default=0, help="seconds that the server stops, across that end"
    )
    parser.add_argument("--seed", type=int, default=0, help="of who types what, and when")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder)

        def ending_in(seconds: float) -> float:
            due = (datetime.now(UTC) + timedelta(seconds=seconds)).replace(microsecond=0)
            for name, text in {**FILES, "course.yaml": COURSE.format(due=due)}.items():
                (course / name).write_text(text, encoding="utf-8")
            return due.timestamp()

        ending_in(3000)
        with serving(course, options.students + EARLY_STUDENTS) as stage:
            logins = list(give_passwords(stage).items())
            exam_end = ending_in(SECONDS_BEFORE + options.door + options.seconds)
            with stage.site.sandbox:
                publish_folder(stage.site, course, course_id=COURSE_ID, has_consent=True)
            gc.freeze()  # This process's own pauses would count as the server's.
            asyncio.run(one_at_a_time(stage, logins[: EARLY_STUDENTS // 2]))
            idle = asyncio.run(one_at_a_time(stage, logins[EARLY_STUDENTS // 2 : EARLY_STUDENTS]))
            cpu = stage.cpu_seconds()
            busy = asyncio.run(together(stage, logins[EARLY_STUDENTS:], exam_end, options))
            graded = graded_texts(stage)
            print(f"{len(busy.pages)} students, all graded {time.time() - exam_end:.0f} s after")
            print(f"  {stage.cpu_seconds() - cpu:.0f} s of CPU, {stage.peak_megabytes:.0f} MB")
    wrong = sum(graded.get(key) != BEGINNING + page.typed for key, page in busy.pages.items())
    errors = [each for page in busy.pages.values() for each in page.browser.errors]
    met = [
        report(not wrong, f"{wrong} graded on another text than they had typed"),
        report(not errors, f"{len(errors)} requests refused {sorted(set(errors)) or ''}"),
        compare("The way in", idle.ways_in, busy.ways_in, WAY_IN_SLOWDOWN),
    ]
    if not options.freeze:
        met.append(compare("A save", idle.saves, busy.saves, SAVE_SLOWDOWN))
    sys.exit(not all(met))


main()
