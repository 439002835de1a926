"""No page writes over a draft that it has not seen, and no text is lost."""

import pytest

from ardoise.coursework.drafts.writing import MAX_KEPT_DRAFTS
from ardoise.coursework.history import history
from ardoise.coursework.item_state import open_item
from ardoise.publishing.publish import publish_folder

SCRIPT = {"X-Fragment": "question"}


def kept(visitor, place):
    """The pages of the other drafts, newest first."""
    return [visitor.get(link) for link in visitor.open(place).links if link.startswith("/drafts/")]


def texts(visitor, place):
    return visitor.open(place).answer, [each.answer for each in kept(visitor, place)]


@pytest.mark.parametrize("headers", [None, SCRIPT], ids=["form", "script"])
def test_no_button_writes_over_a_draft_that_its_page_has_not_seen(ada, site, people, at, headers):
    stale, other = ada.open("practice/double"), ada.open("practice/double")
    ada.send(other, "22", do="save")
    for action in ("save", "restore", "hint", "solution", "submit", "variant", "mine"):
        ada.send(stale, "11", do=action, headers=headers)
        assert texts(ada, "practice/double") == ("22", ["11"]), action
    assert history(site, people["ada"], at("practice/double")).submissions == ()


def test_a_hint_shows_the_unseen_draft_and_an_empty_box_is_not_kept(ada):
    stale = ada.open("practice/double")
    ada.send(ada.open("practice/double"), "2222", do="save")
    page = ada.send(stale, do="hint")
    assert 'class="aside hint"' in page.html
    assert "Another tab or device" in page.text
    assert "2222" in page.html
    assert texts(ada, "practice/double") == ("2222", [])


@pytest.mark.parametrize(("choice", "draft", "other"), [("mine", "1", "2"), ("other", "2", "1")])
def test_either_text_can_be_chosen_and_the_other_taken_back(ada, choice, draft, other):
    stale = ada.open("homework/trace")
    ada.send(ada.open("homework/trace"), "2", do="save")
    asked = ada.send(stale, "1", do="save")
    assert (asked.status, asked.answer) == (409, "1")
    assert ada.send(asked, do=choice).answer == draft
    assert texts(ada, "homework/trace") == (draft, [other])
    assert ada.send(kept(ada, "homework/trace")[0]).answer == other
    assert texts(ada, "homework/trace") == (other, [draft])


def test_a_choice_holds_only_against_the_draft_that_it_showed(ada):
    stale, other = ada.open("homework/trace"), ada.open("homework/trace")
    ada.send(other, "2", do="save")
    asked = ada.send(stale, "1", do="save")
    ada.send(other, "3", do="save")
    assert ada.send(asked, do="mine").status == 409
    assert texts(ada, "homework/trace") == ("3", ["1"])


def test_the_saves_of_a_page_may_arrive_in_any_order(ada):
    page, stale = ada.open("homework/trace"), ada.open("homework/trace")
    for number, action in ((2, "save"), (4, "save"), (1, "save"), (3, "submit")):
        ada.send(page, str(number), do=action, page=7, number=number, headers=SCRIPT)
        ada.send(stale, f"-{number}", do="save", page=8, number=number, headers=SCRIPT)
    assert texts(ada, "homework/trace") == ("4", ["-4"])


def test_an_answer_sent_through_the_api_keeps_the_draft_and_is_not_written_over(ada, send):
    page = ada.open("homework/trace")
    ada.send(page, "1", do="save")
    send("ada", "homework/trace", "2")
    assert ada.send(page, "3", do="save").status == 409
    assert texts(ada, "homework/trace") == ("2", ["3", "1"])


def test_a_past_answer_replaces_only_the_draft_of_when_its_page_was_opened(ada, send):
    address = f"/submissions/{send('ada', 'homework/trace', '1').id}"
    past = ada.get(address)
    ada.send(ada.open("homework/trace"), "2", do="save")
    assert ada.send(past).status == 403
    assert texts(ada, "homework/trace") == ("2", [])
    ada.send(ada.get(address))
    assert texts(ada, "homework/trace") == ("1", ["2"])


def test_no_answer_is_put_under_other_numbers(ada, send):
    address = f"/submissions/{send('ada', 'practice/double', '1').id}"
    past, stale = ada.get(address), ada.open("practice/double")
    fresh = ada.send(ada.open("practice/double"), "2", do="variant")
    assert ada.send(past, seen=fresh.fields["seen"]).status == 403
    assert "Replace my draft" not in ada.get(address).text
    refused = ada.send(stale, "3", do="save")
    assert (refused.status, refused.answer) == (403, "")
    assert texts(ada, "practice/double") == ("", ["3", "2"])
    assert "other numbers" in kept(ada, "practice/double")[0].text


def test_a_draft_is_set_aside_when_a_publication_drops_its_numbers(
    ada, site, people, at, course_folder
):
    before = open_item(site, people["ada"], at("practice/double")).variant
    ada.send(ada.open("practice/double"), "1", do="save")
    (course_folder / "double.py").write_text(
        "def draw(rng):\n    return {'n': rng.integers(1000, 1003)}\n\n"
        "def solve(parameters):\n    return {'answer': 2 * parameters['n']}\n"
    )
    publish_folder(site, course_folder, has_consent=True)
    assert texts(ada, "practice/double") == ("", ["1"])
    assert before.statement.html in kept(ada, "practice/double")[0].html


def test_only_the_newest_texts_are_kept_and_classmates_see_none(ada, visit):
    stale = ada.open("homework/trace")
    ada.send(ada.open("homework/trace"), "-1", do="save")
    for number in range(MAX_KEPT_DRAFTS + 1):
        ada.send(stale, str(number), do="save", page=number, headers=SCRIPT)
    links = [link for link in ada.open("homework/trace").links if link.startswith("/drafts/")]
    assert (len(links), ada.get(links[-1]).answer) == (MAX_KEPT_DRAFTS, "1")
    assert visit("bob").get(links[0]).status == 404
