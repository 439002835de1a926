"""What one person has to revise: the cards that they met, and the questions that they missed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from fsrs import Card, Rating, Scheduler
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.policy import access
from ardoise.policy.access import CourseContext, ItemContext
from ardoise.runtime.course import UNPUBLISHED
from ardoise.runtime.grading.results import is_latest_result
from ardoise.runtime.site import Site
from ardoise.storage.models import AttemptRow, ResultRow, ReviewRow, SubmissionRow, WorkRow

# Too long for a minute's revision, or not graded on the spot.
_LEFT_OUT = ("code", "written", "file", "lesson")


@dataclass(frozen=True)
class Topic:
    entry: ItemContext
    parameters: bytes | None
    """The numbers that the person had in the course, which revision avoids."""
    reviews: int
    due: datetime

    @property
    def is_card(self) -> bool:
        return self.entry.item.kind == "card"


@dataclass(frozen=True)
class Deck:
    context: CourseContext
    topics: tuple[Topic, ...]
    """The soonest due first."""

    @property
    def due(self) -> list[Topic]:
        return [topic for topic in self.topics if topic.due <= self.context.now]

    @property
    def next_due(self) -> datetime | None:
        return next((topic.due for topic in self.topics if topic.due > self.context.now), None)


def open_deck(site: Site, viewer: Account, course_id: str) -> Deck:
    with site.database.reading() as session:
        context = access.enter_course(site, session, viewer, course_id)
        reviews = _reviews(session, context)
        found = {entry.item.id: (entry, work) for entry, work in _revisable(session, context)}
    topics = [
        Topic(
            entry, work.parameters, len(reviews[item_id]), next_due(reviews[item_id], context.now)
        )
        for item_id, (entry, work) in found.items()
    ]
    return Deck(context, tuple(sorted(topics, key=lambda topic: topic.due)))


def _revisable(session: Session, context: CourseContext) -> Iterator[tuple[ItemContext, WorkRow]]:
    scores = func.min(ResultRow.score), func.max(ResultRow.score)
    standings = (
        select(WorkRow, func.count(AttemptRow.number), *scores)
        .outerjoin(SubmissionRow, SubmissionRow.work_id == WorkRow.id)
        .outerjoin(AttemptRow, AttemptRow.submission_id == SubmissionRow.id)
        .outerjoin(ResultRow, is_latest_result())
        .where(
            WorkRow.course_id == context.course.id,
            context.terms.teams.work_of(context.member.account.id),
        )
        .group_by(WorkRow.id)
        .order_by(WorkRow.id)
    )
    own = {each.id: set(context.item_ids(each)) for each in context.course.outline.assignments}
    for work, spent, worst, best in session.execute(standings):
        assignment = context.course.assignment(work.assignment_id)
        if assignment is None or assignment.id == UNPUBLISHED:
            continue
        item = context.course.items[work.item_id] if work.item_id in own[assignment.id] else None
        is_missed = worst is not None and worst < 1
        if item and item.kind not in _LEFT_OUT and (is_missed or item.kind == "card"):
            entry = context.at(assignment, item.id)
            if access.sees_in_revision(entry, spent=spent, is_solved=best == 1):
                yield entry, work


def _reviews(session: Session, context: CourseContext) -> dict[str, list[ReviewRow]]:
    rows = select(ReviewRow).filter_by(
        course_id=context.course.id, account_id=context.member.account.id
    )
    reviews = defaultdict(list)
    for row in session.scalars(rows.order_by(ReviewRow.number)):
        reviews[row.item_id].append(row)
    return reviews


def next_due(reviews: Sequence[ReviewRow], now: datetime) -> datetime:
    """What was never revised is due now. What was just forgotten comes back in ten minutes."""
    # With no fuzz, the same reviews always give the same date, so none has to be stored.
    scheduler = Scheduler(learning_steps=[timedelta(minutes=10)], enable_fuzzing=False)
    card = Card(card_id=0, due=now)
    for review in reviews:
        card, _ = scheduler.review_card(card, Rating(review.rating), review.reviewed_at)
    return card.due


def rating_for(score: float, *, had_hint: bool) -> Rating:
    if score < 1:
        return Rating.Again
    return Rating.Hard if had_hint else Rating.Good
