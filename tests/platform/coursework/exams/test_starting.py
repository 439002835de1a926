from datetime import timedelta

import pytest

from ardoise.base.errors import Refusal, Refused
from ardoise.coursework.exams.sitting import CODE_GUESSES, start_exam
from ardoise_graders.kinds.code import CodeQuestion

from tests.builders.courses import CODE, DURING_TERM

PAGE = "/courses/algebra/assignments/final"
API = f"/api/v1{PAGE}"


def test_nothing_of_an_exam_is_reachable_before_it_is_started(visit, api, start, at_minute):
    ada, bob = visit("ada"), visit("bob")
    start("bob")
    asset = bob.open("final/briefing").link("/assets/")
    for path in ("/", PAGE, f"{PAGE}/items/briefing", f"{PAGE}/items/rank", f"{PAGE}/items/none"):
        page = ada.get(path)
        assert page.status == 200, path
        assert not any(each in page.html for each in ("secret", "Briefing", "Rank", CODE)), path
    assert ada.get(asset).status == 403
    token = {"csrf_token": ada.get(PAGE).fields["csrf_token"]}
    for action in ("save", "submit", "run", "step", "hint", "solution"):
        reply = ada.client.post(f"{PAGE}/items/largest", data=token | {"do": action})
        assert (reply.status_code, "largest(" in reply.text) == (403, False)
    reply = api("ada").post(f"{API}/exercises/rank/submissions", json={"answer": "3"})
    assert (reply.status_code, reply.json["error"]) == (403, "not_started")
    at_minute(121)
    assert ada.open("final/rank").status == ada.get(asset).status == 403
    assert "you did not start it" in ada.get(PAGE).text


def test_an_exam_to_start_does_not_hide_the_next_step(visit):
    assert "Exam Final Go to the exam Next step Determinant" in visit("ada").get("/").text


@pytest.mark.parametrize("typed", ["velo42", " VÉLO-42 ", "Ve\u0301lo\u00a042\u200b"])
def test_the_code_is_taken_as_it_was_heard(site, people, typed):
    ends_at = start_exam(site, people["ada"], "algebra", "final", typed)
    assert ends_at == DURING_TERM + timedelta(hours=1)


def test_guesses_are_throttled_for_the_guesser_alone(visit, start, clock):
    ada = visit("ada")
    page = ada.get(PAGE)
    for _ in range(CODE_GUESSES.tries):
        page = ada.send(page, code="Vélo 43")
        assert (page.status, page.fields["code"]) == (403, "Vélo 43")
    assert ada.send(page, code=CODE).status == 429
    assert start("bob")
    clock.now += CODE_GUESSES.period
    assert "Rank" in ada.send(page, code=CODE).text


def test_an_exam_resumes_on_another_machine_with_its_answers_and_its_clock(visit, start, at_minute):
    first = visit("ada")
    first.send(first.get(PAGE), code=CODE)
    first.send(first.open("final/rank"), "1/", do="save")
    at_minute(20)
    assert start() == DURING_TERM + timedelta(hours=1)
    second = visit("ada")
    assert second.open("final/rank").answer == "1/"
    assert second.client.get("/courses/algebra/exams/final/clock").json == {"seconds_left": 2400}


def test_the_last_item_leads_to_a_review_that_tells_an_unreadable_draft(visit, start, type_in):
    ada = visit("ada")
    start()
    assert "Next → Review and hand in" in ada.open("final/largest").text
    type_in("final/rank", "1O")
    page = ada.get(PAGE)
    assert "Answered: 0 of 2" in page.text
    assert "Rank Question What is saved cannot be read" in page.text
    type_in("final/rank", "10")
    page = ada.get(PAGE)
    assert "Answered: 1 of 2" in page.text
    assert "cannot be read" not in page.text


def test_the_list_tells_of_code_that_does_not_compile(visit, start, type_in, at_minute, collected):
    ada, warning = visit("ada"), "Largest Code What is saved cannot be read"
    start()
    type_in("final/largest", "def largest(values):\n    return 0")
    assert "Largest Code Saved at" in ada.get(PAGE).text
    type_in("final/largest", "def largest(values:")
    assert warning in ada.get(PAGE).text
    at_minute(61)
    collected("final/largest")
    assert warning in ada.get(PAGE).text


def test_the_sandbox_is_asked_once_about_a_draft(visit, start, type_in, monkeypatch):
    ada, asked = visit("ada"), []
    monkeypatch.setattr(CodeQuestion, "compiles", lambda _, source, __: not asked.append(source))
    start()
    for draft in ("largest = max", "largest = min"):
        type_in("final/largest", draft)
        for path in (PAGE, "/", PAGE):
            ada.get(path)
    assert [each.strip() for each in asked] == ["largest = max", "largest = min"]


@pytest.mark.parametrize(("minute", "reason"), [(-1, Refusal.NOT_OPEN), (121, Refusal.CLOSED)])
def test_the_right_code_opens_nothing_out_of_hours(start, at_minute, minute, reason):
    at_minute(minute)
    with pytest.raises(Refused, match=reason):
        start()


def test_a_script_starts_an_exam_through_the_api(api):
    ada = api("ada")
    assert ada.post(f"{API}/sitting").status_code == 403
    assert ada.post(f"{API}/sitting", json={"access_code": 42}).status_code == 400
    assert ada.post(f"{API}/sitting", json={"access_code": CODE}).json == {
        "ends_at": "2027-03-10T13:00:00+00:00"
    }
    reply = ada.post(f"{API}/exercises/rank/submissions", json={"answer": "3"})
    assert (reply.status_code, reply.json["status"]) == (201, "received")
