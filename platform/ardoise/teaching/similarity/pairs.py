"""The stored pairs that a member of staff may see. Every page goes through here."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property

from sqlalchemy import and_, case, select
from sqlalchemy.orm import Session, aliased

from ardoise.accounts.people import Member
from ardoise.base.errors import NotFound
from ardoise.policy import access
from ardoise.policy.teams.authors import authors_of, people_behind
from ardoise.runtime.course import Course, ItemRef
from ardoise.storage.models import AccountRow, SubmissionRow, WorkRow
from ardoise.storage.models.similarity import AnalysisRow, DismissedPairRow, SimilarPairRow
from ardoise.teaching.similarity.findings import Evidence
from ardoise.teaching.similarity.scope import SimilarityScope


@dataclass(frozen=True)
class Author:
    """Of one answer of a pair."""

    student: Member
    """Or a team."""
    other_course: Course | None
    work_id: int
    submission_id: int

    @property
    def people(self) -> frozenset[int]:
        return frozenset(each.account.id for each in people_behind(self.student))


@dataclass(frozen=True)
class Dismissal:
    by: str
    at: datetime


@dataclass(frozen=True)
class SimilarPair:
    place: ItemRef
    first: Author
    second: Author
    likeness: float
    dismissal: Dismissal | None
    stored_evidence: str

    @property
    def work_ids(self) -> tuple[int, int]:
        """Its name, in an address or a dismissal."""
        lower, higher = sorted((self.first.work_id, self.second.work_id))
        return lower, higher

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence.model_validate_json(self.stored_evidence)


def visible_pairs(
    session: Session, scope: SimilarityScope, place: ItemRef | None = None
) -> list[SimilarPair]:
    """The most alike first. The viewer may see the work of both their authors."""

    @cache
    def authors(course_id: str) -> dict[int, Member]:
        course = (
            scope.course if course_id == scope.course.id else scope.other_courses.get(course_id)
        )
        return authors_of(session, course.outline, with_withdrawn=True) if course else {}

    def author(course_id: str, account_id: int, work_id: int, submission_id: int) -> Author | None:
        student, other = authors(course_id).get(account_id), scope.other_courses.get(course_id)
        if student is None or student.is_staff:
            return None
        is_seen = other or access.sees_work_of(scope.context.member, student, submission_id)
        return Author(student, other, work_id, submission_id) if is_seen else None

    wanted = vars(place) if place else {"course_id": scope.course.id}
    analyses = select(AnalysisRow.id).filter_by(**wanted).correlate(None)
    one, two = aliased(WorkRow), aliased(WorkRow)
    sent_one, sent_two = aliased(SubmissionRow), aliased(SubmissionRow)
    is_dismissed = and_(
        DismissedPairRow.lower_work_id == case((one.id < two.id, one.id), else_=two.id),
        DismissedPairRow.higher_work_id == case((one.id < two.id, two.id), else_=one.id),
    )
    query = (
        select(AnalysisRow.assignment_id, AnalysisRow.item_id)
        .add_columns(SimilarPairRow.likeness, SimilarPairRow.evidence)
        .add_columns(AccountRow.name, DismissedPairRow.dismissed_at)
        .add_columns(one.course_id, one.account_id, one.id, sent_one.id)
        .add_columns(two.course_id, two.account_id, two.id, sent_two.id)
        .select_from(AnalysisRow)
        .where(AnalysisRow.id.in_(analyses))
        .join(SimilarPairRow, SimilarPairRow.analysis_id == AnalysisRow.id)
        .join(sent_one, sent_one.id == SimilarPairRow.first_id)
        .join(sent_two, sent_two.id == SimilarPairRow.second_id)
        .join(one, one.id == sent_one.work_id)
        .join(two, two.id == sent_two.work_id)
        .outerjoin(DismissedPairRow, is_dismissed)
        .outerjoin(AccountRow, AccountRow.id == DismissedPairRow.author_id)
        .order_by(SimilarPairRow.likeness.desc(), SimilarPairRow.first_id, SimilarPairRow.second_id)
    )
    pairs = []
    for assignment_id, item_id, likeness, evidence, by, at, *sides in session.execute(query).all():
        first, second = author(*sides[:4]), author(*sides[4:])
        # They may have become teammates since the analysis.
        if first and second and first.people.isdisjoint(second.people):
            where = ItemRef(scope.course.id, assignment_id, item_id)
            dismissal = Dismissal(by, at) if at else None
            pairs.append(SimilarPair(where, first, second, likeness, dismissal, evidence))
    return pairs


def pair_named(pairs: Iterable[SimilarPair], work_ids: tuple[int, int]) -> SimilarPair:
    for pair in pairs:
        if pair.work_ids == work_ids:
            return pair
    raise NotFound
