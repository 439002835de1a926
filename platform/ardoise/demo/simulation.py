"""Runs the sample class's actions through the real functions, on a simulated clock."""

import random
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from statistics import NormalDist

from ardoise.accounts.people import Account, members_of
from ardoise.base.errors import NotFound, Refused
from ardoise.coursework.submitting import receive
from ardoise.demo.course import COURSE
from ardoise.demo.people import SAMPLES
from ardoise.policy.courses import published_course
from ardoise.runtime.course import Course, ItemRef
from ardoise.runtime.site import Site
from ardoise.teaching.insight.remarks import write_remark
from ardoise_graders.grading import grade
from ardoise_graders.question import Answer, Unreadable

_PATIENCE_SECONDS = 120
_BETWEEN_TRIES = timedelta(minutes=4)


class Interrupted(Exception):
    """The server is stopping. The scene is played again at the next start."""


@dataclass(frozen=True)
class Actor:
    account: Account
    ability: float
    """In standard deviations from the middle of the class."""

    def chance(self, topic: str) -> random.Random:
        return random.Random(f"{self.account.login} {topic}")


@dataclass(frozen=True)
class Simulation:
    site: Site
    course: Course
    accounts: Mapping[str, Account]
    """By login."""
    today: datetime
    """When the demo first ran."""
    stopping: threading.Event

    @property
    def actors(self) -> list[Actor]:
        """The weakest first, in an order that owes nothing to names or groups."""
        ranked = random.Random("abilities").sample(SAMPLES, len(SAMPLES))
        return [
            Actor(self.accounts[person.login], NormalDist().inv_cdf((rank + 0.5) / len(ranked)))
            for rank, person in enumerate(ranked)
            if person.login in self.accounts
        ]

    def places(self, assignment_id: str) -> list[ItemRef]:
        assignment = self.course.assignment(assignment_id)
        items = self.course.items_of(assignment) if assignment else ()
        return [ItemRef(self.course.id, assignment_id, item.id) for item in items if item.points]

    def at(self, moment: datetime) -> Site:
        return replace(self.site, clock=lambda: moment)

    def send(
        self, who: Account, place: ItemRef, answers: Iterable[Answer], start: datetime
    ) -> None:
        """A few minutes apart. Sending them again from the same `start` adds nothing."""
        for number, answer in enumerate(answers):
            if self.stopping.is_set():
                raise Interrupted
            moment = start + number * _BETWEEN_TRIES
            key = f"{place} {moment}"
            # A visitor may have closed, removed or rewritten the exercise meanwhile.
            with suppress(NotFound, Refused, Unreadable):
                receive(self.at(moment), who, place, answer, key)

    def wait_for_grades(self) -> None:
        self.site.grader.wait_until_idle(_PATIENCE_SECONDS)


def open_stage(site: Site, today: datetime, stopping: threading.Event) -> Simulation:
    with site.database.reading() as session:
        course = published_course(site, session, COURSE)
        accounts = {each.account.login: each.account for each in members_of(session, course.id)}
    return Simulation(site, course, accounts, today, stopping)


def write_about(stage: Simulation, place: ItemRef, answer: str, text: str) -> None:
    """To everyone whose answer goes wrong as this one first does."""
    stage.wait_for_grades()
    version = stage.site.course_cache.version(stage.course.items[place.item_id].version_id)
    result = grade(version.variants[0].question, answer, stage.site.sandbox)
    behaviour = next(part.behaviour for part in result.parts if part.behaviour)
    write_remark(stage.site, stage.accounts["teacher"], place, behaviour, text)
