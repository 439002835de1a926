"""One round of each kind. A worker's round is in `postgres_jobs/test_processes.py`."""

import random
import time
from contextlib import closing

from ardoise.storage.location import Location

from .client import Client
from .course import prepare
from .kills import SERVER_KILLS
from .load import Load, audit, await_results, mixed
from .services import Server, stop


def test_no_kill_loses_an_answer_or_leaves_a_process(sandbox, tmp_path):
    location = Location(tmp_path / "data")
    tokens, _ = prepare(location, sandbox, tmp_path)
    with closing(Server(location, tmp_path / "log")) as server:
        server.await_ready()
        client = Client([server.port])
        with closing(Load(client, tokens, clients=3, plan=mixed)) as load:
            # The template comes first: a later start then retries any fault without its delay.
            for kill in reversed(SERVER_KILLS.values()):
                load.await_more(4)
                time.sleep(random.uniform(0, 0.1))
                kill(server)
            load.finish()
        assert await_results(location) == 0
        stop(server)
    assert client.sent_again > 0
    audit(location, load)
