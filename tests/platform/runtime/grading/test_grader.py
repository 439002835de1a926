import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from datetime import timedelta
from unittest.mock import patch

import pytest
from sqlalchemy import delete, func, select

from ardoise.base.errors import Refused
from ardoise.coursework.history import history, view_submission
from ardoise.coursework.item_state import open_item
from ardoise.runtime.grading.backlog import RETRY_DELAYS
from ardoise.runtime.grading.grader import Grader
from ardoise.storage.models import AttemptRow, ResultRow, SubmissionRow
from ardoise_graders.grading import grade
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox

RIGHT = "def mean(values):\n    return sum(values) / len(values)\n"
WRONG = "def mean(values):\n    return 0\n"


def sandbox_down():
    return patch.object(Sandbox, "child", side_effect=SandboxUnavailable("down"))


def grading_after(signal):
    def held(*arguments):
        signal.wait(60)
        return grade(*arguments)

    return patch("ardoise.runtime.grading.grader.grade", held)


def count(site, table):
    with site.database.reading() as session:
        return session.scalar(select(func.count()).select_from(table))


@pytest.fixture
def item_state(site, people, at):
    return lambda: open_item(site, people["ada"], at("homework/mean"))


@pytest.fixture
def sweep_later(site, clock):
    def sweep_later():
        clock.now += timedelta(days=1)
        return len(wait(site.grader.sweep()).done)

    return sweep_later


def test_a_slow_grading_is_pending_and_blocks_no_other_write(site, people, send):
    released = threading.Event()
    with grading_after(released):
        sent = [send(login, "homework/mean", RIGHT, wait_seconds=0) for login in ("ada", "bob")]
        assert [each.state for each in sent] == ["pending", "pending"]
        released.set()
    wait(site.grader.sweep())
    assert view_submission(site, people["ada"], sent[0].id).result.score == 1


def test_parallel_answers_never_exceed_the_attempts(site, send):
    def answer(_):
        with suppress(Refused):
            return send("ada", "homework/trace", "15").id

    with ThreadPoolExecutor(8) as threads:
        assert len(list(filter(None, threads.map(answer, range(8))))) == 2
    assert count(site, SubmissionRow) == 2


def test_a_double_click_is_one_submission(site, send):
    with ThreadPoolExecutor(8) as threads:
        sent = threads.map(
            lambda key: send("ada", "homework/trace", "15", idempotency_key=key), "k" * 8
        )
        assert {each.id for each in sent} == {1}
    assert (count(site, SubmissionRow), count(site, ResultRow)) == (1, 1)


def test_a_number_is_stored_with_its_result(site, send, monkeypatch):
    monkeypatch.setattr(site.grader, "schedule", None)
    assert send("ada", "homework/trace", "15", wait_seconds=0).result.score == 1
    assert (count(site, SubmissionRow), count(site, ResultRow)) == (1, 1)


def test_the_sweep_finds_what_took_the_id_of_an_erased_submission(site, people, send, monkeypatch):
    first = send("bob", "homework/mean", RIGHT)
    assert site.grader.sweep() == []
    with site.database.writing() as session:
        for table in (ResultRow, AttemptRow, SubmissionRow):
            session.execute(delete(table))
    monkeypatch.setattr(site.grader, "schedule", lambda *_: None)
    monkeypatch.setattr(site.grader, "wait_for", lambda *_: None)
    second = send("ada", "homework/mean", RIGHT)
    assert second.id >= first.id
    wait(site.grader.sweep())
    assert view_submission(site, people["ada"], second.id).result.score == 1


def test_two_graders_record_one_result(site, send, caplog):
    other = Grader(site.database, site.course_cache, site.sandbox, site.clock)
    with closing(other), grading_after(threading.Barrier(2)):
        sent = send("ada", "homework/mean", RIGHT, wait_seconds=0)
        wait([site.grader.enqueue(sent.id), other.enqueue(sent.id)])
    assert (count(site, ResultRow), caplog.records) == (1, [])


def test_our_fault_is_no_zero_and_is_graded_later(site, send, item_state, sweep_later):
    with sandbox_down():
        assert send("ada", "homework/mean", RIGHT).state == "error"
    assert (item_state().attempts_left, item_state().mark.points, item_state().mark.is_pending) == (
        2,
        None,
        True,
    )
    assert site.grader.sweep() == []
    sweep_later()
    assert (item_state().attempts_left, item_state().mark.points, item_state().mark.is_pending) == (
        1,
        1,
        False,
    )
    assert count(site, ResultRow) == 2


def test_retries_end(send, sweep_later):
    with sandbox_down():
        send("ada", "homework/mean", RIGHT)
        assert sum(sweep_later() for _ in range(10)) == len(RETRY_DELAYS)


def test_an_answer_sent_again_during_a_fault_spends_one_attempt(send, item_state, sweep_later):
    with sandbox_down():
        for _ in range(3):
            send("ada", "homework/mean", WRONG)
    sweep_later()
    assert item_state().attempts_left == 1


def test_a_retry_never_exceeds_the_attempts(site, people, at, send, sweep_later):
    with sandbox_down():
        send("ada", "homework/mean", RIGHT)
    for _ in range(2):
        send("ada", "homework/mean", WRONG)
    sweep_later()
    submissions = history(site, people["ada"], at("homework/mean")).submissions
    assert [each.state for each in submissions] == ["graded", "graded", "error"]
