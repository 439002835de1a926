from concurrent.futures import ThreadPoolExecutor

import pytest

from ardoise.base.errors import Refusal, Refused
from ardoise.coursework.exams import auto_submit
from ardoise.coursework.exams.added_time import add_time
from ardoise.coursework.exams.auto_submit import collect_exams
from ardoise.coursework.item_state import open_item
from ardoise.policy.access import SubmissionState
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.site import open_site

from tests.builders.exams import RIGHT_CODE
from tests.builders.rows import dump


def answers(submissions):
    return [each.answer for each in submissions]


def test_the_last_draft_received_in_time_counts(start, type_in, at_minute, collected, points):
    start()
    type_in("final/rank", "2")
    at_minute(60)
    saved_at = type_in("final/rank", "3")
    assert collected() == ()
    at_minute(60.1)
    with pytest.raises(Refused, match=Refusal.CLOSED):
        type_in("final/rank", "4")
    [submission] = collected()
    assert (submission.answer, submission.received_at, points()) == ("3", saved_at, 1)


def test_a_fault_in_one_sitting_holds_up_no_other(
    site, start, type_in, at_minute, collected, monkeypatch, caplog
):
    def fail_for_the_first(site, session, sitting_id):
        assert sitting_id != 1
        collect(site, session, sitting_id)

    collect = auto_submit._collect
    start("bob"), start("ada")
    type_in("final/rank", "3")
    at_minute(61)
    with monkeypatch.context() as patch:
        patch.setattr(auto_submit, "_collect", fail_for_the_first)
        assert answers(collected()) == ["3"]
    assert "Sitting 1 is left" in caplog.text
    collect_exams(site)
    assert all(row.collected_at for row in dump(site.database)["sittings"])


def test_a_draft_is_collected_once_after_downtime_by_two_servers_at_once(
    site, location, sandbox, clock, start, type_in, at_minute, collected
):
    start()
    type_in("final/largest", RIGHT_CODE)
    at_minute(3 * 24 * 60)
    with (
        open_site(location.path, sandbox, url=location.url, clock=clock) as restarted,
        ThreadPoolExecutor(4) as threads,
    ):
        assert not any(threads.map(collect_exams, [site, restarted] * 2))
    [submission] = collected("final/largest")
    assert submission.result.score == 1


@pytest.mark.parametrize(
    ("draft", "kept", "earned"),
    [("2", ["3", "2"], 0), ("3", ["3"], 1), ("1/", ["3", "1/"], 1), (" ", ["3"], 1)],
    ids=["changed", "unchanged", "unreadable", "erased"],
)
def test_a_draft_displaces_a_submitted_answer_only_if_it_is_readable(
    start, send, type_in, at_minute, collected, points, draft, kept, earned
):
    start()
    send("ada", "final/rank", "3")
    type_in("final/rank", draft)
    at_minute(61)
    assert (answers(collected()), points()) == (kept, earned)


def test_staff_are_led_to_a_draft_that_does_not_compile(
    start, send, type_in, at_minute, collected, points, visit
):
    start()
    send("ada", "final/largest", RIGHT_CODE)
    type_in("final/largest", RIGHT_CODE + " + (")
    at_minute(61)
    assert [each.state for each in collected("final/largest")] == [
        SubmissionState.GRADED,
        SubmissionState.INVALID,
    ]
    assert points() == 1
    teacher = visit("teacher")
    room = teacher.get("/courses/algebra/exams/final/room")
    assert "max(values) + (" in teacher.get(room.link("/submissions/")).text


def test_the_starter_code_is_no_answer(site, people, at, start, type_in, at_minute, collected):
    start()
    starter = open_item(site, people["ada"], at("final/largest")).variant.question.starter
    type_in("final/largest", starter.replace("\n", "\r\n"))
    at_minute(61)
    assert collected("final/largest") == ()


def test_auto_submit_gives_no_attempt_beyond_the_limit(start, send, type_in, at_minute, collected):
    start()
    send("ada", "final/rank", "1")
    send("ada", "final/rank", "2")
    type_in("final/rank", "3")
    at_minute(61)
    assert answers(collected()) == ["1", "2"]


def test_time_added_after_the_end_reopens_the_exam_with_its_attempts(
    site, people, at, start, send, type_in, at_minute, collected, points
):
    start()
    send("ada", "final/rank", "1")
    type_in("final/rank", "2")
    type_in("final/largest", RIGHT_CODE)
    at_minute(90)
    collected()
    add_time(site, people["teacher"], "algebra", "final", 10, people["ada"].id)
    at_minute(100)
    assert open_item(site, people["ada"], at("final/rank")).attempts_left == 1
    type_in("final/rank", "3")
    at_minute(101)
    assert answers(collected()) == ["1", "2", "3"]
    assert (len(collected("final/largest")), points()) == (1, 2)


def test_handing_in_submits_the_saved_answers(start, type_in, visit, collected):
    start()
    type_in("final/rank", "3")
    ada = visit("ada")
    page = ada.get("/courses/algebra/assignments/final")
    assert "Answered: 1 of 2" in page.text
    assert "End my exam" not in ada.send(page).text
    with pytest.raises(Refused, match=Refusal.CLOSED):
        type_in("final/rank", "4")
    assert answers(collected()) == ["3"]


def test_an_exam_with_no_clock_of_its_own_is_collected_when_it_closes(
    type_in, at_minute, collected, points
):
    type_in("exam/determinant", "14")
    type_in("homework/trace", "15")
    at_minute(7 * 24 * 60)
    assert (answers(collected("exam/determinant")), points("exam")) == (["14"], 1)
    assert collected("homework/trace") == ()


def test_a_draft_is_graded_on_the_numbers_that_were_shown(
    site, people, at, course_folder, edit, start, type_in, at_minute, collected
):
    edit("course.yaml", "[mean, double, ", "[mean, ")
    edit("course.yaml", "[briefing, ", "[double, briefing, ")
    publish_folder(site, course_folder, has_consent=True)
    start()
    shown = open_item(site, people["ada"], at("final/double")).variant
    type_in("final/double", shown.question.right_answer())
    (course_folder / "double.py").write_text(
        "def draw(rng):\n    return {'n': rng.integers(1000, 1003)}\n\n"
        "def solve(parameters):\n    return {'answer': 2 * parameters['n']}\n"
    )
    publish_folder(site, course_folder, has_consent=True)
    at_minute(61)
    [submission] = collected("final/double")
    assert (submission.variant.parameters, submission.result.score) == (shown.parameters, 1)
