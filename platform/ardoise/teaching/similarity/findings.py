"""What an analysis is asked, and what it finds. Both cross between processes as JSON."""

from datetime import datetime

from ardoise.runtime.course import ItemRef
from ardoise_graders.base.frozen import Frozen

MAX_PAIRS = 2000
"""Of one exercise. Storing them holds every other writer up."""


class Request(Frozen):
    place: ItemRef
    other_courses: tuple[str, ...]


class Side(Frozen):
    """One answer of a pair."""

    shared_lines: tuple[tuple[int, int], ...]
    """The first and last line of each stretch, from 1."""
    sent_at: datetime
    """When its author first sent this very text."""
    started_at: datetime
    """When they sent their first attempt."""
    earlier_attempts: int
    appeared_whole: bool
    """It is right at the first attempt, though more were allowed."""
    wrong_attempt_id: int | None = None
    """The submission that got the first of their rare wrong results."""


class Evidence(Frozen):
    first: Side
    """The one that was sent first."""
    second: Side
    comments: tuple[str, ...]
    """That both wrote, and hardly anyone outside their cluster."""
    wrong_results: int
    """How many both got, in any attempt, and hardly anyone outside their cluster."""


class FoundPair(Frozen):
    first_id: int
    second_id: int
    likeness: float
    evidence: str
    """An `Evidence`, as it is stored: the server has no need to unpack it."""


class Findings(Frozen):
    stamp: str
    is_too_short: bool
    is_truncated: bool
    answers: int
    unread: int
    pairs: tuple[FoundPair, ...]
