from datetime import UTC, datetime, timedelta

import pytest

from ardoise.coursework.actions import save_draft
from ardoise.teaching.insight.lab import SESSION, watch_lab
from ardoise.teaching.insight.stuck import RecentSubmission, going

START = datetime(2027, 3, 10, tzinfo=UTC)
UNREADABLE, AWAITED = "unreadable", None


@pytest.mark.parametrize(
    ("scores", "minutes", "expected"),
    [
        ([], 60, "working"),
        ([0, 0], 9, "working"),
        ([0], 10, "stuck"),
        ([0, 0, 0], 2, "stuck"),
        ([UNREADABLE] * 3, 2, "stuck"),
        ([0, 0, 0.5], 3, "working"),
        ([0.5, 0, 0.5], 3, "stuck"),
        ([0, 0, AWAITED], 3, "working"),
        ([0, 1, 0, 0, 0], 30, "done"),
    ],
)
def test_stuck_is_answers_or_time_with_no_better_score(scores, minutes, expected):
    answers = [
        RecentSubmission(
            n, START + timedelta(minutes=n), None if s is UNREADABLE else s, s is UNREADABLE
        )
        for n, s in enumerate(scores)
    ]
    assert going(answers, START, START + timedelta(minutes=minutes)) == expected


@pytest.fixture
def room(site, people):
    def room(login="teacher", group=""):
        present = watch_lab(site, people[login], "algebra", group).present
        return {each.student.account.login: (each.place.item_id, each.going) for each in present}

    return room


def test_the_lab_follows_each_student_from_one_exercise_to_the_next(
    site, people, at, send, clock, room, visit
):
    for source in ("def mean(v): return (", *["def mean(v): return sum(v) // len(v)"] * 2):
        send("ada", "practice/mean", source)
    send("bob", "homework/trace", "15")
    clock.now += timedelta(minutes=7)
    send("bob", "exam/determinant", "1")
    assert room() == {"ada": ("mean", "stuck"), "bob": ("trace", "done")}
    assert room("assistant").keys() == room(group="A").keys() == {"ada"}
    text = visit("teacher").get("/courses/algebra/lab").text
    assert "Sample Ada for 7 min" in text
    assert "3 tries A // truncates the quotient." in text

    save_draft(site, people["ada"], at("practice/double"), "4")
    assert room()["ada"] == ("double", "working")
    clock.now += SESSION + timedelta(seconds=1)
    assert room() == {}
    send("ada", "practice/mean", "def mean(v): return 0")
    assert room() == {"ada": ("mean", "working")}
