"""A person's progress, arranged to answer "what do I do next, and what is due?"."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from flask import abort, render_template, url_for

from ardoise.base.errors import Refusal
from ardoise.coursework.exams.saved_answers import saved_answers
from ardoise.coursework.lessons import assignment_steps
from ardoise.coursework.repeats import unsent_items
from ardoise.coursework.work import attempts_by_item
from ardoise.policy.access import CourseContext
from ardoise.policy.marks.calculation import set_aside
from ardoise.policy.marks.inputs import WHOLE, StudentRecord
from ardoise.policy.marks.values import AssignmentMark, ItemMark, MarkStatus
from ardoise.policy.rules import Phase, attempts_left
from ardoise.runtime.course import Item
from ardoise.teaching.gradebook.progress import Progress, progress
from ardoise.web.question.block import state_of
from ardoise.web.shared.current import current_site
from ardoise.web.shared.login import viewer
from ardoise_graders.items.course import Assignment, Mode, Rules


@dataclass(frozen=True)
class Sheet:
    """One assignment, as far as the person has got."""

    mark: AssignmentMark
    context: CourseContext
    spent: Mapping[tuple[str, str], int]
    """Attempts, by assignment id and item id."""
    record: StudentRecord

    def set_aside(self, item_id: str = WHOLE) -> MarkStatus | None:
        """Why the student is no longer asked to do the item, or the whole assignment."""
        if self.context.member.is_staff:
            return None
        return set_aside(self.record, self.assignment.id, item_id)

    def has_attempt_at(self, item_id: str) -> bool:
        spent = self.spent.get((self.assignment.id, item_id), 0)
        return attempts_left(self.rules, spent) != 0

    @cached_property
    def rules(self) -> Rules:
        """With a student's own dates. Staff get the common ones."""
        return self.context.terms.rules_for(self.context.member, self.assignment)

    @cached_property
    def marks(self) -> Mapping[str, ItemMark]:
        """By item id."""
        return {each.item.id: each for each in self.mark.items}

    @cached_property
    def phase(self) -> Phase:
        return self.context.phase_of(self.assignment)

    @property
    def awaits_start(self) -> bool:
        return self.context.barrier(self.assignment) is Refusal.NOT_STARTED

    @property
    def assignment(self) -> Assignment:
        return self.mark.assignment

    @property
    def is_open(self) -> bool:
        return self.phase in (Phase.OPEN, Phase.LATE)

    @cached_property
    def exercises(self) -> list[ItemMark]:
        return [
            each
            for each in self.mark.items
            if each.item.points and not self.set_aside(each.item.id)
        ]

    def done_with(self, saved: Container[str]) -> int:
        """Solved; or, where scores are withheld, sent or among the items with a `saved` answer."""
        if self.mark.is_withheld:
            return sum(bool(each.sent) or each.item.id in saved for each in self.exercises)
        return sum(each.is_solved for each in self.exercises)

    @property
    def deadline(self) -> datetime | None:
        return self.rules.due or self.rules.closes

    @property
    def is_over(self) -> bool:
        """Nothing is left for a student to do. An exam's answers can change until it ends."""
        if self.phase is Phase.CLOSED or self.set_aside():
            return True
        is_exam = self.rules.mode is Mode.EXAM
        return self.is_open and bool(self.exercises) and not (is_exam or self.next_item)

    @cached_property
    def next_item(self) -> Item | None:
        """The first exercise left to do, or the lesson that leads to it if it is untouched."""
        lesson = None
        for each in self.mark.items if self.is_open else ():
            if self._is_left_to_do(each):
                return each.item if each.sent else lesson or each.item
            if each.item.points:
                lesson = None
            elif each.item.kind == "lesson":
                lesson = lesson or each.item
        return None

    def _is_left_to_do(self, mark: ItemMark) -> bool:
        if self.set_aside(mark.item.id) or self.mark.override or mark.override:
            return False
        awaits_score = (mark.is_pending and not mark.to_review) or (
            self.mark.is_withheld and mark.sent
        )
        has_attempts = self.has_attempt_at(mark.item.id)
        return bool(mark.item.points) and has_attempts and not (mark.is_solved or awaits_score)


@dataclass(frozen=True)
class Agenda:
    progress: Progress

    @cached_property
    def sheets(self) -> list[Sheet]:
        context = self.progress.context
        spent = attempts_by_item(current_site(), context)
        return [
            Sheet(mark, context, spent, self.progress.record)
            for mark in self.progress.marks.assignments
        ]

    @property
    def exams_to_start(self) -> list[Sheet]:
        return [sheet for sheet in self.sheets if sheet.awaits_start and not sheet.set_aside()]

    @property
    def due(self) -> list[Sheet]:
        """What is open and has a deadline, the nearest first."""
        over = {sheet.assignment.id for sheet in self.over}
        dated = [
            (deadline, index, sheet)
            for index, sheet in enumerate(self.sheets)
            if sheet.is_open and sheet.assignment.id not in over and (deadline := sheet.deadline)
        ]
        return [sheet for _, _, sheet in sorted(dated)]

    @cached_property
    def over(self) -> list[Sheet]:
        """Staff keep every assignment in view."""
        is_staff = self.progress.context.member.is_staff
        return [] if is_staff else [sheet for sheet in self.sheets if sheet.is_over]

    @property
    def upcoming(self) -> list[Sheet]:
        """What has yet to open, the nearest first."""
        sheets = (each for each in self.sheets if each.phase is Phase.UPCOMING and not each.is_over)
        return sorted(sheets, key=lambda sheet: sheet.rules.opens or sheet.context.now)

    @property
    def others(self) -> list[Sheet]:
        placed = {sheet.assignment.id for sheet in (*self.due, *self.upcoming, *self.over)}
        return [sheet for sheet in self.sheets if sheet.assignment.id not in placed]

    def next_sheet(self, besides: Container[str] = ()) -> Sheet | None:
        sheets = (each for each in self.due + self.others if each.assignment.id not in besides)
        return next((sheet for sheet in sheets if sheet.next_item), None)


def assignment_page(course_id: str, assignment_id: str, *, refusal: str = "") -> str:
    """It is an exam's start page too, and `refusal` says why that exam did not start."""
    site = current_site()
    sheets = Agenda(progress(site, viewer(), course_id)).sheets
    sheet = next((each for each in sheets if each.assignment.id == assignment_id), None)
    if sheet is None:
        abort(404)
    context, assignment = sheet.context, sheet.assignment
    item_ids = [each.item.id for each in sheet.mark.items]
    return render_template(
        "assignments/assignment.html",
        context=context,
        sheet=sheet,
        steps=assignment_steps(site, context.course, assignment, item_ids),
        saved=saved_answers(site, context, assignment),
        unsent=unsent_items(site, context, assignment),
        refusal=refusal,
    )


def assignment_url(course_id: str, assignment_id: str) -> str:
    return url_for("assignments.assignment", course_id=course_id, assignment_id=assignment_id)


def mark_state(mark: ItemMark) -> str:
    """The name of the sign that stands for a mark."""
    if mark.sent:
        return (
            "waiting"
            if mark.is_pending and not (mark.is_solved or mark.to_review)
            else state_of(mark.score)
        )
    return "todo" if mark.item.points else "reading"
