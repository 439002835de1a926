"""`algebra`, with a timed exam: `final` lasts an hour, and is open from 12:00 to 14:00 UTC."""

import shutil
from datetime import timedelta

import pytest

from ardoise.coursework.actions import save_draft
from ardoise.coursework.exams.auto_submit import collect_exams
from ardoise.coursework.exams.sitting import start_exam
from ardoise.coursework.history import history
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.site import open_site
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.gradebook.student_report import report

from tests.platform.conftest import CLASS, COURSE, DURING_TERM, Clock
from tests.platform.teaching.schedule.conftest import visit  # noqa: F401

CODE = "Vélo 42"
FINAL = f"""\
  - id: final
    mode: exam
    opens: 2027-03-10 13:00
    due: 2027-03-10 15:00
    duration: 1h
    access_code: {CODE}
    attempts: 2
    items: [briefing, rank, largest]
"""
ITEMS = {
    "briefing.md": "---\ntype: lesson\n---\nA secret briefing.\n\n![A square](square.svg)\n",
    "rank.md": """\
---
type: number
answer: 3
mistakes:
  - {answer: 2, say: 'A secret mistake.'}
hints: ['A secret hint.']
solution: A secret solution.
---
A secret statement.
""",
}
RIGHT_CODE = "def largest(values):\n    return max(values)"


@pytest.fixture(scope="session")
def exam_folder(tmp_path_factory):
    folder = shutil.copytree(COURSE, tmp_path_factory.mktemp("exam") / "algebra")
    outline = (folder / "course.yaml").read_text(encoding="utf-8") + FINAL
    for name, text in (ITEMS | {"course.yaml": outline}).items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def published_data(tmp_path_factory, sandbox, exam_folder):
    folder = tmp_path_factory.mktemp("published")
    with open_site(folder, sandbox, clock=Clock()) as site:
        publish_folder(site, exam_folder)
        import_people(site, "algebra", CLASS)
    return folder


@pytest.fixture
def course_folder(tmp_path, exam_folder):
    return shutil.copytree(exam_folder, tmp_path / "algebra")


@pytest.fixture
def at_minute(clock):
    def at_minute(minutes):
        clock.now = DURING_TERM + timedelta(minutes=minutes)

    return at_minute


@pytest.fixture
def start(site, people):
    return lambda login="ada": start_exam(site, people[login], "algebra", "final", CODE)


@pytest.fixture
def type_in(site, people, at):
    return lambda path, answer, *more: save_draft(site, people["ada"], at(path), answer, *more)


@pytest.fixture
def collected(site, people, at):
    """Runs the chore, and gives Ada's graded submissions as the teacher sees them, oldest first."""

    def collected(path="final/rank"):
        def sent():
            return history(site, people["teacher"], at(path), people["ada"].id).submissions[::-1]

        collect_exams(site)
        for submission in sent():
            site.grader.wait_for(submission.id, 60)
        return sent()

    return collected


@pytest.fixture
def points(site, people):
    """Ada's, as the teacher sees them."""

    def points(assignment_id="final"):
        marks = report(site, people["teacher"], "algebra", people["ada"].id).marks
        return marks.assignment(assignment_id).points

    return points
