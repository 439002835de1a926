"""Meanwhile, the teacher of another course has its answers compared, over and over."""

import asyncio
import statistics
import time

from benchmarks.grading.targets import report
from benchmarks.rush.stage import Stage
from sqlalchemy import func, select

from ardoise.accounts.people import Account, members_of
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading.answers import pack
from ardoise.runtime.grading.results import pack_result
from ardoise.storage.models import ResultRow, Role, SubmissionRow, WorkRow
from ardoise.storage.models.similarity import AnalysisRow, SimilarPairRow
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.similarity.requesting import request_analysis
from ardoise_graders.base.results import Result, Status

from tests.builders.courses import COURSE
from tests.builders.sample_programs import disguised, sample_program

# Two, so that one is always waiting when the other ends.
PLACES = [ItemRef("compared", each, "mean") for each in ("practice", "homework")]
COPY_EVERY = 20
POLL_SECONDS = 0.5
PATIENCE_SECONDS = 600


class Analyses:
    def __init__(self, stage: Stage, count: int) -> None:
        """Stores `count` answers of some 70 lines to each exercise, as if they had been graded."""
        self._site, self._count = stage.site, count
        self._since = 0.0
        self._seconds: list[float] = []
        with self._site.sandbox:
            publish_folder(self._site, COURSE, course_id="compared")
        people = [RosterPerson(n, f"compared-{n}", f"Sample {n}") for n in range(count)]
        teacher = RosterPerson(count, "comparer", "Sample Teacher", role=Role.TEACHER)
        import_people(self._site, "compared", [*people, teacher])
        with self._site.database.reading() as session:
            members = members_of(session, "compared")
        [self._teacher] = [each.account for each in members if each.is_staff]
        self._store([each.account for each in members if not each.is_staff])

    async def start(self) -> None:
        """Returns once the server is at work on one."""
        for place in PLACES:
            request_analysis(self._site, self._teacher, place)
        while not any(row.claim or row.finished_at for row in self._rows()):
            await asyncio.sleep(POLL_SECONDS / 10)
        self._since = time.monotonic()

    async def run(self, until: float) -> bool:
        """Asks again for each that ends before `until`, then waits for the last."""
        waiting = set(PLACES)
        while waiting and time.monotonic() < until + PATIENCE_SECONDS:
            await asyncio.sleep(POLL_SECONDS)
            for row in await asyncio.to_thread(self._rows):
                place = ItemRef(row.course_id, row.assignment_id, row.item_id)
                if row.requested_at is None and place in waiting:
                    self._seconds.append(time.monotonic() - self._since)
                    self._since = time.monotonic()
                    if self._since < until and not row.tries:
                        await asyncio.to_thread(request_analysis, self._site, self._teacher, place)
                    else:
                        waiting.remove(place)
        with self._site.database.reading() as session:
            pairs = session.scalar(select(func.count()).select_from(SimilarPairRow)) // len(PLACES)
        failed = sum(bool(row.requested_at or row.tries) for row in self._rows())
        return report(
            not failed and pairs > 0,
            f"{len(self._seconds)} analyses of {self._count} answers in a row, {failed} failed: "
            f"median {statistics.median(self._seconds or [0]):.1f} s, {pairs} pairs flagged "
            f"({self._count // COPY_EVERY} planted)",
        )

    def _rows(self) -> list[AnalysisRow]:
        with self._site.database.reading() as session:
            return list(session.scalars(select(AnalysisRow)))

    def _store(self, students: list[Account]) -> None:
        programs = [sample_program(seed, functions=3) for seed in range(len(students))]
        for index in range(COPY_EVERY - 1, len(programs), COPY_EVERY):
            programs[index] = disguised(programs[index - 1])
        now, graded = self._site.clock(), {"status": Status.GRADED, "score": 1}
        with self._site.database.writing() as session:
            version_id = (
                self._site.course_cache.course(session, "compared").items["mean"].version_id
            )
            sent = [
                SubmissionRow(
                    work=WorkRow(**vars(place), account_id=student.id),
                    account_id=student.id,
                    version_id=version_id,
                    variant_index=0,
                    received_at=now,
                    answer=pack(program),
                )
                for place in PLACES
                for student, program in zip(students, programs, strict=True)
            ]
            session.add_all(sent)
            session.flush()
            graded |= {"content": pack_result(Result(**graded)), "graded_at": now, "number": 1}
            session.add_all(
                ResultRow(submission_id=each.id, version_id=version_id, **graded) for each in sent
            )
