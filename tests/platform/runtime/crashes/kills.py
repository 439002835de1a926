"""Each way to crash. Each returns once the service runs again, and nothing is left of the dead."""

import os
import random
import signal
import socket
from pathlib import Path

from tests.builders.processes import eventually


def kill_arbiter(server):
    # With a request half sent, an orphaned gunicorn worker would stay, and keep the port.
    with socket.create_connection(("127.0.0.1", server.port)) as slow_client:
        slow_client.sendall(b"GET /healthz HTTP/1.1\r\n")
        kill_and_restart(server)


def kill_gunicorn_worker(server):
    kill_gunicorn_workers(server, [random.choice(eventually(server.busy_workers))])


def kill_gunicorn_workers(server, pids=None):
    """All of them by default. With them goes SQLite's index of its log, which must be rebuilt."""
    pids = pids or eventually(server.gunicorn_workers)
    for pid in pids:
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: not any(Path(f"/proc/{pid}").exists() for pid in pids))
    server.await_no_orphan()


def kill_both(server):
    assert eventually(server.gunicorn_workers)
    os.killpg(server.process.pid, signal.SIGKILL)
    kill_and_restart(server)


def kill_template(service):
    pid = random.choice(eventually(service.templates))
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: pid not in service.templates())
    service.await_no_orphan()


def kill_and_restart(service):
    assert service.process.returncode is None
    service.process.kill()
    assert service.process.wait() == -signal.SIGKILL, "It had already ended."
    service.start()
    service.await_no_orphan()
    service.await_ready()


SERVER_KILLS = {
    "arbiter": kill_arbiter,
    "one process": kill_gunicorn_worker,
    "arbiter and processes": kill_both,
    "template": kill_template,
}
