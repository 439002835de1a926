"""When a student's exam ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil

from ardoise_graders.items.course import Rules

GRACE = timedelta(seconds=5)
"""For how long after the end a draft is still accepted."""


@dataclass(frozen=True)
class AddedTime:
    length: timedelta
    granted_at: datetime


@dataclass(frozen=True)
class KeptClock:
    """The end that a student kept when the rules changed during their exam."""

    until: datetime
    """Before extra time and added time, which may yet change."""
    kept_at: datetime


@dataclass(frozen=True)
class Sitting:
    started_at: datetime
    handed_in_at: datetime | None = None
    added_times: tuple[AddedTime, ...] = ()
    """Oldest first."""
    kept: KeptClock | None = None

    @property
    def is_handed_in(self) -> bool:
        """And not reopened since."""
        at = self.handed_in_at
        return at is not None and all(added.granted_at <= at for added in self.added_times)


def extra_time(rules: Rules, share: Fraction) -> timedelta:
    """A share of the exam's length, in whole minutes.

    With no duration, that length runs from the opening to the closing that `rules` has.
    """
    window = rules.closes - rules.opens if rules.opens and rules.closes else timedelta(0)
    return timedelta(minutes=ceil(share * round((rules.duration or window) / timedelta(minutes=1))))


def with_extra_time(rules: Rules, closes: datetime | None, extra: timedelta) -> Rules:
    duration = rules.duration and rules.duration + extra
    return rules.model_copy(update={"duration": duration, "closes": closes and closes + extra})


def exam_end(
    rules: Rules, sitting: Sitting | None, endings: Sequence[datetime], extra: timedelta
) -> datetime | None:
    """The last instant of a student's exam. `endings` cut it short, as handing it in does.

    `rules` include the `extra` time. Time added once the exam is over runs from when it was added.
    """
    if sitting is None:
        return _stopped(rules.closes, endings)
    end, since = unaided_end(rules, sitting, extra), sitting.started_at
    if sitting.kept:
        since = sitting.kept.kept_at
    # An ending that did not apply to them then does not apply later.
    stops = [each for each in endings if each >= since]
    stops += [sitting.handed_in_at] if sitting.handed_in_at else []
    for added in sitting.added_times:
        end = _stopped(end, [stop for stop in stops if stop < added.granted_at])
        stops = [stop for stop in stops if stop >= added.granted_at]
        end = end and max(end, added.granted_at) + added.length
    return _stopped(end, stops)


def unaided_end(rules: Rules, sitting: Sitting, extra: timedelta) -> datetime | None:
    """The end, if no time were added and nothing cut the exam short."""
    end = _earliest(rules.closes, sitting.started_at + rules.duration if rules.duration else None)
    return max(end, sitting.kept.until + extra) if end and sitting.kept else end


def _stopped(end: datetime | None, stops: Sequence[datetime]) -> datetime | None:
    # The instant of a stop is itself too late: marks may be on show by then.
    return _earliest(end, *(stop - timedelta.resolution for stop in stops))


def _earliest(*moments: datetime | None) -> datetime | None:
    return min(filter(None, moments), default=None)
