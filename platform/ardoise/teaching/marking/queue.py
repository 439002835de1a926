"""The answers that a member of staff may mark, item by item."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Select, or_, select, union_all
from sqlalchemy.orm import Session, aliased

from ardoise.accounts.people import Account, Member
from ardoise.base.errors import NotFound
from ardoise.policy import access
from ardoise.policy.access import CourseContext, ItemContext
from ardoise.policy.marks.calculation import item_mark, marking_rules
from ardoise.policy.marks.cancellations import cancellations
from ardoise.policy.marks.inputs import WHOLE
from ardoise.policy.marks.records import overrides_in, records_of
from ardoise.policy.teams.authors import authors_of, people_behind
from ardoise.policy.teams.membership import load_teams
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading.results import is_latest_result, was_followed
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, ResultRow, SubmissionRow, WorkRow
from ardoise.storage.models.regrades import MarkingRow
from ardoise.storage.models.work import HAS_RUBRIC
from ardoise.teaching.gradebook.scope import enter_as_staff
from ardoise.teaching.marking.anonymity import sealed
from ardoise.teaching.marking.records import is_latest_marking
from ardoise.teaching.marking.reweighting import needs_marking_again
from ardoise.teaching.marking.rubrics import Marking, written_parts
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Counts


class NotCounted(StrEnum):
    """Why marking an answer leaves its author's mark as it is."""

    CANCELLED = "cancelled"
    SUPERSEDED = "superseded"
    OUTDONE = "outdone"
    TEAM_CHANGED = "team_changed"
    OVERRIDDEN = "overridden"


@dataclass(frozen=True)
class QueuedAnswer:
    submission_id: int
    key: str
    """Stands for it in addresses: its id, sealed if names are hidden."""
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
    """In the order of their keys: oldest first, unless names are hidden."""

    @property
    def waiting(self) -> list[QueuedAnswer]:
        return [paper for paper in self.papers if paper.score is None]

    def paper(self, key: str | None) -> QueuedAnswer | None:
        return next((paper for paper in self.papers if paper.key == key), None)

    def anonymous(self, site: Site) -> "ItemQueue":
        papers = (replace(each, key=sealed(site, each.submission_id)) for each in self.papers)
        return replace(self, papers=tuple(sorted(papers, key=lambda paper: paper.key)))

    def waiting_after(self, key: str) -> QueuedAnswer | None:
        """Wraps around to those that were skipped."""
        others = [paper for paper in self.waiting if paper.key != key]
        later = [paper for paper in others if (len(paper.key), paper.key) > (len(key), key)]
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
        context = enter_as_staff(site, session, viewer, course_id)
        papers = _papers(session, context, _left_to_staff(context.course.id))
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
    context = enter_as_staff(site, session, viewer, place.course_id)
    assignment = context.course.assignment(place.assignment_id)
    if assignment is None or place.item_id not in assignment.items:
        raise NotFound
    here = _left_to_staff(context.course.id).where(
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
            if sent_id in counted
            and needs_marking_again(Marking.model_validate_json(content), parts)
        }


_Answers = Select[int, datetime, int, str, str, float | None, str, bool, bool, float | None]


def _left_to_staff(course_id: str) -> _Answers:
    earlier = aliased(ResultRow)
    # Two indexes find these few among all the course's submissions.
    was_left_to_staff = union_all(
        select(earlier.submission_id).where(earlier.status == Status.PENDING),
        select(earlier.submission_id).where(earlier.rubric_share.is_not(None)),
    )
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
            HAS_RUBRIC.label("has_rubric"),
            ResultRow.rubric_score,
        )
        .join_from(SubmissionRow, WorkRow)
        .join(ResultRow, is_latest_result())
        .outerjoin(MarkingRow, is_latest_marking())
        .outerjoin(AccountRow, AccountRow.id == MarkingRow.marker_id)
        .where(WorkRow.course_id == course_id, SubmissionRow.id.in_(was_left_to_staff))
        .where(or_(ResultRow.status == Status.PENDING, MarkingRow.number.is_not(None), HAS_RUBRIC))
        .order_by(SubmissionRow.id)
    )


def _papers(
    session: Session, context: CourseContext, query: _Answers
) -> defaultdict[tuple[str, str], list[QueuedAnswer]]:
    """By assignment id and item id. An answer that can no longer count is not worth marking."""
    papers: defaultdict[tuple[str, str], list[QueuedAnswer]] = defaultdict(list)
    if not (rows := session.execute(query).all()):
        return papers
    course = context.course
    students = {
        key: one for key, one in authors_of(session, course.outline).items() if not one.is_staff
    }
    rows = [
        row
        for row in rows
        if row.account_id in students
        and access.sees_work_of(context.member, students[row.account_id], row.id)
    ]
    teams = load_teams(session, course.outline)
    cancelled, overrides = cancellations(session, course.id), overrides_in(session, course.id)
    last_counts = {one.id for one in course.outline.assignments if one.rules.counts is Counts.LAST}
    code_items = {item.id for item in course.items.values() if item.kind == "code"}
    reviewed = _reviewed(session, context, students, rows)
    for sent_id, at, account_id, assignment_id, item_id, score, marker, *more in rows:
        is_followed, has_rubric, rubric_score = more
        if item_id in code_items and not has_rubric:
            continue  # A regrade has taken its rubric away.
        key, why, author = (assignment_id, item_id), None, students[account_id]
        overridden = {key, (assignment_id, WHOLE)}
        people = [one.account.id for one in people_behind(author, sent_id)]
        counts_for = [
            one for one in people if teams.holder(one, assignment_id) in (one, account_id)
        ]
        # What the team sent after someone left does not replace it for them.
        is_carried = any(teams.holder(one, assignment_id) != account_id for one in counts_for)
        is_followed = is_followed and not is_carried
        if key in cancelled:
            why = NotCounted.CANCELLED
        elif not counts_for:
            why = NotCounted.TEAM_CHANGED
        elif is_followed and assignment_id in last_counts and sent_id not in reviewed:
            why = NotCounted.SUPERSEDED
        elif has_rubric and sent_id not in reviewed:
            why = NotCounted.OUTDONE
        elif all(overrides[one].keys() & overridden for one in counts_for):
            why = NotCounted.OVERRIDDEN
        score = rubric_score if has_rubric else score
        # An override may be undone, and its student still reads the marker's comment.
        if score is not None or why in (None, NotCounted.OVERRIDDEN):
            papers[key].append(QueuedAnswer(sent_id, str(sent_id), author, at, score, marker, why))
    return papers


def _reviewed(
    session: Session, context: CourseContext, authors: Mapping[int, Member], rows: Sequence[Any]
) -> set[int]:
    """Ids of the submissions of code that await a review, or that count and have had theirs.

    Their author's mark decides. Overrides are left aside, since they may be undone.
    """
    course, found = context.course, set()
    for assignment in (*course.outline.assignments, course.unpublished):
        sent = (row for row in rows if row.has_rubric and row.assignment_id == assignment.id)
        coders = {one for row in sent for one in people_behind(authors[row.account_id], row.id)}
        if not coders:
            continue
        items = [item for item in course.items_of(assignment) if item.kind == "code"]
        for record in records_of(session, course, coders, assignment_id=assignment.id).values():
            rules = marking_rules(record, assignment)
            for item in items:
                mark = item_mark(item, record.facts.get((assignment.id, item.id), ()), rules)
                if mark.to_review:
                    found.add(mark.to_review.submission_id)
                if mark.counted and mark.counted.rubric_score is not None:
                    found.add(mark.counted.submission_id)
    return found
