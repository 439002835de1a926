"""Normalises an unambiguous date to the form 2027-03-12 18:00."""

import re
from contextlib import suppress
from datetime import date

from ardoise_graders.kinds.spelling import Spelling

_MONTHS = (
    "january janvier,february fevrier,march mars,april avril,may mai,june juin,july juillet,"
    "august aout,september septembre,october octobre,november novembre,december decembre"
).split(",")
_WEEKDAYS = (
    "monday lundi,tuesday mardi,wednesday mercredi,thursday jeudi,friday vendredi,"
    "saturday samedi,sunday dimanche"
).split(",")

_DAY, _MONTH, _YEAR = (
    r"(?P<day>\d\d?)(?:er|st|nd|rd|th)?",
    r"(?P<month>[a-z]{3,})\.?",
    r"(?P<year>\d{4})",
)
_DATES = tuple(
    re.compile(rf"(?:(?P<weekday>[a-z]{{3,}})\.?[ ,])?{pattern}(?!\d)(?:,|,? ?(?:at|a) )?")
    for pattern in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
        rf"{_DAY}[- ]{_MONTH}[-, ]{_YEAR}",
        rf"{_MONTH} {_DAY}[, ]{_YEAR}",
        rf"{_DAY}[-/.](?P<either>\d\d?)[-/.]{_YEAR}",
    )
)
_FRENCH_HOUR = re.compile(r"(\d\d?) ?h ?(\d\d)?")
_HALF_DAY_HOUR = re.compile(r"(0?[1-9]|1[0-2])(:\d\d(?::\d\d)?)? ?([ap])\.?m\.?")


def respelt(text: str) -> str:
    """The text itself if it is no date. Raises `ValueError` if it could be either of two."""
    plain = Spelling().plain(text)
    for found in filter(None, (pattern.match(plain) for pattern in _DATES)):
        month, day = _month_and_day(found)
        if weekday := found["weekday"]:
            _require_weekday(weekday, int(found["year"]), month, day)
        clock = _clock(plain[found.end() :].strip().removeprefix("t"))
        return f"{found['year']}-{month:02}-{day:02} {clock}".strip() if month else text
    return text


def _month_and_day(found: re.Match[str]) -> tuple[int, int]:
    day = int(found["day"])
    if month := found.groupdict().get("month"):
        return int(month) if month.isdigit() else _number_of(month, _MONTHS), day
    low, high = sorted((day, int(found["either"])))
    if 0 < low < high <= len(_MONTHS):
        year = found["year"]
        raise ValueError(
            f"could be two dates. Write {year}-{low:02}-{high:02} or {year}-{high:02}-{low:02}, "
            "with the month before the day."
        )
    return low, high


def _number_of(word: str, names: list[str]) -> int:
    """From 1. It is 0 unless the word starts exactly one of the names: `jui` starts two."""
    fitting = [number for number, both in enumerate(names, 1) if f" {word}" in f" {both}"]
    return fitting[0] if len(fitting) == 1 else 0


def _require_weekday(word: str, year: int, month: int, day: int) -> None:
    actual = None
    with suppress(ValueError):  # The caller reports a date that does not exist.
        actual = date(year, month, day).isoweekday()
    if actual and actual != _number_of(word, _WEEKDAYS):
        name = _WEEKDAYS[actual - 1].split()[0].capitalize()
        raise ValueError(f"falls on a {name}. Correct the date, or the name of the day.")


def _clock(text: str) -> str:
    if found := _FRENCH_HOUR.fullmatch(text):
        return f"{found[1]}:{found[2] or '00'}"
    if found := _HALF_DAY_HOUR.fullmatch(text):
        return f"{int(found[1]) % 12 + 12 * (found[3] == 'p')}{found[2] or ':00'}"
    return text.upper()
