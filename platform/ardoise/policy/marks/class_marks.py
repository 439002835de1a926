"""The marks of many students at once, equal to those of `course_marks`.

Most work is plain: the best answer counts, and each has a score and no rubric. Its mark depends on
the best score in time and on the late answers that beat it. Students who have these in common
share one `ItemMark`, which thus tells neither which answer counts nor how many were sent. Any
other work is read whole.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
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
from ardoise.policy.marks.plain_work import PlainWork, read_plain_work
from ardoise.policy.marks.records import records_of, records_without_facts
from ardoise.policy.marks.values import AssignmentMark, ItemMark, Marks
from ardoise.policy.rules import day_counter
from ardoise.runtime.course import Course
from ardoise.storage.bulk import large_cache
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Assignment, Counts, Mode, Rules

Records = Mapping[int, StudentRecord]
"""By account id."""


def class_marks(session: Session, course: Course, students: Iterable[Member]) -> list[Marks]:
    """In the order of `students`. Checks no right."""
    records = records_without_facts(session, course, students)
    assignments = course.outline.assignments
    # The database leaves Python free, so one assignment is marked while the next is read.
    with large_cache(session), ThreadPoolExecutor(1) as thread:
        columns = [thread.submit(_read(session, course, each, records)) for each in assignments]
    marks = [column.result() for column in columns]
    return [sum_of_assignments(course, tuple([each[key] for each in marks])) for key in records]


def _read(
    session: Session, course: Course, assignment: Assignment, records: Records
) -> Callable[[], dict[int, AssignmentMark]]:
    """Returns what makes the assignment's marks, by account id, with no more use of the session."""
    plain: Iterable[tuple[int, AssignmentMark]] = ()
    if theirs := _maybe_plain(assignment, records):
        rules = _rules_by_student(assignment, theirs)
        dues = {each.due for each in rules.values() if each.due}
        first_due = min(dues, default=None) if assignment.rules.penalty_per_day else None
        work = read_plain_work(session, course.id, assignment.id, theirs, first_due)
        theirs = {key: each for key, each in theirs.items() if key not in work.others}
        # A generator, so it runs with the function below.
        plain = _plain_marks(course, assignment, theirs, rules, work)
    others = [each.member for key, each in records.items() if key not in theirs]
    whole = records_of(session, course, others, assignment_id=assignment.id) if others else {}
    return lambda: (
        dict(plain) | {key: assignment_mark(course, assignment, one) for key, one in whole.items()}
    )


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
    course: Course,
    assignment: Assignment,
    records: Records,
    rules: Mapping[int, Rules],
    work: PlainWork,
) -> Iterator[tuple[int, AssignmentMark]]:
    if not records:
        return
    distinct = {id(each): each for each in rules.values()}
    items = {item.id: item for item in course.items_of(assignment)}
    cancelled = next(iter(records.values())).cancelled

    def mark_of(item_id: str, facts: Sequence[Fact], account_id: int) -> ItemMark:
        cancellation = cancelled.get((assignment.id, item_id))
        mark = item_mark(items[item_id], facts, rules[account_id], cancellation=cancellation)
        return replace(mark, sent=min(mark.sent, 1), counted=None)

    anyone = next(iter(records))
    columns = {item_id: dict.fromkeys(records, mark_of(item_id, (), anyone)) for item_id in items}
    for item_id, score, account_ids in work.in_time():
        if item_id in items:
            mark = mark_of(item_id, [Fact(Status.GRADED, score)], anyone)
            columns[item_id].update(dict.fromkeys(account_ids, mark))
    shared: dict[object, ItemMark] = {}
    counters = {key: day_counter(each) for key, each in distinct.items()}
    for (item_id, best, key), late in work.late().items():
        if item_id not in items:
            continue
        alike: tuple[object, ...] = (item_id, best)
        for at, score in late:
            alike += (counters[id(rules[key])](at), score)
        if alike not in shared:
            facts = [Fact(Status.GRADED, score, received_at=at) for at, score in late]
            if best is not None:
                facts.insert(0, Fact(Status.GRADED, best))
            shared[alike] = mark_of(item_id, facts, key)
        columns[item_id][key] = shared[alike]
    yield from _sums(assignment, columns, records)


def _sums(
    assignment: Assignment, columns: Mapping[str, Mapping[int, ItemMark]], records: Records
) -> Iterator[tuple[int, AssignmentMark]]:
    """Students who share the mark of each item share their sum."""
    sums: dict[object, AssignmentMark] = {}
    has_draws, every = assignment.has_draws, list(columns.values())
    for key, record in records.items():
        theirs = [columns[each] for each in record.items_in(assignment)] if has_draws else every
        marks = tuple([column[key] for column in theirs])
        if (mark := sums.get(alike := tuple(map(id, marks)))) is None:
            mark = sums[alike] = sum_of_items(assignment, marks)
        yield key, mark
