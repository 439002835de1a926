"""Students who keep submitting, and the audit of what they were told against what is stored."""

import http.client
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count

from sqlalchemy import select

from ardoise.accounts.people import members_of
from ardoise.accounts.tokens import issue_tokens
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.results import read_result
from ardoise.runtime.site import open_site
from ardoise.storage.models import AttemptRow, ResultRow, Role, SubmissionRow
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise_graders.base.results import Status

from tests.builders.processes import call, eventually

MEAN = "/api/v1/courses/algebra/assignments/practice/exercises/mean/submissions"
STUDENTS = 50

_RIGHT = ("def mean(v):\n    return sum(v) / len(v)\n", 1, "correct")
_WRONG = ("def mean(v):\n    return sum(v) // len(v)\n", 0, "wrong")
_SLOW = (f"import time\ntime.sleep(0.2)\n{_RIGHT[0]}", 1, "correct")
# It uses no CPU, so no timer of its own ends it: it would outlive a careless parent for a day.
_ASLEEP = ("import time\ndef mean(v):\n    time.sleep(86400)\n", 0, "timeout")
PROGRAMS = (_ASLEEP, _SLOW, _WRONG, _RIGHT, _SLOW, _WRONG, _RIGHT)


@dataclass(frozen=True)
class Acknowledged:
    source: str
    score: int
    outcome: str
    reply: dict


def enrol(location, sandbox):
    """Returns a token for each student of `algebra`."""
    people = [RosterPerson(n, f"sample-{n}", f"Sample {n}") for n in range(STUDENTS)]
    with open_site(location.path, sandbox, url=location.url) as site:
        import_people(site, "algebra", people)
        with site.database.reading() as session:
            members = members_of(session, "algebra")
        return issue_tokens(site, [each.account for each in members if each.role is Role.STUDENT])


class Load:
    """A request that gets no reply is sent again with its key. Any reply but 201 is a failure."""

    def __init__(self, ports, tokens, clients):
        self.acknowledged = []
        self.sent_again = 0
        self._ports, self._tokens = ports, tokens
        self._numbers = count()
        self._stopping = threading.Event()
        self._threads = ThreadPoolExecutor(clients)
        self._clients = [self._threads.submit(self._keep_sending) for _ in range(clients)]

    def await_more(self, how_many):
        target = len(self.acknowledged) + how_many

        def is_reached():
            for client in self._clients:
                if client.done():
                    client.result()
            return len(self.acknowledged) >= target

        eventually(is_reached)

    def finish(self):
        """Each client first gets its last reply, so that nothing stored is unaccounted for."""
        self._stopping.set()
        for client in self._clients:
            client.result()

    def close(self):
        self._stopping.set()
        self._threads.shutdown()

    def _keep_sending(self):
        while not self._stopping.wait(0.01):
            number = next(self._numbers)
            source, score, outcome = PROGRAMS[number % len(PROGRAMS)]
            source += f"# {number}\n"
            reply = self._send(number, source)
            self.acknowledged.append(Acknowledged(source, score, outcome, reply))

    def _send(self, number, source):
        port, token = (each[number % len(each)] for each in (self._ports, self._tokens))
        deadline = time.monotonic() + 90
        is_first_try = True
        while time.monotonic() < deadline:
            with suppress(ConnectionError, http.client.HTTPException):
                status, reply = call(port, MEAN, token, source, key=str(number))
                assert status == 201, reply
                self.sent_again += not is_first_try
                return reply
            is_first_try = False
            time.sleep(0.1)
        raise AssertionError("The server never came back.")


def await_results(location, *, despite_faults=True):
    """Returns how many submissions have a fault of ours for their latest result."""
    latest = select(ResultRow.status).where(ResultRow.submission_id == SubmissionRow.id)
    latest = latest.order_by(ResultRow.number.desc()).limit(1).scalar_subquery()

    def statuses():
        time.sleep(0.1)
        with database.reading() as session:
            found = session.scalars(select(latest).select_from(SubmissionRow)).all()
        return None not in found and (despite_faults or Status.ERROR not in found) and found

    with closing(location.connect()) as database:
        return eventually(statuses).count(Status.ERROR)


def audit(location, acknowledged):
    """Returns how many faults of ours came before a verdict. They count for nothing."""
    results = defaultdict(list)
    with closing(location.connect()) as database, database.reading() as session:
        stored = {row.id: unpack(row.answer) for row in session.scalars(select(SubmissionRow))}
        attempts = session.scalars(select(AttemptRow.submission_id)).all()
        for row in session.scalars(select(ResultRow).order_by(ResultRow.number)):
            results[row.submission_id].append(read_result(row.content))
    assert len(stored) == len(acknowledged), f"{len(stored)} stored for {len(acknowledged)} sent"
    assert stored == {each.reply["id"]: each.source for each in acknowledged}
    assert sorted(attempts) == sorted(stored), "Each submission must spend one attempt."
    for each in acknowledged:
        *faults, counting = results[each.reply["id"]]
        assert all(fault.status is Status.ERROR for fault in faults), f"Graded twice: {each}"
        verdict = (counting.score, [part.outcome for part in counting.parts])
        assert verdict == (each.score, [each.outcome]), f"{each} got {counting}"
        assert each.reply["score"] in (None, each.score), f"Told of another score: {each}"
    return sum(map(len, results.values())) - len(stored)
