"""What being stuck means."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

FRUITLESS_ANSWERS = 3
FRUITLESS_TIME = timedelta(minutes=10)


class WorkStatus(StrEnum):
    STUCK = "stuck"
    WORKING = "working"
    DONE = "done"
    """Has solved an exercise, and not begun another."""


@dataclass(frozen=True)
class RecentSubmission:
    id: int
    at: datetime
    score: float | None
    is_unreadable: bool


def fruitless(answers: Sequence[RecentSubmission], since: datetime) -> list[RecentSubmission]:
    """The failed answers sent after `since`, counted from the last best score.

    Code that does not compile counts. An answer that awaits its score does not.
    """
    best = 0.0
    run: list[RecentSubmission] = []
    for answer in answers:
        if answer.score is not None and answer.score > best:
            best, run = answer.score, []
        if answer.at >= since and (answer.score is not None or answer.is_unreadable):
            run.append(answer)
    return [] if best == 1 else run


def going(answers: Sequence[RecentSubmission], since: datetime, last_typed: datetime) -> WorkStatus:
    """Time counts only up to the last keystroke: someone who has left is not stuck."""
    if any(answer.score == 1 for answer in answers):
        return WorkStatus.DONE
    run = fruitless(answers, since)
    is_long = bool(run) and last_typed - run[0].at >= FRUITLESS_TIME
    return WorkStatus.STUCK if is_long or len(run) >= FRUITLESS_ANSWERS else WorkStatus.WORKING
