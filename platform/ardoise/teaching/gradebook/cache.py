"""Keeps the cache equal to the mark function, by recomputing the students noted as stale.

Marks are computed outside the write transaction, and stored only if the notes that were read are
still there. Of two concurrent refreshes, the later stores nothing. A note written meanwhile waits
for the next refresh.
"""

import hashlib
import secrets

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ardoise.runtime.course import Course
from ardoise.runtime.site import Site
from ardoise.storage.models import CourseRow
from ardoise.storage.models.marks import CachedCourseRow, StaleMarkRow
from ardoise.storage.models.staleness import note_course
from ardoise.storage.statements import execute
from ardoise.teaching.gradebook.cache_updates import Batch, prepare, store

FORMAT = 3
"""Raise it when the mark function or a cached column changes."""

STUDENTS_PER_CHORE = 25
_REVISIONS = 2**31
_STALE_COURSES = select(CourseRow.id).where(
    select(StaleMarkRow).where(StaleMarkRow.course_id == CourseRow.id).exists()
)


def refresh(site: Site, course_id: str, *, limit: int | None = None) -> int:
    """Takes in all that was committed before the call. Call it outside any transaction.

    Returns a number that changes whenever a mark may have.
    """
    while True:
        with site.database.reading() as session:
            course = site.course_cache.course(session, course_id)
            if course is None:
                return 0
            basis, cached = _basis(course), session.get(CachedCourseRow, course.id)
            batch = None
            if cached and cached.basis == basis:
                batch = prepare(session, course, limit)
                if batch is None:
                    return cached.revision
        with site.database.writing() as session:
            if batch is None:
                _start_over(session, course.id, basis)
            elif (revision := _commit(session, batch, basis)) is not None:
                return revision


def rebuild(site: Site, course_id: str) -> None:
    """For a database that was edited by other means than Ardoise."""
    with site.database.writing() as session:
        session.execute(delete(CachedCourseRow).filter_by(course_id=course_id))
    refresh(site, course_id)


def refresh_marks(site: Site) -> bool:
    """A few students at each tick, so that notes do not pile up and a busy class loses no time."""
    with site.database.reading() as session:
        course_ids = execute(session, _STALE_COURSES).scalars()
    for course_id in course_ids:
        refresh(site, course_id, limit=STUDENTS_PER_CHORE)
    return False


def _basis(course: Course) -> str:
    """Publishing a corrected statement leaves it as it is."""
    rules = course.outline.model_dump_json(include={"assignments", "scale", "drop"})
    points = sorted((item.id, str(item.points)) for item in course.items.values())
    return hashlib.sha256(f"{FORMAT} {rules} {points}".encode()).hexdigest()


def _start_over(session: Session, course_id: str, basis: str) -> None:
    cached = session.get(CachedCourseRow, course_id)
    if cached is None:
        # Random, so that a rebuilt cache does not repeat a revision that a reader remembers.
        revision = secrets.randbelow(_REVISIONS)
        session.add(CachedCourseRow(course_id=course_id, basis=basis, revision=revision))
    elif cached.basis != basis:
        cached.basis = basis
    else:
        return
    note_course(session.connection(), course_id)


def _commit(session: Session, batch: Batch, basis: str) -> int | None:
    cached = session.get(CachedCourseRow, batch.course_id)
    if cached is None or cached.basis != basis or not store(session, batch):
        return None
    cached.revision = (cached.revision + 1) % _REVISIONS
    return cached.revision
