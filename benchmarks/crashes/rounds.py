"""Kills, one after the other, while students submit and sit one exam after the other."""

import random
import signal
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from benchmarks.crashes.exam import Exam

from ardoise.storage.location import Location

from tests.platform.runtime.crashes.client import Client
from tests.platform.runtime.crashes.course import Candidate
from tests.platform.runtime.crashes.kills import kill_gunicorn_workers
from tests.platform.runtime.crashes.load import Load
from tests.platform.runtime.crashes.services import Server, Service

ROUNDS_PER_EXAM = 40
ROUNDS_AFTER_THE_BELL = 10
"""More than the five seconds of grace usually hold."""
LONGEST_PAUSE_SECONDS = 0.1
REPLIES_BETWEEN_KILLS = 3
AIMING_SECONDS = 1.2
"""With less than this left before the collection, the next kill waits for it."""


@dataclass
class Rounds:
    location: Location
    server: Server
    workers: Sequence[Service]
    client: Client
    load: Load
    kills: Mapping[str, Callable[[], None]]
    played: Counter[str] = field(default_factory=Counter)
    moments: Counter[str] = field(default_factory=Counter)
    exams: list[Exam] = field(default_factory=list)

    def sit_an_exam(self, candidates: Sequence[Candidate], names: Sequence[str]) -> None:
        """It has a round for each name, and one more, aimed at its collection."""
        exam = Exam(self.location, self.client, candidates, f"exam-{len(self.exams)}")
        self.exams.append(exam)
        with closing(exam.typists):
            for name in names[:-ROUNDS_AFTER_THE_BELL]:
                self._play(name, self.kills[name])
            exam.end_in(random.uniform(0.05, 0.3))
            left = list(names[-ROUNDS_AFTER_THE_BELL:])
            while left and time.time() < exam.last_receipt - AIMING_SECONDS:
                self._play(name := left.pop(), self.kills[name])
                self.moments["between the bell and the collection"] += 1
            self._play("every process, at a collection", partial(self._cut_collection, exam))
            for name in left:
                self._play(name, self.kills[name])
            exam.typists.join()

    def _play(self, name: str, kill: Callable[[], None]) -> None:
        kill()
        self.played[name] += 1
        print(".", end="", flush=True)
        self._await_work()

    def _await_work(self) -> None:
        """No kill falls on a server that has acknowledged nothing since the last one."""
        target = len(self.load.acknowledged) + REPLIES_BETWEEN_KILLS
        self.exams[-1].await_a_save()
        self.load.wait_until(lambda: len(self.load.acknowledged) >= target)
        time.sleep(random.uniform(0, LONGEST_PAUSE_SECONDS))

    def _cut_collection(self, exam: Exam) -> None:
        pids = self.server.gunicorn_workers()
        exam.await_collection()
        for worker in self.workers:
            worker.process.kill()
        kill_gunicorn_workers(self.server, pids)
        self.moments["with an exam half collected"] += exam.is_half_collected()
        for worker in self.workers:
            assert worker.process.wait() == -signal.SIGKILL, "It had already ended."
            worker.start()
            worker.await_no_orphan()
            worker.await_ready()
