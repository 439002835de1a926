from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import cycle

from sqlalchemy import text

from ardoise.accounts.people import members_of
from ardoise.accounts.tokens import issue_tokens

from ..processes import call, eventually, port_of, running
from ..rows import dump

MEAN = "/api/v1/courses/algebra/assignments/practice/exercises/mean/submissions"
SLOW = "import time\ntime.sleep(0.2)\ndef mean(v):\n    return sum(v) / len(v) + {error}\n"


def test_two_servers_and_two_workers_outlive_one_worker(server, location):
    def jobs_of_the_first_worker():
        with server.database.reading() as session:
            jobs = "SELECT count(*) FROM procrastinate_jobs WHERE task_name = 'grade'"
            return session.scalar(text(f"{jobs} AND worker_id = 1"))

    def start(*arguments):
        return processes.enter_context(running(*arguments, ARDOISE_DATABASE_URL=location.url))

    def send(number):
        status, reply = call(next(ports), MEAN, token, SLOW.format(error=number % 2))
        assert status == 201
        return reply["id"]

    def verdict(submission_id):
        reply = call(next(ports), f"/api/v1/submissions/{submission_id}", token)[1]
        return reply["status"] != "pending" and reply

    with server.database.reading() as session:
        [token] = issue_tokens(server, [members_of(session, "algebra")[0].account])
    with ExitStack() as processes, ThreadPoolExecutor(12) as students:
        servers = [start("serve", "--port", 0, "--no-grading") for _ in range(2)]
        ports = cycle([port_of(each) for each in servers])
        assert call(next(ports), "/healthz") == (503, {"status": "unavailable", "cause": "workers"})
        workers = []
        for _ in range(2):
            workers.append(start("worker"))
            assert "ready" in workers[-1].stdout.readline()
        sending = students.map(send, range(12))
        eventually(lambda: jobs_of_the_first_worker() > 1)
        workers[0].kill()
        workers[0].wait()
        assert jobs_of_the_first_worker() > 0
        sent = list(sending)
        assert [eventually(partial(verdict, each))["score"] for each in sent] == [1, 0] * 6
        assert call(next(ports), "/healthz")[0] == 200
    assert [each.returncode for each in (*servers, workers[1])] == [0, 0, 0]
    results = dump(server.database)["results"]
    assert Counter(row.submission_id for row in results) == Counter(sent)
