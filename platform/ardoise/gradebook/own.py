"""A person's own marks, as far as they may see them."""

from dataclasses import replace

from sqlalchemy.orm import Session

from ardoise.access import Entry, Seat
from ardoise.gradebook.marks import ItemMark, Marks, Record, course_marks, item_mark, marking_rules
from ardoise.gradebook.records import records_of


def own_marks(session: Session, seat: Seat) -> Marks:
    """An assignment that they may not read yet lists no items."""
    marks = course_marks(seat.course, _own_record(session, seat), seat.sees_scores)
    shown = (
        each if seat.sees_items(each.assignment) else replace(each, items=())
        for each in marks.assignments
    )
    return replace(marks, assignments=tuple(shown))


def own_item_mark(session: Session, entry: Entry) -> ItemMark:
    record = _own_record(session, entry, entry.assignment.id)
    column = (entry.assignment.id, entry.item.id)
    return item_mark(
        entry.item,
        record.facts.get(column, ()),
        marking_rules(record, entry.assignment),
        override=record.overrides.get(column),
        cancellation=record.cancelled.get(column),
        is_withheld=not entry.sees_scores(entry.assignment),
    )


def _own_record(session: Session, seat: Seat, assignment_id: str | None = None) -> Record:
    records = records_of(
        session, seat.course, [seat.member], assignment_id=assignment_id, terms=seat.terms
    )
    return records[seat.member.account.id]
