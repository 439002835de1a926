import os
import signal
from contextlib import closing, suppress

import pytest

from tests.builders.processes import call, eventually
from tests.platform.runtime.crashes.services import Server, stop


@pytest.mark.postgres
def test_a_process_that_dies_while_the_database_is_away_is_replaced(location, cluster, tmp_path):
    def is_healthy():
        assert server.process.poll() is None, "The whole server has stopped."
        with suppress(ConnectionError):
            return call(server.port, "/healthz")[0] == 200

    with closing(Server(location, tmp_path / "log")) as server:
        server.await_ready()
        cluster.stop()
        try:
            os.kill(*server.gunicorn_workers(), signal.SIGKILL)
            eventually(lambda: "exited with code" in server.log.read_text())
        finally:
            cluster.start()
        eventually(is_healthy)
        stop(server)
