"""What an LMS is told of a mark, and when a failure is tried again."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from sqlalchemy import Row

from ardoise.storage.models.lms import GradingProgress, LmsScoreRow
from ardoise.teaching.gradebook.cells import CachedMark

RETRY_DELAYS = tuple(timedelta(minutes=minutes) for minutes in (0.25, 1, 5, 30, 120, 480, 960))
PENDING_DELAY = timedelta(seconds=30)
"""Moodle empties the cell of a pending mark. One that is only being graded is never sent."""


@dataclass(frozen=True)
class Score:
    progress: GradingProgress
    points: Decimal | None = None
    out_of: Decimal | None = None

    @classmethod
    def of(cls, row: LmsScoreRow | Row[*tuple[Any, ...]]) -> "Score":
        points, out_of = (Decimal(text) if text else None for text in (row.points, row.out_of))
        return cls(row.progress, points, out_of)


CLEARED = Score(GradingProgress.CLEARED)


def score_for(cell: CachedMark | None) -> Score:
    """LTI has no word for excused work. A score with no points empties the LMS's cell."""
    if cell is None or cell.is_left_out or not cell.out_of:
        return CLEARED
    if cell.points is None:
        return Score(GradingProgress.PENDING) if cell.is_pending else CLEARED
    progress = GradingProgress.PENDING if cell.is_pending else GradingProgress.GRADED
    return Score(progress, cell.points, cell.out_of)


def next_stamp(last: datetime | None, now: datetime) -> datetime:
    """Moodle wants each timestamp a whole second after the one before."""
    return max(now, last + timedelta(seconds=1)) if last else now


def retry_at(tries: int, now: datetime) -> datetime | None:
    return now + RETRY_DELAYS[tries - 1] if tries <= len(RETRY_DELAYS) else None
