"""One round of each kind on one machine. A worker's round is in `sharing/test_processes.py`."""

import random
import time
from contextlib import closing

from ardoise.storage.location import Location

from .kills import SERVER_KILLS
from .load import Load, audit, await_results, enrol
from .services import Server, stop


def test_no_kill_loses_an_answer_or_leaves_a_process(data, sandbox, tmp_path):
    location = Location(data)
    tokens = enrol(location, sandbox)
    with closing(Server(location, tmp_path / "log")) as server:
        server.await_ready()
        with closing(Load([server.port], tokens, clients=3)) as load:
            # The template comes first: a later start then retries any fault without its delay.
            for kill in reversed(SERVER_KILLS.values()):
                load.await_more(4)
                time.sleep(random.uniform(0, 0.1))
                kill(server)
            load.finish()
        assert await_results(location) == 0
        stop(server)
    assert load.sent_again > 0
    audit(location, load.acknowledged)
