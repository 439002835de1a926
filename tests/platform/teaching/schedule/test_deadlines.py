"""`homework` is due on 12 March at 18:00 in Paris, and `exam` closes on the 10th at 18:00."""

from datetime import UTC, datetime

import pytest

from ardoise.base.errors import Refusal, Refused
from ardoise.publishing.publish import publish_folder
from ardoise.teaching.schedule.extensions import ExtensionRequest, grant_extension
from ardoise.teaching.schedule.overview import open_details

DUE = "due: 2027-03-12 18:00"


def march(day, minute=0, second=0):
    return datetime(2027, 3, day, 17, minute, second, tzinfo=UTC)


@pytest.fixture
def homework(site, people):
    return site, people["teacher"], "algebra", "homework"


def test_a_deadline_includes_its_minute_and_solutions_wait_for_it(homework, people, send, clock):
    grant_extension(*homework, ExtensionRequest(people["bob"].id, 1))
    for login, day in (("ada", 12), ("bob", 13)):
        clock.now = march(day, second=59)
        assert send(login, "homework/trace", "15").result.score == 1
        assert not open_details(*homework).line.solutions_are_out
        clock.now = march(day, minute=1)
        with pytest.raises(Refused, match=Refusal.CLOSED):
            send(login, "homework/trace", "14")
    assert open_details(*homework).line.solutions_are_out


def test_an_answer_within_the_deadlines_minute_has_no_penalty(rule, send, clock, api):
    rule(DUE, f"{DUE}\n    closes: 2027-03-20\n    late_penalty: 10%")
    send("bob", "homework/trace", "15")
    clock.now = march(12, second=3)
    send("ada", "homework/trace", "15")
    ada, bob = api("teacher").get("/api/v1/courses/algebra/grades").json["students"]
    assert ada["total"] == bob["total"] > 0


def test_an_exams_clock_is_exact(send, clock):
    clock.now = march(10, second=1)
    with pytest.raises(Refused, match=Refusal.CLOSED):
        send("ada", "exam/determinant", "14")


def test_a_new_deadline_tells_of_the_group_and_the_extension_that_it_passes(
    site, homework, people, rule, edit, course_folder, visit
):
    rule(DUE, f"{DUE}\n    groups: {{B: {{due: 2027-03-15 18:00}}}}")
    grant_extension(*homework, ExtensionRequest(people["ada"].id, 2))
    ada, teacher, own = visit("ada"), visit("teacher"), "/courses/algebra/assignments/homework"
    assert "You have an extension" in ada.get(own).text
    assert "1 extension" in teacher.get("/courses/algebra/schedule").text
    edit("course.yaml", DUE, "due: 2027-03-19 18:00")
    group, extension = publish_folder(site, course_folder).warnings
    assert "group B stays at Mar 15, 2027" in group
    assert "overtakes the extension of ada" in extension
    assert "You have an extension" not in ada.get(own).text
    assert "1 extension" not in teacher.get("/courses/algebra/schedule").text
    assert "No effect" in teacher.get("/courses/algebra/schedule/homework").text
