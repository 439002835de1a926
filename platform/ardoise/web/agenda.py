"""A person's progress, arranged to answer "what do I do next, and what is due?"."""

from dataclasses import dataclass

from ardoise.assignments.rules import Phase, attempts_left
from ardoise.catalog.course import Item
from ardoise.gradebook.marks import AssignmentMark, ItemMark
from ardoise.gradebook.progress import Progress
from ardoise.web.question import state_of
from ardoise_graders.items.course import Assignment


@dataclass(frozen=True)
class Sheet:
    """One assignment, as far as the person has got."""

    mark: AssignmentMark
    phase: Phase

    @property
    def assignment(self) -> Assignment:
        return self.mark.assignment

    @property
    def is_open(self) -> bool:
        return self.phase in (Phase.OPEN, Phase.LATE)

    @property
    def exercises(self) -> list[ItemMark]:
        return [each for each in self.mark.items if each.item.points]

    @property
    def done(self) -> int:
        """Solved; or answered, where scores are withheld."""
        is_withheld = self.mark.is_withheld
        return sum(bool(each.sent) if is_withheld else each.is_solved for each in self.exercises)

    @property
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
        awaits_score = mark.is_pending or (self.mark.is_withheld and mark.sent)
        has_attempts = attempts_left(self.assignment.rules, mark.sent) != 0
        return bool(mark.item.points) and has_attempts and not (mark.is_solved or awaits_score)


@dataclass(frozen=True)
class Agenda:
    progress: Progress

    @property
    def sheets(self) -> list[Sheet]:
        marks, phases = self.progress.marks, self.progress.phases
        return [Sheet(mark, phases[mark.assignment.id]) for mark in marks.assignments]

    @property
    def due(self) -> list[Sheet]:
        """What is open and has a deadline, the nearest first."""
        dated = [
            (deadline, index, sheet)
            for index, sheet in enumerate(self.sheets)
            if sheet.is_open
            and (deadline := sheet.assignment.rules.due or sheet.assignment.rules.closes)
        ]
        return [sheet for _, _, sheet in sorted(dated)]

    @property
    def others(self) -> list[Sheet]:
        due = {sheet.assignment.id for sheet in self.due}
        return [sheet for sheet in self.sheets if sheet.assignment.id not in due]

    @property
    def next_sheet(self) -> Sheet | None:
        return next((sheet for sheet in self.due + self.others if sheet.next_item), None)


def mark_state(mark: ItemMark) -> str:
    """The name of the sign that stands for a mark."""
    if mark.sent:
        return "waiting" if mark.is_pending and not mark.is_solved else state_of(mark.score)
    return "todo" if mark.item.points else "reading"
