import socket

import pytest

from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox

from ..processes import call, eventually, port_of, running


def test_the_server_grades_what_a_crash_left_and_follows_a_publication(
    location, command, course_folder, edit, send, site, monkeypatch
):
    monkeypatch.setattr(site.grader, "schedule", lambda *_: None)
    monkeypatch.setattr(site.grader, "wait_for", lambda *_: None)
    left = send("ada", "practice/mean", "def mean(v): return sum(v) / len(v)")
    token = command("token", "ada").stdout.strip()
    spare = "/api/v1/courses/algebra/assignments/practice/exercises/spare/submissions"
    url = {"ARDOISE_DATABASE_URL": location.url or ""}
    with running("serve", "--port", 0, "--data", location.path, **url) as server:
        port = port_of(server)
        assert call(port, "/healthz")[0] == 200
        assert (
            eventually(lambda: call(port, f"/api/v1/submissions/{left.id}", token)[1]["score"]) == 1
        )
        assert call(port, spare, token, "1")[0] == 404
        edit("course.yaml", "[mean, double,", "[spare, mean, double,")
        assert command("publish", course_folder).exit_code == 0
        assert call(port, spare, token, "1")[0] == 201
    assert server.returncode == 0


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
