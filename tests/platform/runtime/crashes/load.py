"""Students who keep submitting, and the audit of what they were told against what is stored."""

import json
import time
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count

from sqlalchemy import select

from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.results import read_result
from ardoise.storage.models import AttemptRow, ResultRow, SubmissionRow, WorkRow
from ardoise_graders.base.results import Status

from .client import Crowd
from .course import ATTEMPTS, STUDENTS
from tests.builders.processes import eventually

RIGHT_CODE = "def mean(v):\n    return sum(v) / len(v)\n"

_RIGHT = (RIGHT_CODE, 1, "correct")
_WRONG = ("def mean(v):\n    return sum(v) // len(v)\n", 0, "wrong")
_SLOW = (f"import time\ntime.sleep(0.2)\n{RIGHT_CODE}", 1, "correct")
# It uses no CPU, so no timer of its own ends it: it would outlive a careless parent for a day.
_ASLEEP = ("import time\ndef mean(v):\n    time.sleep(86400)\n", 0, "timeout")
PROGRAMS = (_ASLEEP, _SLOW, _WRONG, _RIGHT, _SLOW, _WRONG, _RIGHT)


@dataclass(frozen=True)
class Sent:
    student: int
    place: tuple[str, str]
    """The assignment and the item."""
    answer: str
    score: int
    outcome: str
    reply: dict | None = None

    @property
    def is_limited(self):
        return self.place[0].startswith("homework")


def code(number):
    source, score, outcome = PROGRAMS[number % len(PROGRAMS)]
    return Sent(number % STUDENTS, ("practice", "mean"), f"{source}# {number}\n", score, outcome)


def figure(number):
    verdict = ("15", 1, "correct") if number % 3 else (str(100 + number), 0, "wrong")
    return Sent(number % STUDENTS, ("practice", "trace"), *verdict)


def mixed(number, homeworks=1):
    """Of every ten, five go together to one student's homework, which allows three."""
    ten, rank = divmod(number, 10)
    if rank < 5:
        return (code if rank % 2 else figure)(ten * 5 + rank)
    turn, student = divmod(ten // 2, STUDENTS)
    sent = (code if ten % 2 else figure)(number)
    return replace(sent, student=student, place=(f"homework-{turn % homeworks}", sent.place[1]))


class Load(Crowd):
    """Any reply but 201 is a failure, unless it says that no attempt is left."""

    def __init__(self, client, tokens, clients, plan=code, pause=0.01):
        self.acknowledged, self.refused = [], []
        self._client, self._tokens, self._plan = client, tokens, plan
        self._numbers = count()
        super().__init__([self._send_one] * clients, pause)

    def await_more(self, how_many):
        target = len(self.acknowledged) + how_many
        self.wait_until(lambda: len(self.acknowledged) >= target)

    def _send_one(self):
        number = next(self._numbers)
        sent = self._plan(number)
        token = self._tokens[sent.student]
        reply = self._client.submit(sent.place, token, sent.answer, str(number), number=number)
        if reply.status == 403 and sent.is_limited and "attempt" in reply.text:
            self.refused.append(sent)
            return
        assert reply.status == 201, reply
        self.acknowledged.append(replace(sent, reply=json.loads(reply.text)))


def await_results(location, *, despite_faults=True):
    """Returns how many submissions have a fault of ours for their latest result.

    A fault gives its attempt back. Once other answers have taken them all, it stays, uncounted.
    """
    latest = select(ResultRow.status).where(ResultRow.submission_id == SubmissionRow.id)
    latest = latest.order_by(ResultRow.number.desc()).limit(1).scalar_subquery()
    query = select(latest, SubmissionRow.work_id, SubmissionRow.attempts_allowed)

    def statuses():
        time.sleep(0.1)
        with database.reading() as session:
            spent = Counter(session.scalars(select(AttemptRow.work_id)))
            found = [
                status
                for status, work_id, limit in session.execute(query)
                if status is not Status.ERROR or spent[work_id] != limit
            ]
        return None not in found and (despite_faults or Status.ERROR not in found) and found

    with closing(location.connect()) as database:
        return eventually(statuses).count(Status.ERROR)


def results_by_submission(session):
    results = defaultdict(list)
    for row in session.scalars(select(ResultRow).order_by(ResultRow.number)):
        results[row.submission_id].append(read_result(row.content))
    return results


def assert_graded_once(results, score, outcome, what):
    *faults, counting = results
    assert all(fault.status is Status.ERROR for fault in faults), f"Graded twice: {what}"
    verdict = (counting.score, [part.outcome for part in counting.parts])
    assert verdict == (score, [outcome]), f"{what} got {counting}"


def audit(location, load):
    """Returns how many faults of ours there were. They count for nothing."""
    outside_exams = select(SubmissionRow).join(WorkRow).where(~WorkRow.assignment_id.like("exam%"))
    with closing(location.connect()) as database, database.reading() as session:
        stored = {row.id: unpack(row.answer) for row in session.scalars(outside_exams)}
        holders = set(session.scalars(select(AttemptRow.submission_id)))
        results = results_by_submission(session)
    told = load.acknowledged
    assert len(stored) == len(told), f"{len(stored)} stored for {len(told)} acknowledged"
    assert stored == {each.reply["id"]: each.answer for each in told}
    spent = Counter((each.student, each.place) for each in told if each.reply["id"] in holders)
    for each in told:
        own, used = results[each.reply["id"]], spent[each.student, each.place]
        assert not each.is_limited or used <= ATTEMPTS, f"{used} attempts: {each}"
        assert each.reply["score"] in (None, each.score), f"Told of another score: {each}"
        if each.reply["id"] in holders:
            assert_graded_once(own, each.score, each.outcome, each)
        else:
            assert {result.status for result in own} == {Status.ERROR}, f"No attempt: {each}"
            assert (each.is_limited, used) == (True, ATTEMPTS), f"Never graded: {each}"
    for each in load.refused:
        assert spent[each.student, each.place] == ATTEMPTS, f"Refused too early: {each}"
    return sum(each.status is Status.ERROR for own in results.values() for each in own)
