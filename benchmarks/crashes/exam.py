"""Students who type through an exam's pages until after its end, and the audit of their texts."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial

from sqlalchemy import func, select, update

from ardoise.policy.exam_timing import GRACE
from ardoise.runtime.grading.answers import answer_stamp, unpack
from ardoise.storage.database import Database
from ardoise.storage.location import Location
from ardoise.storage.models import SubmissionRow, WorkRow
from ardoise.storage.models.deadlines import SittingRow
from ardoise.storage.models.drafts import KeptDraftRow

from tests.builders.processes import eventually
from tests.platform.runtime.crashes.client import Client, Crowd, ExamPage
from tests.platform.runtime.crashes.course import EXAM_MINUTES, Candidate
from tests.platform.runtime.crashes.load import (
    RIGHT_CODE,
    assert_graded_once,
    results_by_submission,
)

TYPISTS = 3
"""Threads, each of which goes round its share of the students."""
PAUSE_SECONDS = 0.12
SUBMIT_EVERY = 11


@dataclass
class Script:
    """What one student was told."""

    account_id: int
    page: ExamPage
    saved: list[str] = field(default_factory=list)
    submitted: list[str] = field(default_factory=list)
    late: str | None = None


class Exam:
    """It opens the database only for a moment: a connection would spare SQLite its recovery."""

    def __init__(
        self, location: Location, client: Client, candidates: Sequence[Candidate], exam_id: str
    ) -> None:
        self.id, self._location = exam_id, location
        self.scripts = [
            Script(each.account_id, ExamPage(client, each.cookie, exam_id)) for each in candidates
        ]
        self.last_receipt = float("inf")
        for script in self.scripts:
            self._type(script)
        shares = [self.scripts[first::TYPISTS] for first in range(TYPISTS)]
        self.typists = Crowd([partial(self._take_turn, share) for share in shares], PAUSE_SECONDS)

    def await_a_save(self) -> None:
        def saves() -> int:
            return sum(len(script.saved) for script in self.scripts)

        before = saves()
        self.typists.wait_until(lambda: saves() > before or time.time() > self.last_receipt)

    def end_in(self, seconds: float) -> None:
        end = datetime.now(UTC) + timedelta(seconds=seconds)
        sittings = update(SittingRow).filter_by(assignment_id=self.id)
        with closing(self._location.connect()) as database, database.writing() as session:
            session.execute(sittings.values(started_at=end - timedelta(minutes=EXAM_MINUTES)))
        self.last_receipt = (end + GRACE).timestamp()

    def await_collection(self) -> None:
        """Returns as soon as it has begun."""
        with closing(self._location.connect()) as database:
            time.sleep(max(0, self.last_receipt + 0.02 - time.time()))
            # It wakes the collection, whose timer would take up to five seconds.
            self.scripts[0].page.hand_in()
            deadline = time.monotonic() + 60
            while not self._collected(database):
                assert time.monotonic() < deadline, "The exam was never collected."
                time.sleep(0.002)

    def is_half_collected(self) -> bool:
        with closing(self._location.connect()) as database:
            return self._collected(database) < len(self.scripts)

    def _collected(self, database: Database) -> int:
        query = select(func.count(SittingRow.collected_at)).filter_by(assignment_id=self.id)
        with database.reading() as session:
            return session.scalar(query)

    def _take_turn(self, share: list[Script]) -> bool:
        self._type(script := share.pop(0))
        if script.late is None:
            share.append(script)
        return bool(share)

    def _type(self, script: Script) -> None:
        # Each save is read back before the next one covers it.
        if script.saved:
            stamp = script.page.stored_stamp()
            assert stamp == answer_stamp(script.saved[-1]), f"A save was lost: {script.saved[-1]}"
        number = len(script.saved)
        text = f"{RIGHT_CODE}# {self.id}, student {script.account_id}, text {number}"
        submits = number and (script.account_id + number) % SUBMIT_EVERY == 0
        reply = script.page.send(text, "submit" if submits else "save")
        outcome = reply.headers["X-Draft-Outcome"]
        if outcome == "late":
            assert time.time() > self.last_receipt, f"Refused while in time: {text}"
            script.late = text
            return
        assert outcome == "saved", reply
        script.saved.append(text)
        if submits and reply.status == 403:  # In the grace, Submit only saves.
            assert time.time() > self.last_receipt - GRACE.total_seconds(), reply
        elif submits:
            assert reply.status == 200, reply
            script.submitted.append(text)


def await_collections(location: Location) -> None:
    def is_done() -> bool:
        with database.reading() as session:
            return not session.scalars(select(SittingRow.id).filter_by(collected_at=None)).all()

    with closing(location.connect()) as database:
        eventually(is_done)


def audit_exams(location: Location, exams: Sequence[Exam]) -> Counter[str]:
    """Every request was sent until it had a reply, so the last saved text is the one to collect."""
    sent, kept, totals = defaultdict(list), defaultdict(list), Counter()
    owner = (WorkRow.assignment_id, WorkRow.account_id)
    with closing(location.connect()) as database, database.reading() as session:
        results = results_by_submission(session)
        for model, found in ((SubmissionRow, sent), (KeptDraftRow, kept)):
            query = select(*owner, model.id, model.answer).join_from(model, WorkRow)
            for exam_id, account_id, row_id, answer in session.execute(query.order_by(model.id)):
                found[exam_id, account_id].append((row_id, unpack(answer)))
    for exam in exams:
        for script in exam.scripts:
            whose = exam.id, script.account_id
            expected = list(dict.fromkeys([*script.submitted, script.saved[-1]]))
            assert [text for _, text in sent[whose]] == expected, f"{sent[whose]} for {expected}"
            for submission_id, text in sent[whose]:
                assert_graded_once(results[submission_id], 1, "correct", text)
            assert script.late in [text for _, text in kept[whose]], f"Not kept: {script.late}"
            totals.update(scripts=1, saves=len(script.saved), submissions=len(script.submitted))
    return totals
