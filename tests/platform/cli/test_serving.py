import http.client
import json
import socket
from contextlib import closing

import pytest

from ardoise.cli.server import MAX_LINE_BYTES
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox

from tests.builders.processes import call, eventually, scrape
from tests.builders.rows import dump
from tests.platform.runtime.crashes.services import Server

PRACTICE = "/api/v1/courses/algebra/assignments/practice/exercises"
RIGHT = "def mean(v): return sum(v) / len(v)"


@pytest.mark.slow
def test_a_server_from_its_start_after_a_crash_to_its_sigterm(
    location, command, course_folder, edit, send, site, monkeypatch, tmp_path
):
    monkeypatch.setattr(site.grader, "schedule", lambda *_: None)
    monkeypatch.setattr(site.grader, "wait_for", lambda *_: None)
    left = send("ada", "practice/mean", RIGHT)
    token = command("token", "ada").stdout.strip()
    with closing(Server(location, tmp_path / "log")) as server:
        server.await_ready()
        port = server.port
        assert call(port, "/healthz")[0] == 200
        assert (
            eventually(lambda: call(port, f"/api/v1/submissions/{left.id}", token)[1]["score"]) == 1
        )
        assert call(port, f"{PRACTICE}/spare/submissions", token, "1")[0] == 404
        edit("course.yaml", "[mean, double,", "[spare, mean, double,")
        assert command("publish", course_folder).exit_code == 0
        assert call(port, f"{PRACTICE}/spare/submissions", token, "1")[0] == 201
        check_metrics(server)
        send_malformed_requests(port, token)
        request_id, submission_id = check_that_sigterm_drains(server, token, site)
    log = server.log.read_text()
    assert f"[request {request_id}] ardoise.request: POST {PRACTICE}/mean/submissions 201" in log
    assert f"[request {request_id}] ardoise.coursework.submitting: Stored as submission 4" in log
    assert f"[submission {submission_id}] ardoise.result: graded" in log
    assert "Invalid request" in log
    assert token not in log


def check_metrics(server):
    eventually(lambda: scrape(server.metrics_port)["ardoise_verdict_seconds_count"] == 2)
    metrics = scrape(server.metrics_port)
    assert (metrics["ardoise_results_total graded"], metrics["ardoise_queue_depth"]) == (2, 0)
    assert metrics["ardoise_outcomes_total correct"] >= metrics["ardoise_requests_total 404"] == 1


def send_malformed_requests(port, token):
    for address, headers, status in (
        ("/", f"Cookie session={token}\r\n", 400),
        (f"/healthz?{'a' * 8000}", "", 200),
        (f"/healthz?{'a' * MAX_LINE_BYTES}", "", 414),
        ("/healthz", f"A: {'a' * MAX_LINE_BYTES}\r\n", 431),
        ("/healthz", "A: a\r\n" * 100, 431),
    ):
        with socket.create_connection(("127.0.0.1", port)) as client:
            client.sendall(f"GET {address} HTTP/1.1\r\nHost: a\r\n{headers}\r\n".encode())
            assert f" {status} ".encode() in client.recv(100)


def check_that_sigterm_drains(server, token, site):
    """Of a request that is half sent, and of a grading that outlasts its own request."""
    path, body = f"{PRACTICE}/mean/submissions", json.dumps({"answer": RIGHT}).encode()
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as client:
        headers = {"Authorization": f"Bearer {token}", "Content-Length": len(body)}
        client.request("POST", path, body[:5], headers)
        slow = call(server.port, path, token, f"import time\ntime.sleep(1.6)\n{RIGHT}")[1]
        server.process.terminate()
        client.send(body[5:])
        reply = client.getresponse()
        assert reply.status == 201
    assert server.process.wait(60) == 0
    server.await_no_orphan()
    scores = {row.submission_id: row.score for row in dump(site.database)["results"]}
    assert scores[slow["id"]] == 1
    return reply.headers["X-Request-Id"], slow["id"]


@pytest.fixture
def no_confinement(monkeypatch):
    def refuse(_sandbox):
        raise SandboxUnavailable("Landlock is turned off.")

    monkeypatch.setattr(Sandbox, "start", refuse)


@pytest.mark.usefixtures("no_confinement")
def test_no_server_starts_where_the_kernel_cannot_confine(command):
    reply = command("serve", "--port", 0)
    assert reply.exit_code == 1
    assert "Landlock is turned off" in reply.stderr


@pytest.mark.usefixtures("no_confinement")
def test_health_fails_when_nothing_can_be_graded(app):
    assert app.test_client().get("/healthz").status_code == 503


@pytest.mark.usefixtures("no_confinement")
def test_unconfined_code_is_served_to_this_machine_only(command):
    reply = command("serve", "--unconfined", "--host", "server.invalid")
    assert "Warning: code runs unconfined" in reply.stderr
    assert "this machine only" in reply.stderr


def test_a_busy_port_is_a_message(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        reply = command("demo", "--port", taken.getsockname()[1], "--data", tmp_path / "demo")
    assert "Address already in use" in reply.stderr


def test_demo_accounts_never_enter_a_real_folder(command, data):
    assert "holds other data" in command("demo", "--port", 0, "--data", data).stderr
    assert command("token", "student").exit_code == 1
