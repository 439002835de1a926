"""Sitting the exam `final` of `exam_site`."""

from datetime import timedelta

import pytest

from ardoise.coursework.actions import save_draft
from ardoise.coursework.exams.auto_submit import collect_exams
from ardoise.coursework.exams.sitting import start_exam
from ardoise.coursework.history import history
from ardoise.teaching.gradebook.student_report import report

from tests.builders.courses import CODE, DURING_TERM

RIGHT_CODE = "def largest(values):\n    return max(values)"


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
    """Collects the exams, and gives Ada's graded submissions as staff see them, oldest first."""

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
