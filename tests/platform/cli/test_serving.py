import http.client
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from ardoise.accounts.passwords import authenticate
from ardoise.demo.setup import claim_folder, set_up
from ardoise.gradebook.grid import staff_grid
from ardoise.site import open_site
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox


@contextmanager
def serving(data):
    arguments = [Path(sys.executable).with_name("ardoise"), "serve", "--port", "0"]
    environment = {**os.environ, "ARDOISE_DATA": str(data)}
    with subprocess.Popen(arguments, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(server.stdout.readline().rpartition(":")[2])
        finally:
            server.terminate()
    assert server.returncode == 0


def call(port, path, token="", answer=None):
    body = None if answer is None else json.dumps({"answer": answer})
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(
            "POST" if body else "GET", path, body, {"Authorization": f"Bearer {token}"}
        )
        reply = connection.getresponse()
        return reply.status, json.load(reply)


def test_the_server_grades_what_a_crash_left_and_follows_a_publication(
    data, command, course_folder, edit, send, site, monkeypatch
):
    monkeypatch.setattr(site.grader, "_grade", lambda _: None)
    left = send("ada", "practice/mean", "def mean(v): return sum(v) / len(v)")
    token = command("token", "ada").stdout.strip()
    spare = "/api/v1/courses/algebra/assignments/practice/exercises/spare/submissions"
    with serving(data) as port:
        assert call(port, "/healthz")[0] == 200
        for _ in range(600):
            if (score := call(port, f"/api/v1/submissions/{left.id}", token)[1]["score"]) is None:
                time.sleep(0.05)
            else:
                break
        assert score == 1
        assert call(port, spare, token, "1")[0] == 404
        edit("course.yaml", "[mean, double,", "[spare, mean, double,")
        assert command("publish", course_folder).exit_code == 0
        assert call(port, spare, token, "1")[0] == 201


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


def test_the_demo_has_a_graded_class_and_can_be_run_again(tmp_path, sandbox, clock, monkeypatch):
    monkeypatch.setattr("ardoise.demo.setup.bundled", lambda _: Path(__file__).parent.parent)
    monkeypatch.setattr("ardoise.demo.setup.COURSE_FOLDER", "algebra")

    def run():
        claim_folder(tmp_path)
        with open_site(tmp_path, sandbox, clock=clock) as site:
            _, teacher = set_up(site)
            account = authenticate(site, teacher.login, teacher.password)
            return teacher.password, staff_grid(site, account, "algebra").rows

    (password, rows), (next_password, next_rows) = run(), run()
    assert password != next_password
    assert rows == next_rows
    assert len({row.marks.total for row in rows}) > 1
    assert not any(row.marks.is_pending for row in rows)
