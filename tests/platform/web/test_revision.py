import re
from datetime import timedelta

import pytest

from ardoise.coursework.item_state import open_item
from ardoise.coursework.revision.deck import open_deck
from ardoise.publishing.publish import publish_folder

PAGE = "/courses/algebra/revision"


@pytest.fixture
def due(site, people):
    return lambda: [topic.entry.item.id for topic in open_deck(site, people["ada"], "algebra").due]


def number_asked(text):
    return int(re.search(r"What is twice (-?\d+)", text)[1])


def test_an_empty_page_says_what_will_come(ada):
    assert "Nothing to revise yet" in ada.get(PAGE).text


def test_a_missed_question_comes_back_with_other_numbers_and_changes_no_mark(ada, send, api, due):
    missed = send("ada", "practice/double", "123456")
    marks = api("ada").get("/api/v1/courses/algebra/grades").json
    page = ada.get(ada.get("/").link("revision"))
    asked = number_asked(page.text)
    assert asked != number_asked(missed.variant.statement.text)
    assert "Score: 100" in ada.send(page, str(2 * asked), do="submit").text
    assert due() == []
    assert "Your next revision" in ada.get(PAGE).text
    assert api("ada").get("/api/v1/courses/algebra/grades").json == marks


def test_intervals_grow_with_success_and_collapse_on_failure(ada, send, site, people, clock):
    send("ada", "practice/double", "123456")
    waits = []
    for is_right in (True, True, True, False):
        page = ada.get(PAGE)
        ada.send(page, str(2 * number_asked(page.text)) if is_right else "123456", do="submit")
        next_due = open_deck(site, people["ada"], "algebra").next_due
        waits.append(next_due - clock.now)
        clock.now = next_due
    assert timedelta(days=1) <= waits[0] < waits[1] < waits[2]
    assert waits[3] == timedelta(minutes=10)


def test_only_the_first_readable_answer_of_a_round_counts(ada, send, clock, due):
    send("ada", "practice/double", "123456")
    page = ada.get(PAGE)
    ada.send(page, "1O", do="submit")
    assert due() == ["double"]
    ada.send(page, "123456", do="submit")
    ada.send(page, str(2 * number_asked(page.text)), do="submit")
    clock.now += timedelta(minutes=10)
    assert due() == ["double"]


def test_a_question_that_was_right_at_once_does_not_come_back(site, people, at, send, due):
    question = open_item(site, people["ada"], at("practice/double")).variant.question
    send("ada", "practice/double", question.right_answer())
    assert due() == []


def test_homework_waits_until_it_closes_and_an_unreleased_exam_never_comes(ada, send, clock, due):
    send("ada", "practice/double", "123456")
    send("ada", "homework/trace", "123456")
    send("ada", "exam/determinant", "123456")
    assert due() == ["double"]
    token = ada.get(PAGE).fields["csrf_token"]
    for item in ("trace", "determinant", "spare"):
        reply = ada.client.post(f"{PAGE}/{item}/0", data={"do": "solution", "csrf_token": token})
        assert reply.status_code == 404
    clock.now += timedelta(days=30)
    assert due() == ["double", "trace"]


def test_a_card_enters_once_met_and_is_rated_by_the_student(ada, site, course_folder, edit, due):
    (course_folder / "card.md").write_text("---\ntype: card\nsolution: The back\n---\nThe front\n")
    edit("course.yaml", "welcome]", "welcome, card]")
    publish_folder(site, course_folder)
    assert due() == []
    ada.open("practice/card")
    page = ada.get(PAGE)
    assert "The front" in page.text
    assert ada.send(page, rating="Perfect").status == 400
    assert "Nothing is due" in ada.send(page, rating="Good").text


def test_an_answer_outlives_its_login_and_is_not_yet_rated(ada, send, due):
    send("ada", "practice/double", "123456")
    page = ada.get(PAGE)
    ada.client.delete_cookie("session")
    page = ada.send(ada.log_in("ada", ada.send(page, "42", do="submit")))
    assert (page.answer, due()) == ("42", ["double"])
