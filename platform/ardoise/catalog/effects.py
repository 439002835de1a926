"""What a publication would do that cannot go unasked."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from decimal import Decimal

from ardoise.assignments.rules import Phase, phase
from ardoise.catalog.course import Course
from ardoise.gradebook.marks import Facts, course_marks, item_mark
from ardoise_graders.items.course import Assignment, Mode

STUDENTS_SHOWN = 5


def effects(old: Course, new: Course, facts: Mapping[str, Facts], now: datetime) -> list[str]:
    """`facts` are the students', by login."""
    return [
        *_removed_work(old, new, facts),
        *_changed_marks(old, new, facts),
        *(text for exam in old.outline.assignments for text in _exam(old, new, exam, facts, now)),
    ]


def students(count: int) -> str:
    return f"{count} student{'' if count == 1 else 's'}"


def _removed_work(old: Course, new: Course, facts: Mapping[str, Facts]) -> Iterator[str]:
    for assignment in old.outline.assignments:
        kept = new.assignment(assignment.id)
        for item in old.items_of(assignment):
            if kept and item.id in kept.items:
                continue
            answers = (each.get((assignment.id, item.id), ()) for each in facts.values())
            if count := sum(item_mark(item, each).sent > 0 for each in answers):
                yield f"{assignment.id}: {item.id} is removed, and {students(count)} answered it."


def _changed_marks(old: Course, new: Course, facts: Mapping[str, Facts]) -> Iterator[str]:
    changes: dict[str, list[str]] = {}
    for login, own in sorted(facts.items()):
        before, after = _points(old, own), _points(new, own)
        for assignment_id in before | after:
            was, becomes = before.get(assignment_id, "none"), after.get(assignment_id, "none")
            if was != becomes:
                changes.setdefault(assignment_id, []).append(f"{login} {was} to {becomes}")
    for assignment_id, listed in changes.items():
        shown = ", ".join(listed[:STUDENTS_SHOWN]) + (", …" if listed[STUDENTS_SHOWN:] else "")
        yield f"{assignment_id}: the mark of {students(len(listed))} changes ({shown})."


def _points(course: Course, facts: Facts) -> dict[str, Decimal]:
    marks = course_marks(course, facts).assignments
    return {mark.assignment.id: points for mark in marks if (points := mark.points) is not None}


def _exam(
    old: Course, new: Course, exam: Assignment, facts: Mapping[str, Facts], now: datetime
) -> Iterator[str]:
    if exam.rules.mode is not Mode.EXAM:
        return
    kept = new.assignment(exam.id)
    is_running = phase(exam.rules, now) in (Phase.OPEN, Phase.LATE)
    is_same = kept and kept.rules == exam.rules and new.items_of(kept) == old.items_of(exam)
    if is_running and not is_same:
        yield f"{exam.id}: this exam is running, and its items or rules change."
    was_sat = any(assignment_id == exam.id for own in facts.values() for assignment_id, _ in own)
    if was_sat and kept and kept.rules.mode is not Mode.EXAM:
        yield f"{exam.id}: it is no longer an exam, so students see their results."
