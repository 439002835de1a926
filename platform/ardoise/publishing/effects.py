"""The effects of a publication that need consent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from ardoise.accounts.people import Member
from ardoise.base.wording import Wording, ngettext, say
from ardoise.policy.marks.calculation import course_marks, item_mark
from ardoise.policy.marks.inputs import StudentRecord
from ardoise.policy.marks.values import AssignmentMark, Marks
from ardoise.policy.rules import Phase, phase
from ardoise.policy.terms import Terms
from ardoise.runtime.course import Course
from ardoise_graders.items.course import Assignment, Mode

STUDENTS_SHOWN = 5
_TOTAL = ""
_MOVING = ("count", "changes", "students")


def subject_of(effect: Wording) -> str:
    """What a teacher consents to: all that it says, but for what moves while students work."""
    lasting = {name: each for name, each in effect.values.items() if name not in _MOVING}
    return repr((effect.template, lasting))


@dataclass(frozen=True)
class Cohort:
    students: Sequence[Member]
    terms: Terms
    records: Sequence[StudentRecord]
    """They may be left out unless the publication `may_change_marks`."""
    redrawn: Sequence[StudentRecord]
    """The same records, with the draws that the publication will store."""

    @property
    def pairs(self) -> list[tuple[StudentRecord, StudentRecord]]:
        return list(zip(self.records, self.redrawn, strict=True))


def effects(old: Course, new: Course, cohort: Cohort, now: datetime) -> list[Wording]:
    found = [*_removed_work(old, new, cohort.records), *_changed_marks(old, new, cohort)]
    for exam in old.outline.assignments:
        if exam.rules.mode is Mode.EXAM:
            found += _altered_exam(old, new, exam, cohort, now)
            found += _revealed_exam(new, exam, cohort)
    return found


def may_change_marks(old: Course, new: Course) -> bool:
    """A new version of an item changes no result: only its points bear on a mark."""
    before, after = ({i: item.points for i, item in each.items.items()} for each in (old, new))
    return old.outline != new.outline or before != after


def _removed_work(old: Course, new: Course, records: Sequence[StudentRecord]) -> Iterator[Wording]:
    for assignment in old.outline.assignments:
        kept = new.assignment(assignment.id)
        for item in old.items_of(assignment):
            if kept and item.id in kept.items:
                continue
            answers = (each.facts.get((assignment.id, item.id), ()) for each in records)
            if count := sum(item_mark(item, each).sent > 0 for each in answers):
                yield ngettext(
                    "{assignment}: {item} is removed, and {count} student answered it.",
                    "{assignment}: {item} is removed, and {count} students answered it.",
                    count,
                    assignment=assignment.id,
                    item=item.id,
                )


def _changed_marks(old: Course, new: Course, cohort: Cohort) -> Iterator[Wording]:
    changes: dict[str, list[Wording]] = {}
    for record, redrawn in cohort.pairs:
        before, after = course_marks(old, record), course_marks(new, redrawn)
        for column, was, becomes in (*_new_points(before, after), *_new_totals(before, after)):
            login = record.member.account.login
            change = say("{login} {old} to {new}", login=login, old=was, new=becomes)
            changes.setdefault(column, []).append(change)
    for column, listed in sorted(changes.items(), key=lambda pair: pair[0] == _TOTAL):
        yield ngettext(
            "{assignment}: the mark of {count} student changes ({changes}).",
            "{assignment}: the mark of {count} students changes ({changes}).",
            len(listed),
            assignment=column or say("Whole course"),
            changes=(*listed[:STUDENTS_SHOWN], *(["…"] if listed[STUDENTS_SHOWN:] else [])),
        )


def _new_points(old: Marks, new: Marks) -> Iterator[tuple[str, object, object]]:
    before, after = _points(old), _points(new)
    for column in before | after:
        if (was := before.get(column, "–")) != (becomes := after.get(column, "–")):
            yield column, was, becomes


def _new_totals(old: Marks, new: Marks) -> Iterator[tuple[str, object, object]]:
    """2 out of 3 is not 2 out of 4. Practice is left free to grow."""
    before = {mark.assignment.id: mark for mark in old.assignments}
    for mark in new.assignments:
        was = before.get(mark.assignment.id)
        if was is None or mark.assignment.rules.mode is Mode.PRACTICE:
            continue
        if mark.points and mark.points == was.points and mark.out_of != was.out_of:
            yield mark.assignment.id, _fraction(was), _fraction(mark)


def _fraction(mark: AssignmentMark) -> Wording:
    return say("{points}/{total}", points=mark.points, total=mark.out_of)


def _points(marks: Marks) -> dict[str, Decimal]:
    points = {each.assignment.id: each.points for each in marks.assignments}
    if any(each is not None for each in points.values()):
        points[_TOTAL] = marks.total
    return {column: each for column, each in points.items() if each is not None}


def _altered_exam(
    old: Course, new: Course, exam: Assignment, cohort: Cohort, now: datetime
) -> Iterator[Wording]:
    kept = new.assignment(exam.id)
    is_same = kept and kept.model_copy(update={"title": exam.title}) == exam
    if kept and is_same and new.items_of(kept) == old.items_of(exam):
        return
    terms = cohort.terms
    rules = [terms.rules_for(student, exam) for student in cohort.students] or [exam.rules]
    if exam.id in terms.uncollected or any(phase(each, now) is Phase.OPEN for each in rules):
        yield say("{exam}: this exam is running, and its items or rules change.", exam=exam.id)


def _revealed_exam(new: Course, exam: Assignment, cohort: Cohort) -> Iterator[Wording]:
    was_sat = any(column[0] == exam.id for record in cohort.records for column in record.facts)
    if not was_sat or cohort.terms.is_released(exam):
        return
    in_the_open = [each for each in new.outline.assignments if each.rules.mode is not Mode.EXAM]
    if any(each.id == exam.id for each in in_the_open):
        yield say("{exam}: it is no longer an exam, so students see their results.", exam=exam.id)
    elif moved := tuple(item for each in in_the_open for item in each.items if item in exam.items):
        yield say(
            "{exam}: marks are not released, yet students could check their answers to {items}.",
            exam=exam.id,
            items=moved,
        )
