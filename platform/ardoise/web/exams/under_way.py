"""The exams that a student is writing, which their home page puts before all else."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from ardoise.coursework.exams.saved_answers import saved_answers
from ardoise.policy.exam_attendance import is_sitting
from ardoise.runtime.course import Item
from ardoise.runtime.site import Site
from ardoise.web.shared.agenda import Agenda, Sheet

ONE_SESSION = timedelta(hours=12)


@dataclass(frozen=True)
class ExamUnderWay:
    sheet: Sheet
    saved: frozenset[str]
    """Ids of the items with a readable saved answer."""

    @property
    def next_item(self) -> Item | None:
        """The first exercise with no answer yet."""
        left = (each.item for each in self.sheet.exercises if not (each.sent or each.cancellation))
        return next((item for item in left if item.id not in self.saved), None)

    @property
    def is_pressing(self) -> bool:
        """One that stays open for days must not hide the homework that is due tonight."""
        ends_at = self.sheet.rules.closes
        return ends_at is not None and ends_at - self.sheet.context.now < ONE_SESSION


def exams_under_way(site: Site, agendas: Iterable[Agenda]) -> list[ExamUnderWay]:
    """Across all their courses, the pressing ones first."""
    exams = [
        ExamUnderWay(
            sheet, frozenset(saved_answers(site, sheet.context, sheet.assignment).readable)
        )
        for agenda in agendas
        for sheet in agenda.sheets
        if is_sitting(sheet.context, sheet.assignment)
        and sheet.context.terms.sitting(sheet.context.member, sheet.assignment)
    ]
    return sorted(exams, key=lambda exam: not exam.is_pressing)
