"""What must hold however requests are spread over a server's processes."""

import multiprocessing
import os
import signal
import socket
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest

from ardoise.accounts.guess_limits import Throttled
from ardoise.accounts.rate_limits import RateLimit, RateLimiter
from ardoise.base.process_group import ProcessGroup, shared_floats

from tests.builders.processes import call, eventually, scrape
from tests.builders.rows import dump
from tests.platform.runtime.crashes.services import Server, stop

ITEMS = "/api/v1/courses/algebra/assignments/practice/exercises"
RIGHT = "def mean(v): return sum(v) / len(v)"


@pytest.mark.slow
def test_attempts_keys_and_metrics_span_the_processes_and_outlive_each(
    location, command, course_folder, edit, site, tmp_path
):
    edit("course.yaml", "    items: [mean, double,", "    attempts: 3\n    items: [mean, double,")
    assert command("publish", course_folder).exit_code == 0
    ada, bob = (command("token", login).stdout.strip() for login in ("ada", "bob"))
    with closing(Server(location, tmp_path / "log", "--processes", 2)) as server:
        server.await_ready()

        def send(token, key):
            return call(server.port, f"{ITEMS}/mean/submissions", token, RIGHT, key=key)

        check_that_silent_connections_take_no_thread(server)
        with ThreadPoolExecutor(24) as threads:
            repeated = threads.map(lambda _: send(ada, "once"), range(12))
            different = threads.map(lambda number: send(bob, f"key {number}"), range(12))
        assert len({reply["id"] for _, reply in repeated}) == 1
        assert Counter(status for status, _ in different) == {201: 3, 403: 9}
        eventually(lambda: graded(server) == 4)
        for pid in server.gunicorn_workers():
            os.kill(pid, signal.SIGKILL)
        assert eventually(lambda: graded(server)) == 4
        eventually(lambda: call(server.port, "/healthz")[0] == 200)
        stop(server)
    rows = dump(site.database)
    assert [len(rows[table]) for table in ("submissions", "results", "attempts")] == [4, 4, 4]


def check_that_silent_connections_take_no_thread(server):
    def count(kind):
        return [len(list(Path(f"/proc/{pid}/{kind}").iterdir())) for pid in workers]

    workers = server.gunicorn_workers()
    before = sum(count("fd"))
    with ExitStack() as stack:
        silent = [
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            for _ in range(200)
        ]
        eventually(lambda: sum(count("fd")) >= before + 190)
        assert sum(count("task")) < 60
        silent[0].sendall(b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n")
        assert b" 200 " in silent[0].recv(100)


def graded(server):
    with suppress(OSError):
        return scrape(server.metrics_port)["ardoise_results_total graded"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_rate_limit_counts_every_process():
    limit, group, allowed = RateLimit("runs", 100, 1), ProcessGroup(2), shared_floats(2)
    limiter = RateLimiter(lambda: 0, [limit], group)

    def send(number):
        group.join()
        for _ in range(80):
            with suppress(Throttled):
                limiter.count(limit, 1)
                allowed[number] += 1

    fork = multiprocessing.get_context("fork")
    processes = [fork.Process(target=send, args=[number]) for number in range(2)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    group.close()
    assert sum(allowed) == 100
