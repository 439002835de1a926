"""Moves every date of `course.yaml` by the same number of days. Times on the clock stay."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from ardoise.base.wording import Declined, say
from ardoise.publishing.editing.yaml_patch import read_nodes
from ardoise_graders.items.date_spellings import respelt
from ardoise_graders.items.dates import read_moment
from ardoise_graders.items.folder import COURSE_FILE, Folder

YEARS = range(1970, 2200)
A_YEAR_OF_WEEKS = timedelta(weeks=52)
_ANCHOR = re.compile(r"(?:&\S+\s+)?")


@dataclass(frozen=True)
class WrittenDate:
    assignment: str
    group: str
    key: str
    moment: datetime
    """In the course's zone."""
    has_time: bool
    span: tuple[int, int]

    def moved(self, by: timedelta) -> datetime:
        """A time that the clocks skip that day becomes the same time an hour on."""
        return (self.moment + by).astimezone(UTC).astimezone(self.moment.tzinfo)


def zone_named(name: str) -> ZoneInfo:
    """Raises `Declined`."""
    known = {zone.lower(): zone for zone in available_timezones()}
    if not (zone := known.get(name.strip().lower().replace(" ", "_") or "utc")):
        raise Declined(say("“{name}” is not a time zone.", name=name[:100]))
    return ZoneInfo(zone)


def read_local(text: str, zone: ZoneInfo) -> tuple[datetime, bool]:
    """And whether it has a time. Raises `Declined`."""
    try:
        moment = read_moment(text, zone, time(12)).astimezone(zone)
    except (ValueError, OverflowError):
        moment = None
    if moment is None or moment.year not in YEARS:
        cause = say(
            "“{text}” is not a date, could be two dates, or is a time that the clocks skip or "
            "repeat. Give another, such as 2027-03-12 18:00.",
            text=text[:100],
        )
        raise Declined(cause)
    return moment, ":" in respelt(text)


def written_dates(text: str) -> list[WrittenDate]:
    """The earliest first. Raises `Declined`."""
    course = _children(read_nodes(text))
    zone, listed = zone_named(_text(course.get("timezone"))), course.get("assignments")
    assignments = listed.value if isinstance(listed, SequenceNode) else ()
    found = (one for each in assignments for one in _dates_of(_children(each), zone))
    return sorted(found, key=lambda each: each.moment)


def shift_to(dates: list[WrittenDate], first_day: str) -> timedelta:
    """What brings the earliest date to that day. Raises `Declined`."""
    if not dates:
        raise Declined(say("This course has no date to shift."))
    try:
        by = date.fromisoformat(first_day) - dates[0].moment.date()
        if all((each.moment + by).year in YEARS for each in dates):
            return by
    except (ValueError, OverflowError):
        pass
    raise Declined(say("Choose the day that the first date moves to."))


def with_dates_shifted(text: str, first_day: str) -> str:
    """Raises `Declined`."""
    dates = written_dates(text)
    by = shift_to(dates, first_day)
    # An alias and its anchor are one text.
    for (start, end), each in sorted({one.span: one for one in dates if by}.items(), reverse=True):
        anchor = _ANCHOR.match(text, start)
        text = text[: anchor.end() if anchor else start] + _spelt(each, by) + text[end:]
    return text


def shift_folder(root: Path, first_day: str) -> None:
    """Raises `Declined` or `BrokenFiles`."""
    path = root / COURSE_FILE
    text = Folder(root).read_text(path) if path.is_file() else ""
    path.write_text(with_dates_shifted(text, first_day), encoding="utf-8")


def _spelt(written: WrittenDate, by: timedelta) -> str:
    moment = written.moved(by)
    if not written.has_time:
        return moment.date().isoformat()
    is_repeated = moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset()
    moment = moment if is_repeated else moment.replace(tzinfo=None)
    return moment.isoformat(" ", "seconds" if moment.second else "minutes")


def _dates_of(assignment: dict[str, Node], zone: ZoneInfo) -> Iterator[WrittenDate]:
    title = _text(assignment.get("title")) or _text(assignment.get("id"))
    groups = [(name, _children(each)) for name, each in _children(assignment.get("groups")).items()]
    for group, keys in [("", assignment), ("", _children(assignment.get("teams"))), *groups]:
        for key in ("opens", "due", "closes", "solutions", "until"):
            if any(map(str.isdigit, text := _text(keys.get(key)))):
                span = keys[key].start_mark.index, keys[key].end_mark.index
                yield WrittenDate(title, group, key, *read_local(text, zone), span)


def _children(node: Node | None) -> dict[str, Node]:
    own = {key.value: each for key, each in node.value} if isinstance(node, MappingNode) else {}
    return _children(own.pop("<<")) | own if "<<" in own else own


def _text(node: Node | None) -> str:
    return node.value if isinstance(node, ScalarNode) else ""
