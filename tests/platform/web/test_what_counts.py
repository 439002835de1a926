"""A student's pages claim nothing false of their answers, their attempts or what is asked."""

import re
from datetime import timedelta

import pytest

from ardoise.policy.marks.cancellations import cancel
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course import ItemRef
from ardoise.teaching.gradebook.overriding import TypedOverride, override

HOMEWORK, EXAM = (f"/courses/algebra/assignments/{name}" for name in ("homework", "exam"))
CODE = "def mean(values):\n    return 0\n"


def shown(page, name):
    """The text of the paragraph of that class, unless it is hidden."""
    found = re.search(rf'<p class="{name}"([^>]*)>(.*?)</p>', page.html, re.DOTALL)
    if found is None or "hidden" in found[1]:
        return ""
    return " ".join(re.sub("<.*?>", "", found[2]).split())


@pytest.fixture
def act(ada):
    return lambda path, answer, do="submit": ada.send(ada.open(path), answer, do=do)


@pytest.fixture
def decide(site, people):
    def decide(item_id, decision, points="", assignment="homework"):
        place, form = (
            ItemRef("algebra", assignment, item_id),
            TypedOverride(decision, points, "Ill"),
        )
        override(site, people["teacher"], place, people["ada"].id, form)

    return decide


def test_a_verdict_names_the_answer_that_it_judged(ada, act):
    page = act("homework/trace", "15")
    assert (shown(page, "earlier"), shown(page, "unsent")) == ("", "")
    assert "Draft" not in ada.get(HOMEWORK).text
    page = act("homework/trace", "99", "save")
    assert shown(page, "earlier") == "About your earlier answer: 15"
    assert shown(page, "unsent") == "The answer above is not submitted."
    assert "Trace Question Draft not submitted 2 / 2" in ada.get(HOMEWORK).text


def test_after_the_close_a_right_draft_is_not_called_wrong(ada, act, clock):
    act("homework/trace", "14")
    act("homework/trace", "15", "save")
    clock.now += timedelta(days=5)
    page = ada.open("homework/trace")
    assert shown(page, "earlier") == "About your earlier answer: 14"
    assert "does not count" in shown(page, "unsent")
    assert "Mark that counts: 0 / 2" in page.text
    assert "Your latest draft does not count" in ada.get(HOMEWORK).text


def test_an_exams_draft_counts_only_while_an_attempt_is_left(ada, act, site, edit, course_folder):
    edit("course.yaml", "mode: exam", "mode: exam\n    attempts: 1")
    publish_folder(site, course_folder, has_consent=True)
    assert "when the exam ends" in shown(act("exam/determinant", "1", "save"), "unsent")
    assert "Mark that counts" not in act("exam/determinant", "1").text
    assert "Saved at" in ada.get(EXAM).text
    assert "does not count" in shown(act("exam/determinant", "14", "save"), "unsent")
    listed = ada.get(EXAM).text
    assert ("Saved at" in listed, "Your latest draft does not count" in listed) == (False, True)


def test_the_mark_that_counts_is_shown_beside_a_worse_verdict(ada, act, decide):
    best = act("homework/trace", "15").link("/submissions/")
    page = act("homework/trace", "14")
    assert "Incorrect" in page.text
    assert "Mark that counts: 2 / 2" in page.text
    assert page.link("/submissions/") == best
    decide("trace", "set", "1.5")
    assert "Mark that counts: 1.5 / 2 Set by your teacher" in ada.open("homework/trace").text
    decide("", "set", "0")
    assert "Mark that counts" not in ada.open("homework/trace").text


def test_the_starter_is_no_unsent_work(ada):
    page = ada.send(ada.open("homework/mean"), do="save")
    assert shown(page, "unsent") == ""
    assert "Draft" not in ada.get(HOMEWORK).text


def test_the_latest_answer_sent_again_spends_nothing(act):
    for answer in ("14", "14", "14 "):
        assert "1 attempt left" in act("homework/trace", answer).text
    assert "No attempt left" in act("homework/trace", "15").text


def test_nor_does_it_with_other_line_ends_or_after_code_that_did_not_compile(act):
    for source in (CODE, "def mean(", CODE.replace("\n", "\r\n")):
        page = act("homework/mean", source)
    assert "1 attempt left" in page.text
    assert "Incorrect" in page.text
    assert (shown(page, "earlier"), shown(page, "unsent")) == ("", "")


def test_an_earlier_answer_is_taken_again_since_the_last_may_count(act):
    for answer in ("14", "1", "14"):
        page = act("exam/determinant", answer)
    assert "3 submissions" in page.text


@pytest.mark.parametrize("full_marks", [False, True])
@pytest.mark.parametrize("path", ["homework/trace", "exam/determinant"])
def test_a_cancelled_question_asks_for_nothing(ada, site, at, path, full_marks):
    with site.database.writing() as session:
        cancel(session, at(path), None, site.clock(), full_marks=full_marks)
    page = ada.open(path)
    assert "This question is cancelled." in page.text
    assert not re.search(r'value="submit"|\d points?|attempts? left', page.html)
    listed = ada.get(HOMEWORK if "homework" in path else EXAM).text
    assert "Question Cancelled" in listed
    assert "0 of 1" in listed
    assert ("Cancelled · 2 / 2" in listed) == (full_marks and "homework" in path)


def test_an_exempt_question_asks_for_nothing(ada, decide):
    decide("trace", "exempt")
    assert 'value="submit"' not in ada.open("homework/trace").html
    assert 'value="submit"' in ada.open("homework/mean").html
    assert "Trace Question Exempt" in ada.get(HOMEWORK).text


def test_excused_homework_is_neither_due_nor_overdue(ada, decide, site, edit, course_folder, clock):
    edit("course.yaml", "attempts: 2", "closes: 2027-03-20 18:00")
    publish_folder(site, course_folder, has_consent=True)
    clock.now += timedelta(days=5)
    assert "Overdue" in ada.get("/").text
    decide("", "excuse")
    for page in (ada.get("/"), ada.get(HOMEWORK), ada.open("homework/trace")):
        assert "Excused" in page.text
        assert not re.search('Overdue|To hand in|value="submit"', page.html)
