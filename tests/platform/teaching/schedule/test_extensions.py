from datetime import UTC, datetime, timedelta

import pytest

from ardoise.base.errors import Forbidden, NotFound, Refusal, Refused
from ardoise.coursework.actions import reveal_solution
from ardoise.coursework.item_state import open_item
from ardoise.teaching.schedule.extensions import (
    MAX_REASON_LENGTH,
    ExtensionRequest,
    grant_extension,
    revoke_extension,
)
from ardoise.teaching.schedule.overview import open_details

PAGE = "/courses/algebra/schedule/homework"
DUE = datetime(2027, 3, 12, 17, tzinfo=UTC)
HOUR = timedelta(hours=1)


@pytest.fixture
def grant(site, people):
    def grant(who, to, by="teacher"):
        target = people[who].id if who in people else who
        grant_extension(site, people[by], "algebra", "homework", ExtensionRequest(target, to))
        return open_details(site, people[by], "algebra", "homework").extensions[0].id

    return grant


@pytest.fixture
def points(api):
    def points(login):
        [row] = api(login).get("/api/v1/courses/algebra/grades").json["students"]
        return row["marks"]["homework"]

    return points


def test_seven_days_end_at_the_same_time_across_the_clock_change(rule, visit, people, clock):
    clock.now = datetime(2026, 10, 20, tzinfo=UTC)
    rule("opens: 2027-03-01 08:00\n    due: 2027-03-12 18:00", "due: 2026-10-21 18:00")
    teacher = visit("teacher")
    teacher.send(teacher.get(PAGE), who=f"student:{people['ada'].id}", days="7", reason="Flu")
    own = visit("ada").get("/courses/algebra/assignments/homework").text
    assert "Due on Wednesday, October 28, 2026 at 6:00 PM" in own
    assert "You have an extension" in own
    assert "Flu" not in own
    assert "October 21" in visit("bob").get("/courses/algebra/assignments/homework").text


@pytest.mark.parametrize("who", ["ada", "A"])
def test_an_extension_opens_for_its_student_or_group_alone(grant, send, clock, who):
    grant(who, DUE + 2 * HOUR)
    clock.now = DUE + 2 * HOUR
    assert send("ada", "homework/trace", "15").result.score == 1
    with pytest.raises(Refused, match=Refusal.CLOSED):
        send("bob", "homework/trace", "15")
    clock.now += timedelta(minutes=1)
    with pytest.raises(Refused, match=Refusal.CLOSED):
        send("ada", "homework/trace", "15")


def test_a_penalty_is_announced_lifted_by_an_extension_and_back_once_that_is_revoked(
    rule, grant, send, points, visit, site, people, clock
):
    rule("    attempts: 2", "    closes: 2027-03-20\n    late_penalty: 10%")
    clock.now = DUE + 25 * HOUR
    assert "keeps 80% of its points" in visit("ada").open("homework/trace").text
    send("ada", "homework/trace", "15")
    assert points("ada") == 1.6
    extension_id = grant("ada", 1)
    assert points("ada") == 1.8
    revoke_extension(site, people["teacher"], "algebra", extension_id)
    assert points("ada") == 1.6


def test_solutions_wait_for_the_last_extension(grant, site, people, at, clock):
    grant("bob", 2)
    clock.now = DUE + 48 * HOUR
    with pytest.raises(Forbidden):
        reveal_solution(site, people["ada"], at("homework/trace"))
    clock.now += timedelta(minutes=1)
    assert reveal_solution(site, people["ada"], at("homework/trace")).help.solution


def test_an_extension_hides_a_solution_that_was_shown(grant, site, people, at, clock):
    clock.now = DUE + HOUR
    reveal_solution(site, people["ada"], at("homework/trace"))
    grant("ada", 1)
    assert open_item(site, people["ada"], at("homework/trace")).help.solution is None


@pytest.mark.parametrize(
    ("line", "after_one", "after_two", "after_closing", "in_april"),
    [
        ("solutions: after_answer", False, True, True, True),
        ("solutions: 2027-04-01", False, False, False, True),
        ("solutions: never", False, False, False, False),
        ("groups: {B: {due: 2027-03-20}}", False, False, False, True),
    ],
)
def test_when_solutions_appear(
    rule, send, site, people, at, clock, line, after_one, after_two, after_closing, in_april
):
    def is_offered():
        return open_item(site, people["ada"], at("homework/trace")).help.offers_solution

    rule("    attempts: 2", f"    attempts: 2\n    {line}")
    for expected in (after_one, after_two):
        send("ada", "homework/trace", "1")
        assert is_offered() == expected
    clock.now = DUE + HOUR
    assert is_offered() == after_closing
    clock.now = datetime(2027, 4, 1, tzinfo=UTC)
    assert is_offered() == in_april


def test_a_group_cannot_read_before_its_own_opening(rule, visit):
    rule("    attempts: 2", "    groups: {b: {opens: 2027-03-11}, C: {opens: 2027-03-11}}")
    assert visit("ada").open("homework/trace").status == 200
    assert visit("bob").open("homework/trace").status == 403
    overview = visit("teacher").get("/courses/algebra/schedule").text
    assert "No student is in the group “C”" in overview
    assert "“b”" not in overview


def test_an_assistant_reaches_only_their_own_groups(grant, site, people, visit):
    grant("ada", 1, by="assistant")
    grant("A", 2, by="assistant")
    for who in ("bob", "B", "teacher"):
        with pytest.raises(NotFound):
            grant(who, 1, by="assistant")
    for extension_id in (grant("bob", 1), grant("B", 1), 2**40):
        with pytest.raises(NotFound):
            revoke_extension(site, people["assistant"], "algebra", extension_id)
    assert "Sample Bob" not in visit("assistant").get(PAGE).text
    with pytest.raises(Forbidden):
        grant("ada", 3, by="ada")


def test_a_revoked_extension_stays_on_record(grant, visit):
    grant("ada", 1, by="assistant")
    teacher = visit("teacher")
    text = teacher.send(teacher.get(PAGE)).text
    assert "Sample Assistant, Mar 10, 2027" in text
    assert "RevokedSample Teacher, Mar 10, 2027" in text


def test_a_refused_form_names_the_cause_and_comes_back_filled_in(visit, grant):
    teacher = visit("teacher")
    blank = teacher.get(PAGE)
    grant("A", 3)
    for fields, cause in [
        ({}, "either a number of days or a date"),
        ({"days": "2", "date": "2027-03-20"}, "either a number of days or a date"),
        ({"days": "2", "who": ""}, "Choose a student or a group"),
        ({"days": "1.5"}, "from 1 to 366"),
        ({"days": "367"}, "from 1 to 366"),
        ({"days": "3"}, "already been granted"),
        ({"date": "2027-02-30"}, "Give a date such as"),
        ({"date": "2027-03-28", "time": "02:30"}, "clock change"),
        ({"date": "2027-03-12", "time": "18:00"}, "after the usual deadline"),
        ({"date": "9999-01-01"}, "366 days at most"),
        ({"days": "2", "reason": "x" * (MAX_REASON_LENGTH + 1)}, "Shorten the reason"),
    ]:
        page = teacher.send(blank, **{"who": "group:A", "reason": "<Strike>"} | fields)
        assert (page.status, cause in page.text) == (422, True), fields
        assert page.forms[-2][1]["reason"] == fields.get("reason", "<Strike>")
