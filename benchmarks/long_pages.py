"""Times an exercise after many submissions to it, and an assignment of many items.

Usage: python -m benchmarks.long_pages [--postgres]

Requests go through the real application, with no network. Exits with 1 if a target is missed.
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.grading import task
from benchmarks.growth import compare, print_headings, require, site_maker
from flask import Flask

from ardoise.accounts.people import Account, members_of
from ardoise.accounts.tokens import issue_tokens
from ardoise.coursework.submitting import submit
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.web.app import create_app

from tests.builders.pages import logged_in

SUBMISSIONS, ROUNDS, MAX_SUBMISSIONS_RATIO = 2000, 21, 1.5
FEW_ITEMS, MANY_ITEMS, MAX_ITEMS_RATIO = 100, 900, 9
PLACE = ItemRef("bench", "homework", "task")
RULES = "mode: homework, due: 2020-01-01, closes: 2100-01-01, late_penalty: 0.001%"


def publish(site: Site, folder: Path, course_id: str, items: list[str]) -> None:
    outline = f"assignments:\n  - {{id: homework, {RULES}, items: [{', '.join(items)}]}}\n"
    (folder / "course.yaml").write_text(f"title: Sample course\ntimezone: UTC\n{outline}")
    publish_folder(site, folder, course_id=course_id)


def enrol(site: Site, course_id: str, students: int) -> list[Account]:
    """The teacher comes last."""
    people = [RosterPerson(n, f"{course_id}-s{n}", f"Sample {n}") for n in range(students)]
    people.append(RosterPerson(0, f"{course_id}-t", "Sample Teacher", role=Role.TEACHER))
    import_people(site, course_id, people)
    with site.database.reading() as session:
        return [member.account for member in members_of(session, course_id)]


class Student:
    """With the exercise's page open, after so many submissions to it."""

    def __init__(self, app: Flask, site: Site, account: Account, submissions: int) -> None:
        for number in range(submissions):
            code = task.submission(right=number % 3 == 1)
            submit(site, account, PLACE, code, wait_seconds=60)
        self._visitor, [self._token] = logged_in(app, site, account), issue_tokens(site, [account])
        self._address = "/courses/bench/assignments/homework"
        page = self._visitor.get(f"{self._address}/items/task")
        self._name, self._fields = page.answer_name, page.fields

    def read_page(self) -> None:
        page = self._visitor.get(f"{self._address}/items/task")
        require("Mark that counts" in page.html, "The page shows no mark.")

    def read_assignment(self) -> None:
        require("Solved:" in self._visitor.get(self._address).html, "The page shows no tally.")

    def press(self, button: str) -> None:
        code = task.submission()
        fields = self._fields | {"do": button, self._name: code, "key": code}
        reply = self._visitor.deliver(
            f"{self._address}/items/task", fields, headers={"X-Fragment": "1"}
        )
        require(reply.status == 200, f"{button}: {reply.status}")
        self._fields["seen"] = reply.headers["X-Draft-Stamp"]

    def submit_by_api(self) -> None:
        reply = self._visitor.client.post(
            f"/api/v1{self._address}/exercises/task/submissions",
            json={"answer": task.submission()},
            headers={"Authorization": f"Bearer {self._token}"},
        )
        require(reply.status_code == 201, f"The API: {reply.status}")


def after_many_submissions(app: Flask, site: Site) -> list[bool]:
    with tempfile.TemporaryDirectory() as folder:
        task.compile_task(Path(folder), site.sandbox)
        publish(site, Path(folder), PLACE.course_id, ["task"])
    # A submission would leave its author with two, so each is sent by someone else.
    first, *others, _ = enrol(site, PLACE.course_id, 2 * ROUNDS + 4)
    steady, *fresh = [Student(app, site, account, 1) for account in others]
    busy = Student(app, site, first, SUBMISSIONS)

    def row(title: str, act: Callable[[Student], None], who: Callable[[], Student]) -> bool:
        return compare(title, lambda: act(who()), partial(act, busy), MAX_SUBMISSIONS_RATIO, ROUNDS)

    print_headings("after 1", f"{SUBMISSIONS:,}")
    return [
        row("The exercise's page", Student.read_page, lambda: steady),
        row("Its assignment's page", Student.read_assignment, lambda: steady),
        row("Run", partial(Student.press, button="run"), lambda: steady),
        row("Submit", partial(Student.press, button="submit"), fresh.pop),
        row("Submit, by the API", Student.submit_by_api, fresh.pop),
    ]


def long_assignment(app: Flask, site: Site, size: int) -> dict[str, Callable[[], None]]:
    """Its pages, by title. The student has answered one item in five."""
    course_id, items = f"of-{size}", [f"q{number}" for number in range(size)]
    with tempfile.TemporaryDirectory() as folder:
        for name in items:
            text = f"---\ntype: number\ntitle: {name}\nanswer: 1\n---\nWhat is one?\n"
            Path(folder, f"{name}.md").write_text(text)
        publish(site, Path(folder), course_id, items)
    student, teacher = enrol(site, course_id, 1)
    for name in items[::5]:
        submit(site, student, ItemRef(course_id, "homework", name), "1", wait_seconds=60)

    def reader(account: Account, path: str, expected: str) -> Callable[[], None]:
        visitor = logged_in(app, site, account)
        return lambda: require(expected in visitor.get(path).html, f"{path} lacks {expected}.")

    address, last = f"/courses/{course_id}/assignments/homework", items[-1]
    return {
        "The assignment, for a student": reader(student, address, last),
        "The assignment, for a teacher": reader(teacher, address, last),
        "The course, for a student": reader(student, "/", address),
        "The course, for a teacher": reader(teacher, "/", address),
        "Its last item": reader(student, f"{address}/items/{last}", "What is one?"),
    }


def with_many_items(app: Flask, site: Site) -> list[bool]:
    few, many = (long_assignment(app, site, size) for size in (FEW_ITEMS, MANY_ITEMS))
    print_headings(f"{FEW_ITEMS} items", str(MANY_ITEMS))
    return [compare(title, few[title], many[title], MAX_ITEMS_RATIO, ROUNDS) for title in few]


def main() -> int:
    with site_maker(__doc__) as new_site:
        site = new_site()
        site.grader.start_taking_jobs()
        app = create_app(site, {})
        verdicts = [*after_many_submissions(app, site), *with_many_items(app, site)]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
