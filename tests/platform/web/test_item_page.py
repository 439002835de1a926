"""Every action of an item, through plain forms."""

import re
from datetime import timedelta

import pytest

from ardoise.coursework.history import history
from ardoise_graders.sandbox.errors import SandboxUnavailable

TRUNCATES = "def mean(values):\n    print('<b>seen')\n    return sum(values) // len(values)\n"


@pytest.fixture
def sent(site, people, at):
    return lambda path: [each.answer for each in history(site, people["ada"], at(path)).submissions]


def test_a_known_mistake_is_named_and_spends_an_attempt(ada):
    page = ada.send(ada.open("homework/trace"), "14", do="submit")
    assert "This is the determinant." in page.text
    assert "1 attempt left" in page.text


def test_an_unreadable_answer_is_kept_and_spends_nothing(ada):
    page = ada.send(ada.open("homework/trace"), "1O", do="submit")
    assert "No attempt was spent." in page.text
    assert "2 attempts left" in page.text
    assert ada.open("homework/trace").answer == "1O"


def test_a_form_sent_twice_counts_once_unless_its_answer_differs(ada, sent):
    page = ada.open("homework/trace")
    for answer in ("14", "14", "15"):
        ada.send(page, answer, do="submit")
    assert sent("homework/trace") == ["15", "14"]


def test_an_answer_after_the_last_attempt_is_refused_with_the_reason(ada, sent):
    for answer in ("1", "2", "15"):
        page = ada.send(ada.open("homework/trace"), answer, do="submit")
    assert (page.status, page.answer) == (403, "15")
    assert "used all your attempts" in page.text
    assert sent("homework/trace") == ["2", "1"]


def test_an_answer_after_the_deadline_stays_on_the_page(ada, clock, sent):
    page = ada.open("homework/trace")
    clock.now += timedelta(days=5)
    page = ada.send(page, "15", do="submit")
    assert (page.status, page.answer) == (403, "15")
    assert "has closed" in page.text
    assert sent("homework/trace") == []


def test_an_oversized_answer_stays_on_the_page(ada):
    page = ada.send(ada.open("practice/mean"), "#" * 300_000, do="save")
    assert (page.status, len(page.answer)) == (413, 300_000)


def test_hints_come_one_at_a_time_and_keep_what_was_typed(ada):
    page = ada.open("homework/trace")
    assert "diagonal" not in page.html
    page = ada.send(page, "1,2", do="hint")
    assert ("diagonal" in page.text, "Add its" in page.html, page.answer) == (True, False, "1,2")


def test_the_solution_of_homework_waits_for_its_close(ada, clock):
    page = ada.send(ada.open("homework/trace"), "15", do="submit")
    assert "Show the solution" not in page.text
    assert ada.send(page, do="solution").status == 403
    clock.now += timedelta(days=5)
    page = ada.send(ada.open("homework/trace"), do="solution")
    assert "It is 10 + 5." in page.text
    assert page.answer == "15"


def test_a_new_variant_has_other_numbers_and_an_empty_answer(ada, sent):
    before = ada.send(ada.open("practice/double"), "-1", do="submit")
    after = ada.send(before, do="variant")
    assert re.findall(r"twice \d+", after.text) != re.findall(r"twice \d+", before.text)
    assert (after.answer, "Score" in after.text) == ("", False)
    assert "have changed" in ada.send(before, "2", do="submit").text
    assert sent("practice/double") == ["-1"]


def test_an_exam_shows_no_verdict_on_any_page(ada):
    page = ada.send(ada.open("exam/determinant"), "14", do="submit")
    assert "Answer received" in page.text
    others = (page.link("/submissions/"), "/", "/courses/algebra/assignments/exam")
    for each in (page, *map(ada.get, others)):
        assert not re.search("Correct|100%|Mark:|Hint|solution", each.html)


def test_a_counterexample_marks_what_differs_and_loads_into_a_free_run(ada, sent):
    page = ada.send(ada.open("practice/mean"), TRUNCATES, do="submit")
    assert "Expected0.5 (differs)Obtained0 (differs)".replace(" ", "") in page.text.replace(" ", "")
    call = re.search(r'name="load" value="(.*?)"', page.html)[1]
    page = ada.send(page, load=call)
    assert page.fields["expression"] == "mean([0, 1])"
    assert "Free run" in page.text
    assert "<b>seen" in page.text
    assert "<b>" not in page.html
    assert sent("practice/mean") == [TRUNCATES]


def test_a_run_with_no_sandbox_says_so_and_keeps_the_code(ada, monkeypatch):
    def fail(*_arguments, **_options):
        raise SandboxUnavailable("It was switched off.")

    monkeypatch.setattr("ardoise.coursework.actions.run_freely", fail)
    page = ada.send(ada.open("practice/mean"), TRUNCATES, do="run")
    assert "cannot be run just now" in page.text
    assert ada.open("practice/mean").answer == TRUNCATES


def test_a_past_submission_reopens_and_goes_back_in_the_editor(ada):
    first = ada.send(ada.open("practice/mean"), TRUNCATES, do="submit")
    ada.send(first, "def mean(values): ...", do="submit")
    past = ada.get(first.link("/submissions/"))
    assert "truncates the quotient" in past.text
    past.fields.pop(past.answer_name)
    assert ada.send(past).answer == TRUNCATES


def test_an_asset_is_sandboxed_and_follows_its_items_rule(ada, stranger):
    address = ada.open("practice/welcome").link("/assets/")
    image = ada.get(address)
    assert image.headers["Content-Type"].startswith("image/svg+xml")
    assert image.headers["Content-Security-Policy"].endswith("; sandbox")
    assert stranger.get(address).path == "/login"


def test_what_a_student_may_not_open_is_explained(ada, clock):
    assert "Page not found" in ada.open("-/spare").text
    clock.now -= timedelta(days=30)
    page = ada.open("homework/trace")
    assert (page.status, "not opened yet" in page.text) == (403, True)
    assert "Trace" not in ada.get("/courses/algebra/assignments/homework").text
