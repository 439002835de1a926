"""Times one look of every timed task when none has anything to do, on a small and a large site.

Usage: python -m benchmarks.idle

On both, half of the class is sitting an exam, a regrade awaits its confirmation, and the course is
linked to an LMS. Exits with 1 if a target is missed.
"""

import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.growth import compare, print_headings, require
from benchmarks.large_class import (
    ANSWERS,
    ASSIGNMENTS,
    DUE,
    ITEMS,
    enrol,
    insert_answers,
    write_course,
)
from sqlalchemy import func, select

from ardoise.cli.background import STEPS
from ardoise.coursework.exams.sitting import start_exam
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site, open_site
from ardoise.storage.models.deadlines import SittingRow
from ardoise.storage.models.lms import JoinRule, LmsLinkRow, LmsPlatformRow, Product
from ardoise.teaching.gradebook.cache import refresh
from ardoise.teaching.regrading.previews import start_preview
from ardoise_graders.sandbox.pool import Sandbox

SUBMISSIONS, MAX_RATIO, ROUNDS = (3_000, 300_000), 2, 101
EXAM = "\n  - {id: final, mode: exam, closes: 2027-04-01 12:00, duration: 2h, items: [essay]}\n"


def link_to_an_lms(site: Site) -> None:
    """It has no column, so nothing is sent."""
    texts = ("address", "issuer", "login_url", "token_url", "key_set_url", "token_audience")
    blank = dict.fromkeys((*texts, "client_id", "deployment_ids", "other_addresses"), "")
    with site.database.writing() as session:
        kind = {"product": next(iter(Product)), "join_rule": next(iter(JoinRule))}
        session.add(LmsPlatformRow(id="sample", **blank, **kind))
        session.flush()
        there = {"platform_id": "sample", "deployment_id": "1", "context_id": "1"}
        session.add(LmsLinkRow(**there, course_id="course", linked_at=DUE))


def idle_looks(site: Site, folder: Path, submissions: int) -> dict[str, Callable[[], object]]:
    """By title. Each returns something false if it found nothing to do."""
    publish_folder(site, write_course(folder))
    *students, teacher = enrol(site, submissions // (ASSIGNMENTS * ITEMS * ANSWERS))
    insert_answers(site, students)
    (folder / "essay.md").write_text("---\ntype: number\ntitle: Two\nanswer: 2\n---\nType it.\n")
    with (folder / "course.yaml").open("a") as outline:
        outline.write(EXAM)
    publish_folder(site, folder, has_consent=True)
    for student in students[::2]:
        start_exam(site, student, "course", "final")
    start_preview(site, teacher, ItemRef("course", "a0", "q0-0"))
    link_to_an_lms(site)
    refresh(site, "course")
    looks = {task.name.lower(): partial(step, site) for task, step in STEPS.items()}
    for look in looks.values():
        while look():
            pass
    with site.database.reading() as session:
        sitting = session.scalar(select(func.count()).where(SittingRow.collected_at.is_(None)))
    require(sitting == len(students[::2]), "The exam is not being sat.")
    return looks | {"ungraded submissions": site.grader.sweep}


def sweep(looks: list[Callable[[], object]]) -> None:
    require(not any(look() for look in looks), "A task had something to do.")


def main() -> int:
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        sandbox, both = stack.enter_context(Sandbox()), []
        for size in SUBMISSIONS:
            site = stack.enter_context(open_site(root / str(size), sandbox, clock=lambda: DUE))
            (root / f"files-{size}").mkdir()
            both.append(idle_looks(site, root / f"files-{size}" / "course", size))
        print_headings(*(f"{size:,}" for size in SUBMISSIONS))
        for title in both[0]:
            compare(title, *(partial(sweep, [looks[title]]) for looks in both), None, ROUNDS)
        whole = (partial(sweep, list(looks.values())) for looks in both)
        return 0 if compare("The whole sweep", *whole, MAX_RATIO, ROUNDS) else 1


if __name__ == "__main__":
    sys.exit(main())
