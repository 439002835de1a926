"""Marks as far as a person may see them."""

from dataclasses import replace

from sqlalchemy.orm import Session

from ardoise.policy.access import CourseContext, ItemContext
from ardoise.policy.marks.calculation import course_marks, item_mark, marking_rules
from ardoise.policy.marks.inputs import StudentRecord
from ardoise.policy.marks.records import record_of
from ardoise.policy.marks.values import ItemMark, Marks


def seen_marks(context: CourseContext, record: StudentRecord) -> Marks:
    """An assignment that the viewer may not read yet lists no items."""
    marks = course_marks(context.course, record, context.sees_scores)
    shown = (
        each if context.sees_items(each.assignment) else replace(each, items=())
        for each in marks.assignments
    )
    return replace(marks, assignments=tuple(shown))


def own_marks(session: Session, context: CourseContext) -> Marks:
    return seen_marks(context, record_of(session, context, context.member))


def own_record(session: Session, entry: ItemContext) -> StudentRecord:
    """Good for every item of the entry's assignment."""
    return record_of(session, entry, entry.member, entry.assignment.id)


def own_item_mark(record: StudentRecord, entry: ItemContext) -> ItemMark:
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
