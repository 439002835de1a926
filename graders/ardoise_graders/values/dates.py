"""Dates, times and durations as text or numbers, to the microsecond."""

import sys
from datetime import date, datetime, time, timedelta
from typing import Any

DATES = frozenset({date, time, datetime, timedelta})


class Timestamp(datetime):
    """pandas' own, where pandas is not loaded."""


class Timedelta(timedelta):
    """pandas' own, where pandas is not loaded."""


def date_fields(value: date | time | timedelta) -> list[Any]:
    pandas = sys.modules.get("pandas")
    is_pandas = isinstance(value, Timestamp | Timedelta) or bool(
        pandas and isinstance(value, pandas.Timestamp | pandas.Timedelta)
    )
    if isinstance(value, timedelta):
        kind = "Timedelta" if is_pandas else "timedelta"
        return [kind, value.days, value.seconds, value.microseconds]
    if isinstance(value, datetime):
        zone = getattr(value.tzinfo, "key", "")
        return ["Timestamp" if is_pandas else "datetime", value.isoformat(), zone]
    return ["date" if isinstance(value, date) else "time", value.isoformat()]


def rebuild_date(fields: list[Any]) -> object:
    """A time zone becomes its offset: finding it by name would read a file."""
    match fields:
        case ["Timedelta" | "timedelta" as kind, int(days), int(seconds), int(microseconds)]:
            return (Timedelta if kind == "Timedelta" else timedelta)(days, seconds, microseconds)
        case ["Timestamp" | "datetime" as kind, str(text), str()]:
            return (Timestamp if kind == "Timestamp" else datetime).fromisoformat(text)
        case ["date", str(text)]:
            return date.fromisoformat(text)
        case ["time", str(text)]:
            return time.fromisoformat(text)
    raise ValueError("not a date")


def without_pandas(value: Timestamp | Timedelta) -> datetime | timedelta:
    if isinstance(value, Timestamp):
        return datetime.combine(value.date(), value.timetz())
    return timedelta(value.days, value.seconds, value.microseconds)
