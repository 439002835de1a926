"""The marks of many students at once, equal to those of `course_marks`.

Most work is plain: the best answer counts, and each has a score and no rubric. Its mark depends on
the best score in time and on the late answers that beat it. Students who have these in common
share one `ItemMark`, which thus tells neither which answer counts nor how many were sent. Any
other work is read whole.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from sqlalchemy.orm import Session

from ardoise.accounts.people import Member
from ardoise.policy.marks.calculation import (
    assignment_mark,
    item_mark,
    marking_rules,
    sum_of_assignments,
    sum_of_items,
)
from ardoise.policy.marks.inputs import Fact, StudentRecord
from ardoise.policy.marks.plain_work import read_plain_work
from ardoise.policy.marks.records import records_of, records_without_facts
from ardoise.policy.marks.values import AssignmentMark, ItemMark, Marks
from ardoise.policy.rules import day_counter
from ardoise.runtime.course import Course
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Assignment, Counts, Mode, Rules

Records = Mapping[int, StudentRecord]
"""By account id."""


def class_marks(session: Session, course: Course, students: Iterable[Member]) -> list[Marks]:
    """In the order of `students`. Checks no right."""
    records = records_without_facts(session, course, students)
    columns = [_column(session, course, each, records) for each in course.outline.assignments]
    return [sum_of_assignments(course, tuple([each[key] for each in columns])) for key in records]


def _column(
    session: Session, course: Course, assignment: Assignment, records: Records
) -> dict[int, AssignmentMark]:
    marks = dict(_plain_marks(session, course, assignment, _maybe_plain(assignment, records)))
    if others := [each.member for key, each in records.items() if key not in marks]:
        for key, record in records_of(session, course, others, assignment_id=assignment.id).items():
            marks[key] = assignment_mark(course, assignment, record)
    return marks


def _maybe_plain(assignment: Assignment, records: Records) -> Records:
    rules = assignment.rules
    if assignment.teams or rules.mode is Mode.EXAM or rules.counts is not Counts.BEST:
        return {}
    return {
        key: record
        for key, record in records.items()
        if not (record.overrides and any(each == assignment.id for each, _ in record.overrides))
    }


def _rules_by_student(assignment: Assignment, records: Records) -> dict[int, Rules]:
    """Students with no extension of their own share the rules of their groups."""
    granted = next(iter(records.values())).terms.extensions.get(assignment.id, ())
    extended = {each.account_id for each in granted}
    shared: dict[object, Rules] = {}
    rules = {}
    for key, record in records.items():
        alike = key if key in extended else record.member.groups
        if alike not in shared:
            shared[alike] = marking_rules(record, assignment)
        rules[key] = shared[alike]
    return rules


def _plain_marks(
    session: Session, course: Course, assignment: Assignment, records: Records
) -> Iterator[tuple[int, AssignmentMark]]:
    if not records:
        return
    rules = _rules_by_student(assignment, records)
    distinct = {id(each): each for each in rules.values()}
    dues = (each.due for each in distinct.values() if each.due)
    first_due = min(dues, default=None) if assignment.rules.penalty_per_day else None
    work = read_plain_work(session, course.id, assignment.id, records, first_due)
    items = {item.id: item for item in course.items_of(assignment)}
    cancelled = next(iter(records.values())).cancelled

    def mark_of(item_id: str, facts: Sequence[Fact], account_id: int) -> ItemMark:
        cancellation = cancelled.get((assignment.id, item_id))
        mark = item_mark(items[item_id], facts, rules[account_id], cancellation=cancellation)
        return replace(mark, sent=min(mark.sent, 1), counted=None)

    blank = {item_id: mark_of(item_id, (), next(iter(records))) for item_id in items}
    own = {key: blank.copy() for key in records if key not in work.others}
    shared: dict[object, ItemMark] = {}
    counters = {key: day_counter(each) for key, each in distinct.items()}
    for work_id, account_id, item_id, best, _ in work.rows:
        if account_id not in own or item_id not in items:
            continue
        alike: tuple[object, ...] = (item_id, best)
        if late := work.late.get(work_id, ()):
            days_late = counters[id(rules[account_id])]
            for at, score in late:
                alike += (days_late(at), score)
        if (mark := shared.get(alike)) is None:
            facts = [Fact(Status.GRADED, score, received_at=at) for at, score in late]
            if best is not None:
                facts.insert(0, Fact(Status.GRADED, best))
            mark = shared[alike] = mark_of(item_id, facts, account_id)
        own[account_id][item_id] = mark
    has_draws = assignment.has_draws
    for key, marks in own.items():
        drawn = map(marks.__getitem__, records[key].items_in(assignment)) if has_draws else None
        yield key, sum_of_items(assignment, tuple(drawn or marks.values()))
