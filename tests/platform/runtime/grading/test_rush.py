"""Nobody takes more than their share, and a crowd costs nobody their deadline."""

import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest

from ardoise.base.ports import listen
from ardoise.coursework.actions import run_freely
from ardoise.coursework.history import view_submission
from ardoise.runtime.grading.user_locks import MAX_WAITING_RUNS, TooManyRuns
from ardoise.web.shared.request_time import received_at
from ardoise_graders.grading import grade

RIGHT = "def mean(values):\n    return sum(values) / len(values)\n"
HELD = f"{RIGHT}# held\n"
DUE = datetime(2027, 3, 12, 17, tzinfo=UTC)


class Gate:
    """Grades as usual, but keeps each `HELD` answer until it is opened."""

    def __init__(self):
        self.reached, self.opened, self.held = threading.Event(), threading.Event(), 0

    def __call__(self, question, answer, sandbox):
        if answer == HELD:
            self.held += 1
            self.reached.set()
            self.opened.wait(60)
        return grade(question, answer, sandbox)


@pytest.fixture
def gate(site):
    with patch("ardoise.runtime.grading.grader.grade", Gate()) as gate:
        yield gate
        gate.opened.set()


@pytest.fixture
def few_threads(monkeypatch):
    monkeypatch.setattr("ardoise.runtime.grading.grader.THREADS", 2)


def test_a_flood_from_one_student_takes_one_thread(few_threads, site, people, send, gate):
    flood = [send("ada", "practice/mean", HELD, wait_seconds=0) for _ in range(4)]
    gate.reached.wait(60)
    assert send("bob", "practice/mean", RIGHT).result.score == 1
    assert (gate.held, {each.state for each in flood}) == (1, {"pending"})
    gate.opened.set()
    for each in flood:
        site.grader.wait_for(each.id, 60)
        assert view_submission(site, people["ada"], each.id).result.score == 1


def test_free_runs_wait_for_the_same_turn_and_few_may(site, people, at, send, gate):
    def run(login):
        return run_freely(site, people[login], at("practice/mean"), RIGHT, "mean([2])")

    send("ada", "practice/mean", HELD, wait_seconds=0)
    gate.reached.wait(60)
    with ThreadPoolExecutor(MAX_WAITING_RUNS + 1) as threads:
        runs = [threads.submit(run, "ada") for _ in range(MAX_WAITING_RUNS + 1)]
        refused = next(as_completed(runs))
        others = run("bob")
        finished = [each for each in runs if each.done()]
        gate.opened.set()
    assert isinstance(refused.exception(), TooManyRuns)
    assert finished == [refused]
    assert [each.result() for each in runs if each is not refused] == [others] * MAX_WAITING_RUNS


def test_a_request_that_queued_counts_from_its_receipt_and_waits_no_more(site, send, clock, gate):
    clock.now = DUE + timedelta(seconds=65)
    in_time = DUE - timedelta(seconds=1)
    with patch.object(site.grader, "wait_for", return_value=None) as wait_for:
        sent = send("ada", "homework/mean", HELD, received_at=in_time, wait_seconds=None)
    assert (sent.state, sent.received_at) == ("pending", in_time)
    wait_for.assert_called_once_with(sent.id, 0)


def test_a_whole_class_reaches_a_server_too_busy_to_accept():
    with listen("127.0.0.1", 0) as listener:
        for _ in range(1000):
            with socket.create_connection(listener.getsockname(), timeout=5) as student:
                student.sendall(b"answer")
        for _ in range(1000):
            with listener.accept()[0] as ours:
                assert ours.recv(100) == b"answer"


@pytest.fixture
def connection():
    """Both ends of a real TCP connection."""
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname()) as theirs,
        listener.accept()[0] as ours,
    ):
        yield theirs, ours


def test_the_last_byte_dates_a_request(app, clock, connection):
    theirs, ours = connection
    theirs.sendall(b"sent early")
    time.sleep(0.1)
    before = time.monotonic()
    theirs.sendall(b"the last byte")
    with app.test_request_context(environ_base={"gunicorn.socket": ours}):
        assert (clock.now - received_at()).total_seconds() <= time.monotonic() - before


def test_an_answer_that_came_before_the_deadline_is_taken_after_it(
    api, clock, connection, site, people
):
    theirs, ours = connection
    client, body = api("ada"), json.dumps({"answer": "15"})
    theirs.sendall(body.encode())
    time.sleep(0.1)
    clock.now = DUE + timedelta(minutes=1, milliseconds=50)
    path = "/api/v1/courses/algebra/assignments/homework/exercises/trace/submissions"
    assert client.post(path, data=body).status_code == 403
    reply = client.post(path, data=body, environ_base={"gunicorn.socket": ours})
    assert view_submission(site, people["ada"], reply.json["id"]).received_at < DUE + timedelta(
        minutes=1
    )
