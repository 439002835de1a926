"""What a student can do on an item, short of submitting. Each raises as `open_item` does."""

import secrets
from collections.abc import Callable
from datetime import datetime

from sqlalchemy.orm import object_session

from ardoise import access
from ardoise.accounts.people import Account
from ardoise.assignments.desk import Desk, lay_desk, open_item
from ardoise.assignments.work import begin_work
from ardoise.catalog.course import Place
from ardoise.drafts.keeping import keep_current_draft, set_draft
from ardoise.drafts.saving import REFUSALS, Sender, receive_draft
from ardoise.drafts.shown import find_shown
from ardoise.errors import Forbidden, NotFound, Refused
from ardoise.exams.drafts import holds_an_answer
from ardoise.models import WorkRow
from ardoise.site import Site
from ardoise.submissions.answers import pack, unpack
from ardoise_graders.kinds.base import Answer
from ardoise_graders.messages import storable
from ardoise_graders.results import Run


def save_draft(
    site: Site, viewer: Account, place: Place, answer: Answer, sender: Sender | None = None
) -> datetime:
    """Returns when it was received. Raises `Refused` unless it is saved, and `OversizedAnswer`."""
    shown = find_shown(site, viewer, place, None, None)
    if refusal := REFUSALS.get(receive_draft(site, shown, answer, sender)):
        raise Refused(refusal)
    return shown.entry.now


def run_freely(
    site: Site, viewer: Account, place: Place, source: Answer, expression: str | None = None
) -> Run:
    """Runs code on the examples, or on the student's own call. Nothing is stored or spent.

    Raises `Unreadable`, `OversizedAnswer`, `TooManyRuns` or `SandboxUnavailable`; `NotFound` if
    it is not code.
    """
    question = open_item(site, viewer, place).variant.question
    if not question.can_run:
        raise NotFound
    code = question.read(unpack(pack(source)))
    with site.grader.turns.taking(viewer.id):
        return question.run(code, site.sandbox, storable(expression) if expression else None)


def next_hint(site: Site, viewer: Account, place: Place) -> Desk:
    """Shows one more hint, if one is left."""

    def change(desk: Desk, work: WorkRow) -> None:
        if not access.sees_hints(desk.entry):
            raise Forbidden
        work.hints_shown += min(1, desk.hints_left)

    return _change_work(site, viewer, place, change)


def reveal_solution(site: Site, viewer: Account, place: Place) -> Desk:
    """Raises `Forbidden` unless `Desk.can_reveal_solution`, or it is already shown."""

    def change(desk: Desk, work: WorkRow) -> None:
        if not (desk.can_reveal_solution or desk.solution):
            raise Forbidden
        work.solution_shown_at = work.solution_shown_at or site.clock()

    return _change_work(site, viewer, place, change)


def change_variant(site: Site, viewer: Account, place: Place) -> Desk:
    """Other numbers, on a clean desk. Raises `Forbidden` unless `Desk.can_change_variant`."""

    def change(desk: Desk, work: WorkRow) -> None:
        if not desk.can_change_variant:
            raise Forbidden
        others = [each for each in desk.version.variants if each.parameters != work.parameters]
        if holds_an_answer(desk.version, desk.draft) and (session := object_session(work)):
            keep_current_draft(session, work)
        work.parameters = secrets.choice(others).parameters
        set_draft(work, None, None)
        work.solution_shown_at = None
        work.hints_shown = 0

    return _change_work(site, viewer, place, change)


def _change_work(
    site: Site, viewer: Account, place: Place, change: Callable[[Desk, WorkRow], None]
) -> Desk:
    with site.database.writing(account_id=viewer.id) as session:
        entry = access.enter_item(site, session, viewer, place)
        work, index = begin_work(site, session, entry)
        change(lay_desk(site, session, entry, work, index), work)
    return open_item(site, viewer, place)
