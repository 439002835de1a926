"""A loss of power keeps only what was synced. So no reply may tell of anything else."""

import json
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from sqlalchemy import String, cast, select

from ardoise.storage.location import Location
from ardoise.storage.models import ResultRow

from .client import Client, Crowd, ExamPage
from .course import prepare
from .load import RIGHT_CODE, await_results
from .services import Server, stop
from .trace import HEADER, strace

SYNC_MILLISECONDS = 20
TYPISTS = 3
KINDS = (
    "save",
    "code",
    "code's verdict",
    "number",
    "number's verdict",
    "repeated key",
    "repeated key's verdict",
    "reading",
    "reading's verdict",
)


@dataclass(frozen=True)
class Promise:
    """That the reply to this request tells of a row which holds this marker."""

    request: int
    kind: str
    marker: bytes


class Students:
    """Each answer holds a marker. A result's marker is its time, to the microsecond."""

    def __init__(self, client, token):
        self.told = Counter()
        self._client, self._token = client, token
        self._numbers, self._next_id = count(), 1
        self._latest = None
        self._answers, self._verdicts = [], []

    def save(self, page):
        number, header = self._new_request()
        marker = _marker(number)
        assert page.send(f"# {marker}", headers=header).headers["X-Draft-Outcome"] == "saved"
        self._note(number, "save", marker)

    def submit(self, kind):
        marker = _marker(next(self._numbers))
        sent = ("trace", marker) if kind == "number" else ("mean", f"{RIGHT_CODE}# {marker}")
        self._latest = (*sent, marker)
        self._send(kind, *sent, marker)

    def repeat(self):
        """The latest submission, whose first sender is most often still waiting."""
        if self._latest:
            self._send("repeated key", *self._latest)

    def read(self):
        """Asks for the next submission from before it exists, until it has a verdict."""
        number, header = self._new_request()
        header |= {"Authorization": f"Bearer {self._token}"}
        reply = self._client.ask(f"/api/v1/submissions/{self._next_id}", header)
        if reply.status == 404:
            return
        assert reply.status == 200, reply
        fields = json.loads(reply.text)
        self._note(number, "reading", fields["answer"].rpartition(" ")[2], fields)
        if fields["score"] is not None:
            self._next_id = max(each for _, _, each in self._verdicts) + 1

    def promises(self, location):
        times = select(ResultRow.submission_id, cast(ResultRow.graded_at, String))
        with closing(location.connect()) as database, database.reading() as session:
            graded_at = dict(session.execute(times.filter_by(number=1)).all())
        verdicts = [(number, kind, graded_at[each]) for number, kind, each in self._verdicts]
        return [Promise(n, kind, text.encode()) for n, kind, text in self._answers + verdicts]

    def _send(self, kind, item_id, answer, marker):
        number, header = self._new_request()
        reply = self._client.submit(("practice", item_id), self._token, answer, marker, header)
        assert reply.status == 201, reply
        self._note(number, kind, marker, json.loads(reply.text))

    def _note(self, number, kind, marker, fields=None):
        self._answers.append((number, kind, marker))
        self.told[kind] += 1
        if fields and fields["score"] is not None:
            self._verdicts.append((number, f"{kind}'s verdict", fields["id"]))
            self.told[f"{kind}'s verdict"] += 1

    def _new_request(self):
        number = next(self._numbers)
        return number, {HEADER: str(number)}


def _marker(number):
    """It reads as a number, and is part of no other."""
    return f"7654{number:07}4567"


def record(folder, sandbox, at_least):
    """Traces a server of two processes, until it has made that many promises of each kind.

    Returns them, the trace's lines, and the process of each thread.
    """
    location, file = Location(folder / "data"), folder / "trace"
    tokens, candidates = prepare(location, sandbox, folder, candidates=TYPISTS)
    traced = strace(file, SYNC_MILLISECONDS)
    with closing(Server(location, folder / "log", "--processes", 2, under=traced)) as server:
        server.await_ready()
        client = Client([server.port])
        students = Students(client, tokens[0])
        pages = [ExamPage(client, each.cookie, "exam-0") for each in candidates]
        steps = [partial(students.save, page) for page in pages]
        steps += [partial(students.submit, kind) for kind in ("code", "number")]
        with closing(Crowd([*steps, students.repeat, students.read], 0.005)) as crowd:
            crowd.wait_until(lambda: all(students.told[kind] >= at_least for kind in KINDS))
            crowd.finish()
        await_results(location)
        processes = {
            int(thread.name): pid
            for pid in server.gunicorn_workers()
            for thread in Path(f"/proc/{pid}/task").iterdir()
        }
        stop(server)
    return students.promises(location), file.read_text().splitlines(), processes


def too_early(promises, trace):
    """Those that a loss of power could have broken."""
    return [
        each
        for each in promises
        if trace.replies[each.request].began < trace.durable_at(each.marker)
    ]
