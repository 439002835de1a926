"""When a student's exam ends."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil

from ardoise_graders.items.course import Rules


@dataclass(frozen=True)
class AddedTime:
    length: timedelta
    granted_at: datetime


@dataclass(frozen=True)
class Sitting:
    started_at: datetime
    handed_in_at: datetime | None = None
    added_times: tuple[AddedTime, ...] = ()
    """Oldest first."""


def with_extra_time(rules: Rules, closes: datetime | None, share: Fraction) -> Rules:
    """Both the duration and `closes` grow, by a share of the exam's length, in whole minutes.

    With no duration, that length runs from the opening to the closing that `rules` has.
    """
    window = rules.closes - rules.opens if rules.opens and rules.closes else timedelta(0)
    extra = timedelta(
        minutes=ceil(share * round((rules.duration or window) / timedelta(minutes=1)))
    )
    duration = rules.duration and rules.duration + extra
    return rules.model_copy(update={"duration": duration, "closes": closes and closes + extra})


def bell(rules: Rules, sitting: Sitting | None) -> datetime | None:
    """Time added once the exam is over runs from when it was added."""
    if sitting is None:
        return rules.closes
    end = _earliest(rules.closes, sitting.started_at + rules.duration if rules.duration else None)
    handed_in_at = sitting.handed_in_at
    for added in sitting.added_times:
        if handed_in_at and added.granted_at > handed_in_at:
            end, handed_in_at = _earliest(end, handed_in_at), None
        end = end and max(end, added.granted_at) + added.length
    return stopped(end, handed_in_at)


def stopped(end: datetime | None, at: datetime | None) -> datetime | None:
    """The last instant of an exam that is cut short: `at` itself is already too late."""
    return _earliest(end, at - timedelta.resolution if at else None)


def _earliest(*moments: datetime | None) -> datetime | None:
    return min(filter(None, moments), default=None)
