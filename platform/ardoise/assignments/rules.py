"""What an assignment's rules mean at a given time."""

from datetime import datetime
from enum import StrEnum

from ardoise.errors import Refusal
from ardoise_graders.items.course import Rules


class Phase(StrEnum):
    UPCOMING = "upcoming"
    OPEN = "open"
    LATE = "late"
    """Past `due`, and still taking answers."""
    CLOSED = "closed"


def phase(rules: Rules, now: datetime) -> Phase:
    """An answer received at the very instant of a deadline is in time."""
    closes = rules.closes or rules.due
    if rules.opens and now < rules.opens:
        return Phase.UPCOMING
    if closes and now > closes:
        return Phase.CLOSED
    return Phase.LATE if rules.due and now > rules.due else Phase.OPEN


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
