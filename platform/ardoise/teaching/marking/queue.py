"""The written answers that a member of staff may mark, item by item."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import Select, or_, select
from sqlalchemy.orm import Session, aliased

from ardoise.accounts.people import Account, Member, members_of
from ardoise.base.errors import NotFound
from ardoise.policy import access
from ardoise.policy.access import CourseContext, ItemContext
from ardoise.policy.marks.cancellations import cancelled_in
from ardoise.policy.marks.inputs import WHOLE
from ardoise.policy.marks.records import overrides_in
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading.results import is_latest_result, was_followed
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, ResultRow, SubmissionRow, WorkRow
from ardoise.storage.models.regrades import MarkingRow
from ardoise.teaching.marking.records import is_latest_marking, unpack_marking
from ardoise.teaching.marking.reweighting import needs_marking_again
from ardoise.teaching.marking.rubrics import written_parts
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Counts


class NotCounted(StrEnum):
    """Why marking an answer leaves its author's mark as it is."""

    CANCELLED = "cancelled"
    SUPERSEDED = "superseded"
    OVERRIDDEN = "overridden"


@dataclass(frozen=True)
class QueuedAnswer:
    submission_id: int
    author: Member
    received_at: datetime
    score: float | None
    """None while it waits."""
    marker: str | None
    not_counted: NotCounted | None


@dataclass(frozen=True)
class ItemQueue:
    entry: ItemContext
    papers: tuple[QueuedAnswer, ...]
    """Oldest first."""

    @property
    def waiting(self) -> list[QueuedAnswer]:
        return [paper for paper in self.papers if paper.score is None]

    def paper(self, submission_id: int | None) -> QueuedAnswer | None:
        return next((paper for paper in self.papers if paper.submission_id == submission_id), None)

    def waiting_after(self, submission_id: int) -> QueuedAnswer | None:
        """Wraps around to those that were skipped."""
        others = [paper for paper in self.waiting if paper.submission_id != submission_id]
        later = [paper for paper in others if paper.submission_id > submission_id]
        return next(iter(later + others), None)


@dataclass(frozen=True)
class Queue:
    context: CourseContext
    piles: tuple[ItemQueue, ...]

    @property
    def waiting(self) -> int:
        return sum(len(pile.waiting) for pile in self.piles)


def open_queue(site: Site, viewer: Account, course_id: str) -> Queue:
    with site.database.reading() as session:
        context = access.enter_course(site, session, viewer, course_id)
        access.require_staff(context.member)
        papers = _papers(session, context, _written_answers(context.course.id))
    piles = (
        ItemQueue(context.at(assignment, item_id), tuple(papers[assignment.id, item_id]))
        for assignment in context.course.outline.assignments
        for item_id in assignment.items
        if papers[assignment.id, item_id]
    )
    return Queue(context, tuple(piles))


def open_item_queue(site: Site, viewer: Account, place: ItemRef) -> ItemQueue:
    with site.database.reading() as session:
        return pile_at(site, session, viewer, place)


def pile_at(site: Site, session: Session, viewer: Account, place: ItemRef) -> ItemQueue:
    context = access.enter_course(site, session, viewer, place.course_id)
    access.require_staff(context.member)
    assignment = context.course.assignment(place.assignment_id)
    if assignment is None or place.item_id not in assignment.items:
        raise NotFound
    here = _written_answers(context.course.id).where(
        WorkRow.assignment_id == assignment.id, WorkRow.item_id == place.item_id
    )
    papers = _papers(session, context, here)[assignment.id, place.item_id]
    return ItemQueue(context.at(assignment, place.item_id), tuple(papers))


def to_mark_again(site: Site, pile: ItemQueue) -> set[int]:
    """Ids of the papers that count, and whose marker never saw some line of the live rubric."""
    entry = pile.entry
    parts = written_parts(site.course_cache.version(entry.item.version_id).variants[0].question)
    counted = {paper.submission_id for paper in pile.papers if not paper.not_counted}
    markings = (
        select(SubmissionRow.id, MarkingRow.content)
        .join_from(WorkRow, SubmissionRow)
        .join(MarkingRow, is_latest_marking())
        .where(*(getattr(WorkRow, key) == value for key, value in vars(entry.place).items()))
    )
    with site.database.reading() as session:
        return {
            sent_id
            for sent_id, content in session.execute(markings)
            if sent_id in counted and needs_marking_again(unpack_marking(content), parts)
        }


_Answers = Select[int, datetime, int, str, str, float | None, str, bool]


def _written_answers(course_id: str) -> _Answers:
    earlier = aliased(ResultRow)
    # The index on the status finds these few among all the course's submissions.
    was_left_to_staff = select(earlier.submission_id).where(earlier.status == Status.PENDING)
    return (
        select(
            SubmissionRow.id,
            SubmissionRow.received_at,
            WorkRow.account_id,
            WorkRow.assignment_id,
            WorkRow.item_id,
            ResultRow.score,
            AccountRow.name,
            was_followed(),
        )
        .join_from(SubmissionRow, WorkRow)
        .join(ResultRow, is_latest_result())
        .outerjoin(MarkingRow, is_latest_marking())
        .outerjoin(AccountRow, AccountRow.id == MarkingRow.marker_id)
        .where(WorkRow.course_id == course_id, SubmissionRow.id.in_(was_left_to_staff))
        .where(or_(ResultRow.status == Status.PENDING, MarkingRow.number.is_not(None)))
        .order_by(SubmissionRow.id)
    )


def _papers(
    session: Session, context: CourseContext, query: _Answers
) -> defaultdict[tuple[str, str], list[QueuedAnswer]]:
    """By assignment id and item id. An answer that can no longer count is not worth marking."""
    papers: defaultdict[tuple[str, str], list[QueuedAnswer]] = defaultdict(list)
    if not (rows := session.execute(query).all()):
        return papers
    students = {
        member.account.id: member
        for member in members_of(session, context.course.id)
        if not member.is_staff and access.sees_work_of(context.member, member)
    }
    cancelled, overrides = (
        cancelled_in(session, context.course.id),
        overrides_in(session, context.course.id),
    )
    assignments = context.course.outline.assignments
    last_counts = {each.id for each in assignments if each.rules.counts is Counts.LAST}
    for sent_id, at, account_id, assignment_id, item_id, score, marker, is_followed in rows:
        key, why = (assignment_id, item_id), None
        if key in cancelled:
            why = NotCounted.CANCELLED
        elif is_followed and assignment_id in last_counts:
            why = NotCounted.SUPERSEDED
        elif overrides[account_id].keys() & {key, (assignment_id, WHOLE)}:
            why = NotCounted.OVERRIDDEN
        # An override may be undone, and its student still reads the marker's comment.
        is_moot = why not in (None, NotCounted.OVERRIDDEN)
        if account_id in students and not (is_moot and score is None):
            papers[key].append(QueuedAnswer(sent_id, students[account_id], at, score, marker, why))
    return papers
