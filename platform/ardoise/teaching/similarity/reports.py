"""What the pages of a course and of an exercise show."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.runtime.course import Item, ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models.similarity import AnalysisRow
from ardoise.teaching.similarity.clusters import clusters_of
from ardoise.teaching.similarity.pairs import Author, SimilarPair, visible_pairs
from ardoise.teaching.similarity.scope import SimilarityScope, open_scope
from ardoise.teaching.similarity.stamps import stamp_of
from ardoise_graders.items.course import Assignment


@dataclass(frozen=True)
class AnalysisStatus:
    finished_at: datetime | None = None
    is_under_way: bool = False
    has_failed: bool = False
    is_out_of_date: bool = False
    is_too_short: bool = False
    is_truncated: bool = False
    answers: int = 0
    unread: int = 0
    other_courses: frozenset[str] = frozenset()
    """Those included, of the ones that the viewer teaches."""


@dataclass(frozen=True)
class Cluster:
    pairs: Sequence[SimilarPair]

    @cached_property
    def authors(self) -> list[Author]:
        """In the order of sending."""
        sent = {}
        for pair in self.pairs:
            told = pair.evidence
            sent[told.first.sent_at, pair.first.submission_id] = pair.first
            sent[told.second.sent_at, pair.second.submission_id] = pair.second
        return [sent[key] for key in sorted(sent)]


@dataclass(frozen=True)
class SimilarityReport:
    place: ItemRef
    assignment: Assignment
    item: Item
    progress: AnalysisStatus
    clusters: Sequence[Cluster]
    """The one with the closest pair first."""
    dismissed: Sequence[SimilarPair]


@dataclass(frozen=True)
class CourseReport:
    exercises: Sequence[SimilarityReport]
    recurring: Sequence[Sequence[SimilarPair]]
    """The pairs of any two people who are alike on several exercises, the most often first."""


def course_report(
    site: Site, viewer: Account, course_id: str
) -> tuple[SimilarityScope, CourseReport]:
    with site.database.reading() as session:
        scope = open_scope(site, session, viewer, course_id)
        by_place = defaultdict(list)
        for pair in visible_pairs(session, scope):
            by_place[pair.place].append(pair)
        analyses = select(AnalysisRow).filter_by(course_id=scope.course.id)
        rows = {(row.assignment_id, row.item_id): row for row in session.scalars(analyses)}
        exercises = []
        for assignment in scope.course.outline.assignments:
            for item in scope.exercises(assignment):
                place = ItemRef(scope.course.id, assignment.id, item.id)
                progress = _progress(session, scope, rows.get((assignment.id, item.id)))
                exercises.append(_report(place, assignment, item, progress, by_place[place]))
    standing = (pair for each in exercises for one in each.clusters for pair in one.pairs)
    return scope, CourseReport(exercises, _recurring(standing))


def exercise_report(
    site: Site, viewer: Account, place: ItemRef
) -> tuple[SimilarityScope, SimilarityReport]:
    with site.database.reading() as session:
        scope = open_scope(site, session, viewer, place.course_id)
        assignment, item = scope.find(place)
        row = session.scalar(select(AnalysisRow).filter_by(**vars(place)))
        pairs = visible_pairs(session, scope, place)
        return scope, _report(place, assignment, item, _progress(session, scope, row), pairs)


def _progress(session: Session, scope: SimilarityScope, row: AnalysisRow | None) -> AnalysisStatus:
    if row is None:
        return AnalysisStatus()
    place = ItemRef(row.course_id, row.assignment_id, row.item_id)
    return AnalysisStatus(
        row.finished_at,
        is_under_way=row.requested_at is not None,
        has_failed=row.requested_at is None and row.tries > 0,
        is_out_of_date=row.finished_at is not None and row.stamp != stamp_of(session, place),
        is_too_short=row.is_too_short,
        is_truncated=row.is_truncated,
        answers=row.answers,
        unread=row.unread,
        other_courses=frozenset(json.loads(row.other_courses)).intersection(scope.other_courses),
    )


def _report(
    place: ItemRef,
    assignment: Assignment,
    item: Item,
    progress: AnalysisStatus,
    pairs: Sequence[SimilarPair],
) -> SimilarityReport:
    standing = [pair for pair in pairs if not pair.dismissal]
    clusters = clusters_of(pair.work_ids for pair in standing)
    grouped = defaultdict(list)
    for pair in standing:
        grouped[id(clusters[pair.first.work_id])].append(pair)
    dismissed = [pair for pair in pairs if pair.dismissal]
    return SimilarityReport(
        place, assignment, item, progress, list(map(Cluster, grouped.values())), dismissed
    )


def _recurring(pairs: Iterable[SimilarPair]) -> list[list[SimilarPair]]:
    """One exercise that is set in two assignments counts once."""
    by_people: dict[frozenset[frozenset[int]], dict[str, SimilarPair]] = defaultdict(dict)
    for pair in pairs:
        people = frozenset({pair.first.people, pair.second.people})
        by_people[people].setdefault(pair.place.item_id, pair)
    several = (list(each.values()) for each in by_people.values() if len(each) > 1)
    return sorted(several, key=len, reverse=True)
