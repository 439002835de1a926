"""The home page, and the teacher's grid."""

from datetime import timedelta
from fractions import Fraction

import pytest

from ardoise.publishing.publish import publish_folder
from ardoise.web.shared.formats import percent

GRADES = "/courses/algebra/grades"
DOWNLOAD = "/courses/algebra/exports/file?layout=grades.csv"


def test_the_next_step_is_the_unfinished_work_that_is_due_first(ada, send, clock):
    assert "Next step Determinant" in ada.get("/").text
    send("ada", "exam/determinant", "0")
    assert "Next step Largest" in ada.get("/").text
    clock.now += timedelta(days=1)
    assert "Next step Trace" in ada.get("/").text
    send("ada", "homework/trace", "1")
    send("ada", "homework/trace", "2")
    assert "Next step Mean" in ada.get("/").text


def test_a_lesson_comes_before_its_untouched_exercise(ada, site, send, clock, edit, course_folder):
    edit("course.yaml", "[mean, double, welcome]", "[welcome, double]")
    publish_folder(site, course_folder)
    clock.now += timedelta(days=5)
    assert "Next step Welcome" in ada.get("/").text
    send("ada", "practice/double", "-1")
    assert "Next step Double" in ada.get("/").text


def test_a_cell_opens_the_submission_that_gave_the_mark(visit, send):
    send("ada", "homework/trace", "15")
    send("ada", "homework/trace", "14")
    teacher = visit("teacher")
    page = teacher.get(teacher.get(f"{GRADES}/homework").link("/homework/trace"))
    assert [
        text for _, fields in page.forms for text in fields.values() if text in ("14", "15")
    ] == ["15"]
    assert len({link for link in page.links if link.startswith("/submissions/")}) == 2
    for shown in ("Sample Ada", "The answer that counts", "Score: 100%"):
        assert shown in page.text


def test_staff_cannot_take_a_students_answer_for_a_draft(visit, send):
    path = f"/submissions/{send('ada', 'homework/trace', '15').id}"
    teacher = visit("teacher")
    token = teacher.get(path).fields["csrf_token"]
    assert teacher.client.post(f"{path}/restore", data={"csrf_token": token}).status_code == 403


def test_the_download_is_what_the_command_prints(visit, send, command):
    send("ada", "homework/trace", "15")
    reply = visit("teacher").client.get(DOWNLOAD)
    assert reply.data.decode("utf-8-sig") == command("grades", "algebra").stdout


def test_work_is_hidden_from_classmates_and_other_groups_assistants(visit, send, people):
    paths = [f"/submissions/{send('bob', 'homework/trace', '15').id}"]
    paths.append(f"{GRADES}/homework/trace/{people['bob'].id}")
    ada, assistant = visit("ada"), visit("assistant")
    assert {each.get(path).status for each in (ada, assistant) for path in paths} == {404}
    assert {ada.get(path).status for path in (GRADES, f"{GRADES}/homework", DOWNLOAD)} == {403}
    assert "Sample Bob" not in assistant.get(GRADES).text


@pytest.mark.parametrize(
    ("score", "shown"), [(0.999, "99"), (0.001, "1"), (Fraction(2, 3), "67"), (1.0, "100")]
)
def test_a_score_never_rounds_to_all_or_nothing(app, score, shown):
    with app.test_request_context(headers={"Accept-Language": "fr"}):
        assert percent(score).split() == [shown, "%"]
