"""Deadlines and exams as iCalendar (RFC 5545). Nothing in it depends on a score."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from uuid import NAMESPACE_URL, uuid5
from zoneinfo import ZoneInfo

from flask import url_for
from icalendar import Calendar, Event

from ardoise.base.wording import Wording, say
from ardoise.web.shared.agenda import Sheet
from ardoise_graders.items.course import Mode, Rules

LONGEST_EVENT = timedelta(hours=12)
"""An exam that stays open for longer would cover the student's days."""


def calendar_of(sheets: Iterable[Sheet]) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//Ardoise//Deadlines//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", "Ardoise")
    calendar.add("refresh-interval", timedelta(hours=1), parameters={"VALUE": "DURATION"})
    for sheet in sheets:
        for name, summary, start, end in _moments(sheet.rules, sheet.assignment.title):
            calendar.add_component(_event(sheet, name, summary, start, end))
    return bytes(calendar.to_ical())


def _moments(rules: Rules, title: str) -> Iterator[tuple[str, Wording, datetime, datetime | None]]:
    opens, closes = rules.opens, rules.closes
    if rules.mode is not Mode.EXAM:
        if due := rules.due or closes:
            yield "end", say("Due: {title}", title=title), due, None
    elif opens and closes and timedelta(seconds=1) <= closes - opens <= LONGEST_EVENT:
        yield "end", say("Exam: {title}", title=title), opens, closes
    else:
        if opens:
            yield "start", say("Exam opens: {title}", title=title), opens, None
        if closes:
            yield "end", say("Exam closes: {title}", title=title), closes, None


def _event(
    sheet: Sheet, name: str, summary: Wording, start: datetime, end: datetime | None
) -> Event:
    outline = sheet.context.course.outline
    url = url_for(
        "assignments.assignment",
        course_id=outline.id,
        assignment_id=sheet.assignment.id,
        _external=True,
    )
    notes = (each.to(outline.language) for each in _notes(sheet.rules))
    event = Event()
    # The same when a date moves, so that calendars move the event.
    event.add("uid", str(uuid5(NAMESPACE_URL, f"{url}#{name}")))
    event.add("dtstamp", sheet.context.now.astimezone(UTC))
    event.add("dtstart", start.astimezone(UTC))
    if end:
        event.add("dtend", end.astimezone(UTC))
    event.add("summary", f"{summary.to(outline.language)} ({outline.title})")
    event.add("description", "\n".join([*notes, url]))
    event.add("url", url)
    return event


def _notes(rules: Rules) -> Iterator[Wording]:
    if rules.duration:
        yield say("You have {minutes} min.", minutes=rules.duration // timedelta(minutes=1))
    if rules.mode is not Mode.EXAM and rules.due and rules.closes and rules.due < rules.closes:
        closes = rules.closes.astimezone(ZoneInfo(rules.timezone))
        yield say("Late answers are accepted until {moment}.", moment=closes)
