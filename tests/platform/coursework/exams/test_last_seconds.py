"""What was typed before the end counts, however slow the server is."""

from datetime import timedelta

import pytest
from sqlalchemy import event

from ardoise.coursework.exams.added_time import add_time
from ardoise.coursework.history import history
from ardoise.policy.access import SubmissionState
from ardoise.policy.exam_timing import GRACE
from ardoise.teaching.schedule.extensions import ExtensionRequest, grant_extension
from ardoise.teaching.schedule.releases import release_marks

from tests.builders.courses import DURING_TERM

END = DURING_TERM + timedelta(hours=1)
SECOND = timedelta(seconds=1)
ROOM = "/courses/algebra/exams/final/room"


@pytest.fixture
def save(start, visit, clock, monkeypatch):
    """Ada's page sends a text, which reaches the machine then, and is taken up at `clock.now`."""
    start()
    ada = visit("ada")
    page = ada.open("final/rank")

    def save(text, received_at, number):
        clock.now = max(clock.now, received_at)
        with monkeypatch.context() as patch:
            patch.setattr("ardoise.web.assignments.views.received_at", lambda: received_at)
            headers = {"X-Fragment": "question"}
            reply = ada.send(page, text, do="save", page=1, number=number, headers=headers)
        return reply.headers["X-Draft-Outcome"]

    return save


def answers(submissions):
    return [each.answer for each in submissions]


def test_a_draft_counts_for_five_seconds_after_the_end_and_no_longer(save, collected, points):
    assert save("2", END - SECOND, 1) == "saved"
    assert save("3", END + 5 * SECOND, 2) == "saved"
    assert collected() == ()
    assert save("4", END + 5.001 * SECOND, 3) == "late"
    [submission] = collected()
    assert (submission.answer, submission.received_at, points()) == ("3", END, 1)


def test_a_save_that_outwaits_the_collection_still_counts(save, clock, collected, points):
    save("1", END - 20 * SECOND, 1)
    clock.now = END + 60 * SECOND
    assert answers(collected()) == ["1"]
    assert save("3", END + SECOND, 3) == "saved"
    assert save("2", END - 8 * SECOND, 2) == "saved"
    assert (answers(collected()), points()) == (["1", "3"], 1)


def test_only_the_last_collected_text_counts_where_the_best_answer_does(
    rule, save, clock, collected, points
):
    rule("1h\n", "1h\n    counts: best\n")
    save("3", END - 20 * SECOND, 1)
    clock.now = END + 60 * SECOND
    assert (answers(collected()), points()) == (["3"], 1)
    save("1", END + SECOND, 2)
    assert (answers(collected()), points()) == (["3", "1"], 0)


def test_a_save_that_is_sent_again_after_a_lost_reply_is_not_called_late(save):
    save("3", END, 1)
    assert save("3", END + 60 * SECOND, 2) == "saved"


def test_a_release_leaves_no_time_to_act_on_a_verdict(save, site, people, clock):
    clock.now = END + SECOND
    release_marks(site, people["teacher"], "algebra", "final", has_consent=True)
    assert save("2", END + 0.5 * SECOND, 1) == "saved"
    assert save("3", END + 2 * SECOND, 2) == "late"


def test_staff_can_have_a_late_draft_count(save, visit, collected, points):
    save("2", END - SECOND, 1)
    save("3", END + 600 * SECOND, 2)
    assert (answers(collected()), points()) == (["2"], 0)
    ada, assistant = visit("ada"), visit("assistant")
    assert "Ask the supervisor to accept your late draft" in ada.open("final/rank").text
    address = assistant.get(ROOM).link("/drafts/")
    page = assistant.get(address)
    own = ada.open("final/rank").fields["csrf_token"]
    assert ada.send(page, csrf_token=own).status == 403
    assert assistant.send(page, seen="another text").status == 422
    for _ in range(2):
        assert "Sample Assistant has accepted this draft" in assistant.send(page).text
    assert (answers(collected()), points()) == (["2", "3"], 1)
    assert "Late draft" not in assistant.get(ROOM).text
    assert "Ask the supervisor" not in ada.open("final/rank").text


def test_a_late_draft_gives_no_attempt_beyond_the_limit(save, send, visit):
    send("ada", "final/rank", "1")
    send("ada", "final/rank", "2")
    save("3", END + 600 * SECOND, 1)
    teacher = visit("teacher")
    page = teacher.get(teacher.get(ROOM).link("/drafts/"))
    assert "used all their attempts" in page.text
    assert "Accept this draft" not in page.text


def test_added_time_lets_a_page_save_what_came_late(save, site, people, clock, collected):
    assert save("3", END + 2 * GRACE, 1) == "late"
    add_time(site, people["teacher"], "algebra", "final", 1, people["ada"].id)
    assert save("3", clock.now, 2) == "saved"
    clock.now += 120 * SECOND
    assert answers(collected()) == ["3"]


def test_a_later_sitter_sees_no_verdict_while_a_draft_can_still_arrive(
    site, people, at, clock, start, send
):
    release_marks(site, people["teacher"], "algebra", "final", has_consent=True)
    grant_extension(
        site, people["teacher"], "algebra", "final", ExtensionRequest(people["ada"].id, 1)
    )
    start()
    send("ada", "final/rank", "2")
    for late, state in (
        (GRACE, SubmissionState.RECEIVED),
        (GRACE + SECOND, SubmissionState.GRADED),
    ):
        clock.now = END + late
        assert history(site, people["ada"], at("final/rank")).submissions[0].state is state


def test_a_save_loads_the_terms_once(save, site):
    statements = []
    event.listen(site.database.engine, "before_cursor_execute", lambda *a: statements.append(a[2]))
    assert save("3", END - SECOND, 1) == "saved"
    assert sum("FROM extensions" in each for each in statements) == 1


def test_the_clock_is_read_as_of_when_it_was_asked(start, visit, clock, monkeypatch):
    start()
    clock.now = END + 3 * SECOND
    monkeypatch.setattr("ardoise.web.exams.views.received_at", lambda: END - 8 * SECOND)
    reply = visit("ada").client.get("/courses/algebra/exams/final/clock")
    assert reply.json == {"seconds_left": 8}
