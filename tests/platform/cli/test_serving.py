import socket
from pathlib import Path

import pytest

from ardoise.accounts.passwords import authenticate
from ardoise.demo.setup import claim_folder, set_up
from ardoise.gradebook.grid import staff_grid
from ardoise.site import open_site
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
