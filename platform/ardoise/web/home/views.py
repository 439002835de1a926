"""The home page, and the files that an item shows."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from flask import Blueprint, Response, render_template

from ardoise.coursework.exams.saved_answers import saved_answers
from ardoise.policy.courses import courses_of, may_start_course, read_asset
from ardoise.policy.exam_attendance import is_sitting
from ardoise.runtime.course import Item, ItemRef
from ardoise.runtime.site import Site
from ardoise.teaching.classlist.joining import is_waiting_to_join
from ardoise.teaching.gradebook.progress import progress
from ardoise.web.shared.agenda import Agenda, Sheet
from ardoise.web.shared.current import current_site
from ardoise.web.shared.login import viewer
from ardoise.web.shared.security import asset_response
from ardoise.web.shared.urls import ITEM_ROUTE

blueprint = Blueprint("home", __name__)
ONE_SESSION = timedelta(hours=12)
DUE_SOON = 5
"""How many deadlines lead the page of a student who has several courses."""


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


@blueprint.get("/")
def home() -> str:
    site, account = current_site(), viewer()
    contexts = courses_of(site, account)
    agendas = [Agenda(progress(site, account, context.course.id)) for context in contexts]
    may_publish = may_start_course(site, account)
    exams = exams_under_way(site, agendas)
    studied = [agenda for agenda in agendas if not agenda.progress.context.member.is_staff]
    due = [sheet for agenda in studied for sheet in agenda.due] if len(agendas) > 1 else []
    return render_template(
        "home/home.html",
        agendas=agendas,
        exams=exams,
        may_publish=may_publish,
        awaits_code=is_waiting_to_join(site, account),
        due_soon=sorted(due, key=lambda sheet: sheet.deadline or sheet.context.now)[:DUE_SOON],
    )


@blueprint.get(f"{ITEM_ROUTE}/assets/<version_id>/<name>")
def asset(version_id: str, name: str, **place: str) -> Response:
    return asset_response(read_asset(current_site(), viewer(), ItemRef(**place), version_id, name))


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
