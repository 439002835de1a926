"""What an assignment's rules mean at a given time."""

import math
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from zoneinfo import ZoneInfo

from ardoise.base.errors import Refusal
from ardoise_graders.items.course import Mode, Rules

_DAY = timedelta(days=1)


class Phase(StrEnum):
    UPCOMING = "upcoming"
    OPEN = "open"
    LATE = "late"
    """Past `due`, and still taking answers."""
    CLOSED = "closed"


def last_instant(rules: Rules, deadline: datetime) -> datetime:
    """The last that is in time. A deadline includes its minute, but an exam's clock is exact."""
    if rules.mode is Mode.EXAM or deadline.second or deadline.microsecond:
        return deadline
    return deadline.replace(second=59, microsecond=999_999)


def phase(rules: Rules, now: datetime) -> Phase:
    closes = rules.closes or rules.due
    if rules.opens and now < rules.opens:
        return Phase.UPCOMING
    if closes and now > last_instant(rules, closes):
        return Phase.CLOSED
    return Phase.LATE if rules.due and now > last_instant(rules, rules.due) else Phase.OPEN


def attempts_left(rules: Rules, spent: int) -> int | None:
    """None when there is no limit."""
    return None if rules.attempts is None else max(0, rules.attempts - spent)


def refusal(rules: Rules, spent: int, now: datetime) -> Refusal | None:
    """Why an answer received now is not taken."""
    match phase(rules, now):
        case Phase.UPCOMING:
            return Refusal.NOT_OPEN
        case Phase.CLOSED:
            return Refusal.CLOSED
    return Refusal.NO_ATTEMPTS if attempts_left(rules, spent) == 0 else None


def days_late(rules: Rules, received_at: datetime) -> int:
    """Days begun since `due`, on the course's clocks: the 25-hour day in October is one day."""
    return day_counter(rules)(received_at) if rules.due and received_at > rules.due else 0


def day_counter(rules: Rules) -> Callable[[datetime], int]:
    """`days_late`, for many answers under the same rules."""
    if rules.due is None:
        return lambda _: 0
    due, zone = last_instant(rules, rules.due), rules.zone
    local_due = due.astimezone(zone)

    def count(received_at: datetime) -> int:
        if received_at <= due:
            return 0
        # Python subtracts two times of one zone as its clocks read them.
        return max(1, math.ceil((received_at.astimezone(zone) - local_due) / _DAY))

    return count


def late_factor(rules: Rules, received_at: datetime) -> Fraction:
    """Share of the points that an answer received then can still earn."""
    return left_after(days_late(rules, received_at), rules.penalty_per_day)


@lru_cache(1024)
def left_after(days: int, penalty_per_day: Decimal) -> Fraction:
    return max(Fraction(0), 1 - days * Fraction(penalty_per_day))


def days_after(moment: datetime, days: int, zone: ZoneInfo) -> datetime:
    """The same time of day, even if the clocks change in between."""
    return (moment.astimezone(zone) + timedelta(days=days)).astimezone(UTC)
