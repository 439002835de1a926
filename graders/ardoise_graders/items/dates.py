"""Dates and durations as a teacher writes them."""

import re
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from ardoise_graders.items.date_spellings import respelt

_MOMENT = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)"
    r"(?:(?:T| +)(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?) ?(?P<offset>Z|[-+]\d\d:\d\d)?)?"
)
_DURATION = re.compile(r"(?:(?P<hours>\d{1,3}) ?h ?)?(?:(?P<minutes>\d{1,5}) ?(?:m|min|minutes)?)?")


def read_moment(text: str, zone: ZoneInfo, bare_date_means: time) -> datetime:
    """The instant, in UTC. Raises `ValueError`, worded to follow the text."""
    written = _MOMENT.fullmatch(respelt(text))
    if not written:
        raise ValueError("is not a date. Write it as 2027-03-12, or 2027-03-12 18:00.")
    day, hour, rest, offset = written.groups("")
    clock = f"{hour:0>2}{rest}{offset}" if hour else bare_date_means
    try:
        moment = datetime.fromisoformat(f"{day}T{clock}")
        local = moment if moment.tzinfo else moment.replace(tzinfo=zone)
        instant = local.astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"does not exist: {error}.") from None
    if hour and local.utcoffset() != local.replace(fold=1).utcoffset():
        raise ValueError(
            f"is skipped or repeated when the clocks change in {zone}. "
            "Choose another time, or add its offset, such as +01:00."
        )
    return instant


def read_duration(text: str) -> timedelta:
    written = _DURATION.fullmatch(" ".join(text.lower().split()))
    hours, minutes = map(int, written.groups("0")) if written else (0, 0)
    if not hours + minutes:
        raise ValueError("is not a duration. Write minutes, such as 90, or 1h30.")
    return timedelta(hours=hours, minutes=minutes)
