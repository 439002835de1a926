"""The end of an exam, on a real server over HTTP on loopback: `python -m benchmarks.exam --help`.

Sample students type code through the page's own requests, a third of them until the last second.
It exits with 1 if anyone is graded on another text than they had typed.
"""

import argparse
import asyncio
import os
import random
import resource
import signal
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.exam.page import Page
from benchmarks.grading import footprint
from benchmarks.grading.targets import report
from benchmarks.rush.stage import COURSE_ID, Stage, serving
from sqlalchemy import func, select, update

from ardoise.accounts.logins import open_login
from ardoise.accounts.people import members_of
from ardoise.base.clock import utc_now
from ardoise.coursework.exams.sitting import start_exam
from ardoise.policy.exam_timing import GRACE
from ardoise.runtime.grading.answers import unpack
from ardoise.storage.models import ResultRow, SubmissionRow
from ardoise.storage.models.deadlines import SittingRow
from ardoise.web.app import create_app

FILES = {
    "course.yaml": "assignments:\n  - {id: final, mode: exam, duration: 60, items: [double]}\n",
    "double.md": "---\ntype: code\n---\nDouble a number.\n",
    "double.py": (
        "from ardoise_graders import reference\n\n"
        "@reference(examples=[(1,)])\ndef double(x):\n    return 2 * x\n"
    ),
}
BEGINNING = "def double(x):\n    return 2 * x\n" + "# A line of reasoning.\n" * 40 + "# "
CLIENTS = 16
COLLECTION_SECONDS = 120


def context_students(stage: Stage) -> dict[int, Page]:
    """By account id, each logged in, with their exam started."""
    site, app = stage.site, create_app(stage.site)
    cookies = app.session_interface.get_signing_serializer(app)
    with site.database.reading() as session:
        accounts = [member.account for member in members_of(session, COURSE_ID)]
    pages = {}
    for account in accounts:
        start_exam(site, account, COURSE_ID, "final")
        cookie = cookies.dumps({"_user_id": open_login(site, account, utc_now()).secret})
        pages[account.id] = Page(
            stage.port,
            f"session={cookie}",
            f"/courses/{COURSE_ID}/assignments/final/items/double",
            f"/courses/{COURSE_ID}/exams/final/clock",
            text=BEGINNING,
        )
    return pages


async def measure(
    stage: Stage, pages: list[Page], name: str, ask: Callable[[Page], Awaitable[object]]
) -> None:
    async def work(share: list[Page]) -> None:
        for page in share:
            await ask(page)

    cpu, began = stage.cpu_seconds(), time.time()
    await asyncio.gather(*(work(pages[first::CLIENTS]) for first in range(CLIENTS)))
    rate, cost = len(pages) / (time.time() - began), (stage.cpu_seconds() - cpu) / len(pages)
    print(f"  {name}: {rate:.0f} a second, {1000 * cost:.1f} ms of the server's CPU each")


async def type_until(page: Page, end: float, rng: random.Random) -> None:
    """About five keys a second, with a pause now and then."""
    while True:
        wait = rng.uniform(1, 3) if rng.random() < 0.05 else rng.uniform(0.1, 0.3)
        await asyncio.sleep(min(wait, end - time.time()))
        page.type(rng.choice("abcdefghij"))
        if time.time() >= end:
            return


async def freeze(stage: Stage, exam_end: float, seconds: float) -> None:
    """From a third of that time before the end of the exam."""
    await asyncio.sleep(exam_end - seconds / 3 - time.time())
    processes = footprint.family(stage.pid)[:2] if seconds else []
    try:
        for pid in processes:
            os.kill(pid, signal.SIGSTOP)
        await asyncio.sleep(seconds)
    finally:
        for pid in processes:
            os.kill(pid, signal.SIGCONT)


async def sit(stage: Stage, pages: list[Page], options: argparse.Namespace) -> None:
    await measure(stage, pages, "Opening the page", Page.open)
    await measure(stage, pages * 3, "Saves", Page.save)
    await measure(stage, pages * 3, "Clock readings", Page.read_clock)
    exam_end, rng = time.time() + options.seconds, random.Random(options.seed)
    started_at = datetime.fromtimestamp(exam_end, UTC) - timedelta(hours=1)
    with stage.site.database.writing() as session:
        session.execute(update(SittingRow).values(started_at=started_at))
    tasks = [freeze(stage, exam_end, options.freeze)]
    for index, page in enumerate(pages):
        page.save_seconds.clear()
        end = exam_end - (rng.uniform(1, 15) if index % 3 else 0.05)
        tasks += [type_until(page, end, random.Random(rng.random())), page.sit(exam_end)]
    await asyncio.gather(*tasks)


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


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument(
        "--seconds", type=float, default=30, help="of typing before the end of the exam"
    )
    parser.add_argument(
        "--freeze", type=float, default=0, help="seconds, across the end of the exam"
    )
    parser.add_argument("--seed", type=int, default=0, help="of who types what, and when")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    with tempfile.TemporaryDirectory() as course:
        for name, text in FILES.items():
            Path(course, name).write_text(text, encoding="utf-8")
        with serving(Path(course), options.students) as stage:
            pages = context_students(stage)
            asyncio.run(sit(stage, list(pages.values()), options))
            graded = graded_texts(stage)
    times = [each for page in pages.values() for each in page.save_seconds]
    print(f"  {len(times)} saves: median {statistics.median(times):.2f} s, most {max(times):.1f} s")
    wrong = sum(graded.get(account_id) != page.text for account_id, page in pages.items())
    errors = [each for page in pages.values() for each in page.errors]
    met = [
        report(not wrong, f"{wrong} of {len(pages)} graded on another text than they had typed"),
        report(not errors, f"{len(errors)} requests refused {sorted(set(errors)) or ''}"),
    ]
    sys.exit(not all(met))


main()
