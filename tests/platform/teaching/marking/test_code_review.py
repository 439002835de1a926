"""Code that keeps 4 of its 10 points for a rubric."""

import json
from datetime import timedelta

import pytest

from ardoise.coursework.item_state import open_item
from ardoise.teaching.schedule.releases import release_marks
from ardoise_graders.base.problems import BrokenFiles

from .test_marking import TAB, save

pytestmark = pytest.mark.site("reviewed")

CODE = "homework/code"
HALF = "def double(x):\n    return x + x\n"
RIGHT = HALF + "\ndef half(x):\n    return x / 2\n"
RUBRIC = "rubric_share: 40%\nrubric:\n  - {text: Clear names, points: 3}\n  - No repetition\n"


@pytest.fixture
def standing(mark):
    return lambda login: (mark(login, "homework").points, mark(login, "homework").is_pending)


def test_the_verdict_is_instant_and_the_rest_is_pending_until_it_is_marked(send, visit, api):
    sent, teacher, ada = send("ada", CODE, RIGHT), visit("teacher"), visit("ada")
    for text in ("Tests: 100%", "40% of the points", "Not reviewed", "6 / 10", "Review pending"):
        assert text in ada.open(CODE).words
    assert "6 Awaiting a mark" in teacher.rows("grades/homework")[0]
    page = teacher.get(teacher.get(TAB).link(f"marking/{sent.id}"))
    assert "Marked: 1 of 1" in save(teacher, page, "1,5", "0,5", "Name it better.").text
    page = ada.open(CODE)
    for text in ("Tests: 100%", "Clear names 1.5 / 3", "Name it better.", "8 / 10"):
        assert text in page.words
    assert "Review pending" not in page.words
    assert "8" in teacher.rows("grades/homework")[0]
    reply = api("ada").get(f"/api/v1/submissions/{sent.id}").json
    assert (reply["score"], reply["rubric"]["share"], reply["rubric"]["score"]) == (1, 0.4, 0.5)
    [row] = api("ada").get("/api/v1/courses/algebra/grades").json["students"]
    assert row["marks"]["homework"] == 8


def test_one_answer_of_each_student_is_queued(send, give, waiting, standing):
    first = send("ada", CODE, RIGHT)
    send("ada", CODE, HALF)
    assert waiting() == [first.id]
    give(first, "1", "1")
    assert (waiting(), standing("ada")) == ([], (8, False))
    tidier = send("ada", CODE, RIGHT + "# Tidier.")
    assert (waiting(), standing("ada")) == ([tidier.id], (8, True))
    give(tidier, "3", "1")
    assert (waiting(), standing("ada")) == ([], (10, False))


def test_a_pending_review_neither_locks_nor_finishes_anything(send, visit):
    send("ada", CODE, RIGHT), send("bob", CODE, HALF)
    pages = [visit(login).open("next/why").text for login in ("ada", "bob")]
    assert ["Why is a cloud centred?" in each for each in pages] == [True, False]
    homes = [visit(login).get("/").words for login in ("ada", "bob")]
    assert ["Done or closed (1)" in each for each in homes] == [True, False]


def test_the_solution_cannot_be_sent_in_for_the_rubrics_points(site, people, at, send, give, fix):
    fix("course.yaml", "mode: homework,", "mode: homework, solutions: after-answer,")
    fix("code.md", "points: 10", "points: 10\nsolution: Multiply.")
    sent = send("ada", CODE, RIGHT)
    assert not open_item(site, people["ada"], at(CODE)).help.offers_solution
    give(sent, "3", "1")
    assert open_item(site, people["ada"], at(CODE)).help.offers_solution


def test_a_changed_rubric_moves_marks_at_a_regrade_only(
    send, give, fix, regrade, standing, waiting
):
    marked, unmarked = send("ada", CODE, RIGHT), send("bob", CODE, HALF)
    give(marked, "3", "0")
    fix("code.md", RUBRIC, changed := RUBRIC.replace("40%", "50%").replace("3}", "1}"))
    assert (standing("ada"), standing("bob")) == ((9, False), (3, True))
    regrade(CODE)
    assert (standing("ada"), standing("bob")) == ((7.5, False), (2.5, True))
    fix("code.md", changed, "# None.\n")
    regrade(CODE)
    assert (standing("ada"), standing("bob"), waiting()) == ((10, False), (5, False), [])
    fix("code.md", "# None.\n", RUBRIC)
    regrade(CODE)
    assert (standing("ada"), standing("bob"), waiting()) == ((9, False), (3, True), [unmarked.id])


def test_nobody_loses_what_a_review_could_still_give(send, fix, regrade, give, standing):
    sent = send("bob", CODE, HALF)
    fix("code.md", "40%", "20%")
    regrade(CODE, nobody_loses=True)
    give(sent, "3", "1")
    assert standing("bob") == (7, False)


def test_an_exam_withholds_the_review_and_the_comments(site, people, send, give, visit, clock, api):
    sent = send("ada", "exam/sat", RIGHT)
    give(sent, "1", "1", comment="Secret review.")
    visit("teacher").post(f"{TAB}/{sent.id}/comments", line="1", text="Secret aside.")
    clock.now += timedelta(days=1)

    def is_told():
        texts = [visit("ada").get(f"/submissions/{sent.id}").text]
        texts.append(api("ada").get(f"/api/v1/submissions/{sent.id}").text)
        told = {secret in text for text in texts for secret in ("Secret review.", "Secret aside.")}
        return told | {"1 comment" in visit("ada").open("exam/sat").text}

    assert is_told() == {False}
    release_marks(site, people["teacher"], "algebra", "exam", has_consent=True)
    assert is_told() == {True}


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ("rubric: [Names]\n", "rubric_share: 30%"),
        ("rubric_share: 40%\n", "the list of what staff mark"),
        ("rubric: [Names]\nrubric_share: 0.4\n", "Write a percentage"),
        ("rubric: [Names]\nrubric_share: 140 %\n", "Write a percentage"),
    ],
)
def test_a_rubric_and_its_share_go_together(fix, keys, problem):
    with pytest.raises(BrokenFiles, match=problem):
        fix("code.md", RUBRIC, keys)


def test_the_editor_completes_the_rubrics_keys(stranger):
    cases = json.loads(stranger.get("/schemas/item.json").data)["allOf"]
    [code] = [each for each in cases if each["if"]["properties"]["type"]["const"] == "code"]
    assert {"rubric", "rubric_share"} <= code["then"]["properties"].keys()
