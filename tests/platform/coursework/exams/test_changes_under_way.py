"""Whatever staff change, those who are writing go on, and no verdict reaches their class."""

from fractions import Fraction

import pytest

from ardoise.base.errors import NeedsConsent, Refusal, Refused
from ardoise.base.wording import Declined
from ardoise.coursework.exams.added_time import add_time
from ardoise.coursework.exams.sitting import hand_in, read_countdown
from ardoise.coursework.exams.supervision import ExamStatus, open_room
from ardoise.publishing.publish import publish_folder
from ardoise.teaching.schedule.extensions import ExtensionRequest, grant_extension, revoke_extension
from ardoise.teaching.schedule.extra_time import set_extra_time
from ardoise.teaching.schedule.releases import release_marks

from tests.builders.courses import FINAL
from tests.builders.exams import RIGHT_CODE
from tests.platform.teaching.schedule.test_group_changes import (
    by_a_list,
    by_the_command,
    by_ticking,
    on_his_page,
)

DATES = "opens: 2027-03-10 13:00\n    due: 2027-03-10 15:00"
TOMORROW = DATES.replace("03-10", "03-11")
DAY = 24 * 60


@pytest.fixture
def publish(rule):
    return rule


@pytest.fixture
def act(site, people):
    def act(function, *arguments, by="teacher", **options):
        return function(site, people[by], "algebra", "final", *arguments, **options)

    return act


@pytest.fixture
def minutes_left(act):
    return lambda login="ada": act(read_countdown, by=login).seconds_left / 60


@pytest.fixture
def review(site, course_folder, edit):
    """Publishes with consent, and gives what was asked first."""

    def review(old, new):
        edit("course.yaml", old, new)
        with pytest.raises(NeedsConsent) as asked:
            publish_folder(site, course_folder)
        publish_folder(site, course_folder, has_consent=True)
        return " ".join(" ".join(asked.value.effects).split())

    return review


@pytest.fixture
def sees_verdict(api):
    return lambda login, sent: "score" in api(login).get(f"/api/v1/submissions/{sent.id}").json


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        (DATES, TOMORROW, 40),
        (f"{DATES}\n    duration: 1h", TOMORROW, 100),
        (DATES, DATES.replace("03-10", "03-09"), 40),
        ("duration: 1h", "duration: 22", 40),
    ],
    ids=["postponed", "postponed with no duration", "already closed", "with no notice"],
)
def test_a_publication_locks_out_nobody_who_is_writing(
    publish, review, start, type_in, at_minute, minutes_left, collected, act, old, new, left
):
    if "duration" in old and DATES in old:
        publish(old, old := DATES)
    start()
    at_minute(20)
    assert "keep their clock: Sample Ada (ada)." in review(old, new)
    assert minutes_left() == left
    at_minute(20 + left)
    type_in("final/rank", "3")
    at_minute(21 + left)
    assert [each.result.score for each in collected()] == [1]
    assert act(open_room).candidates[0].presence is ExamStatus.TIME_UP


@pytest.mark.parametrize(("duration", "end"), [(90, "2:30"), (30, "1:30")])
def test_the_review_names_each_clock_that_changes(review, start, minutes_left, duration, end):
    start()
    asked = review("duration: 1h", f"duration: {duration}")
    assert f"Sample Ada (ada) ends at Mar 10, 2027, {end} PM instead of Mar 10, 2027, 2:00" in asked
    assert ("bob" in asked, minutes_left()) == (False, duration)


def test_a_postponement_holds_for_those_who_are_not_writing(publish, start, act, at_minute):
    start()
    at_minute(61)
    publish(DATES, TOMORROW)
    with pytest.raises(Refused, match=Refusal.NOT_OPEN):
        start("bob")
    assert act(open_room).counts == {ExamStatus.TIME_UP: 1, ExamStatus.EXPECTED: 1}


def test_an_exam_is_not_renamed_under_its_writers_nor_removed_without_naming_them(
    publish, review, start, minutes_left
):
    start()
    with pytest.raises(Declined, match=r"lock out .* Sample Ada \(ada\)"):
        publish("id: final", "id: renamed")
    assert minutes_left() == 60
    asked = review(FINAL.replace("id: final", "id: renamed"), "")
    assert "ends it for those who are writing: Sample Ada (ada)" in asked


@pytest.mark.parametrize(
    ("move", "day"),
    [(by_ticking, "09"), (on_his_page, "11"), (by_a_list, "09"), (by_the_command, "11")],
)
def test_a_change_of_group_leaves_a_clock_as_it_is(
    site, people, publish, start, send, act, at_minute, minutes_left, move, day
):
    other = f"{{opens: 2027-03-{day} 13:00, due: 2027-03-{day} 13:30}}"
    publish("duration: 1h", f"groups: {{A: {other}}}")
    set_extra_time(site, people["teacher"], "algebra", people["bob"].id, Fraction(1, 4))
    start("bob")
    at_minute(20)
    move(site, people["teacher"], people["bob"])
    assert minutes_left("bob") == 130
    assert send("bob", "final/rank", "3").result is None
    act(add_time, 10, people["bob"].id)
    assert minutes_left("bob") == 140


def test_a_revoked_extension_does_not_stop_a_resit_under_way(
    site, people, act, start, at_minute, minutes_left
):
    act(grant_extension, ExtensionRequest(people["bob"].id, 1))
    at_minute(100)
    start("bob")
    at_minute(125)
    act(release_marks, has_consent=True)
    at_minute(130)
    revoke_extension(site, people["teacher"], "algebra", 1)
    assert minutes_left("bob") == 30


def test_extra_time_that_is_taken_away_ends_no_exam_at_once(
    site, people, start, at_minute, minutes_left
):
    student = (site, people["teacher"], "algebra", people["ada"].id)
    set_extra_time(*student, Fraction(1, 2))
    start()
    at_minute(70)
    set_extra_time(*student, Fraction(0))
    assert minutes_left() == 20


@pytest.mark.parametrize("released_at", [-10, 130], ids=["before it opens", "before new dates"])
def test_whoever_hands_in_a_released_exam_waits_for_the_last_writer(
    publish, act, people, start, send, at_minute, sees_verdict, visit, collected, released_at
):
    at_minute(released_at)
    act(release_marks, has_consent=True)
    publish(DATES, TOMORROW)
    at_minute(DAY)
    start()
    sent = send("ada", "final/rank", "2")
    act(hand_in, by="ada")
    ada = visit("ada")
    at_minute(DAY + 100)
    assert not sees_verdict("ada", sent)
    assert "secret mistake" not in ada.open("final/rank").text
    marks = f"/courses/algebra/marks/{people['ada'].id}"
    for path in ("", "/final", "/final/rank"):
        assert "Held until everyone has finished" in ada.get(marks + path).text
    teacher = visit("teacher").get("/courses/algebra/schedule/final")
    assert "2 students do not see them yet" in teacher.text
    start("bob")
    act(add_time, 15, people["bob"].id)
    at_minute(DAY + 135)
    assert not sees_verdict("ada", sent)
    at_minute(DAY + 136)
    collected()
    assert "A secret mistake" in ada.open("final/rank").text


def test_two_who_sit_it_later_together_wait_for_each_other(
    act, people, start, send, at_minute, sees_verdict, collected
):
    at_minute(130)
    for login in ("ada", "bob"):
        act(grant_extension, ExtensionRequest(people[login].id, 1))
    act(release_marks, has_consent=True)
    at_minute(DAY)
    start()
    sent = send("ada", "final/rank", "3")
    act(hand_in, by="ada")
    collected()
    assert not sees_verdict("ada", sent)
    at_minute(DAY + 121)
    assert sees_verdict("ada", sent)


def test_an_earlier_verdict_is_hidden_from_whoever_is_asked_the_same_item_again(
    site, people, act, start, send, sees_verdict
):
    sent = send("ada", "exam/largest", RIGHT_CODE)
    release_marks(site, people["teacher"], "algebra", "exam", has_consent=True)
    assert sees_verdict("ada", sent)
    start()
    assert not sees_verdict("ada", sent)
    act(hand_in, by="ada")
    assert sees_verdict("ada", sent)


def test_on_another_machine_the_home_page_leads_back_to_the_exam(start, type_in, at_minute, visit):
    start()
    type_in("final/rank", "3")
    at_minute(15)
    home = visit("ada").get("/")
    assert 'data-seconds-left="2700.0"' in home.html
    assert "Exam under way Final Algebra Answered: 1 of 2 Next step Largest" in home.text
    assert (home.text.count("Answered: 1 of 2"), home.text.count("Next step")) == (2, 1)
    at_minute(61)
    home = visit("ada").get("/")
    assert ("Exam under way" in home.text, "Next step" in home.text) == (False, True)
