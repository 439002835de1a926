"""When an item is next due, by the FSRS model of memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from fsrs import Card, Rating, Scheduler


@dataclass(frozen=True)
class Review:
    rating: Rating
    at: datetime


def next_due(reviews: Sequence[Review], now: datetime) -> datetime:
    """What was never revised is due now. What was just forgotten comes back in ten minutes."""
    # With no fuzz, the same reviews always give the same date, so none has to be stored.
    scheduler = Scheduler(learning_steps=[timedelta(minutes=10)], enable_fuzzing=False)
    card = Card(card_id=0, due=now)
    for review in reviews:
        card, _ = scheduler.review_card(card, review.rating, review.at)
    return card.due


def rating_for(score: float, *, had_hint: bool) -> Rating:
    if score < 1:
        return Rating.Again
    return Rating.Hard if had_hint else Rating.Good
