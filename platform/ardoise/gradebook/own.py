"""Marks as far as a person may see them."""

from dataclasses import replace

from sqlalchemy.orm import Session

from ardoise.access import Entry, Seat
from ardoise.gradebook.marks import ItemMark, Marks, Record, course_marks, item_mark, marking_rules
from ardoise.gradebook.records import record_of


def seen_marks(seat: Seat, record: Record) -> Marks:
    """An assignment that the viewer may not read yet lists no items."""
    marks = course_marks(seat.course, record, seat.sees_scores)
    shown = (
        each if seat.sees_items(each.assignment) else replace(each, items=())
        for each in marks.assignments
    )
    return replace(marks, assignments=tuple(shown))


def own_marks(session: Session, seat: Seat) -> Marks:
    return seen_marks(seat, record_of(session, seat, seat.member))


def own_record(session: Session, entry: Entry) -> Record:
    """Good for every item of the entry's assignment."""
    return record_of(session, entry, entry.member, entry.assignment.id)


def own_item_mark(record: Record, entry: Entry) -> ItemMark:
    column = (entry.assignment.id, entry.item.id)
    return item_mark(
        entry.item,
        record.facts.get(column, ()),
        marking_rules(record, entry.assignment),
        override=record.overrides.get(column),
        cancellation=record.cancelled.get(column),
        is_withheld=not entry.sees_scores(entry.assignment),
        is_absent=record.is_absent_from(entry.assignment),
    )
