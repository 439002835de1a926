"""A student's actions on an item, other than submitting. Each raises like `open_item`."""

import secrets
from collections.abc import Callable
from datetime import datetime

from sqlalchemy.orm import object_session

from ardoise.accounts.people import Account
from ardoise.base.errors import Forbidden, NotFound, Refusal, Refused
from ardoise.coursework.drafts.saving import REFUSALS, SavingPage, receive_draft
from ardoise.coursework.drafts.shown import find_shown
from ardoise.coursework.drafts.writing import keep_current_draft, set_draft
from ardoise.coursework.exams.saved_answers import holds_an_answer
from ardoise.coursework.item_state import ItemState, build_item_state, open_item
from ardoise.coursework.work import begin_work
from ardoise.policy import access
from ardoise.runtime.course import ItemRef
from ardoise.runtime.grading.answers import pack, unpack
from ardoise.runtime.site import Site
from ardoise.storage.models import WorkRow
from ardoise_graders.base.messages import storable
from ardoise_graders.base.results import Run
from ardoise_graders.question import Answer
from ardoise_graders.sandbox.trace_rows import Trace


def save_draft(
    site: Site, viewer: Account, place: ItemRef, answer: Answer, sender: SavingPage | None = None
) -> datetime:
    """Returns when it was received. Raises `Refused` unless it is saved, and `OversizedAnswer`."""
    shown = find_shown(site, viewer, place, None, None)
    if refusal := REFUSALS.get(receive_draft(site, shown, answer, sender)):
        raise Refused(refusal)
    return shown.entry.now


def run_freely(
    site: Site, viewer: Account, place: ItemRef, source: Answer, expression: str | None = None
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
        return question.run(code, site.sandbox, expression and storable(expression))


def step_through(site: Site, viewer: Account, place: ItemRef, source: Answer, text: str) -> Trace:
    """A free run, recorded line by line. Raises `Refused` if the assignment turns it off."""
    item_state = open_item(site, viewer, place)
    question = item_state.variant.question
    if not question.can_trace:
        raise NotFound
    if not item_state.entry.rules.allows_stepping:
        raise Refused(Refusal.NO_STEPPING)
    code = str(unpack(pack(source)))
    with site.grader.turns.taking(viewer.id):
        return question.trace(code, site.sandbox, storable(text))


def next_hint(site: Site, viewer: Account, place: ItemRef) -> ItemState:
    """Shows one more hint, if one is left."""

    def change(item_state: ItemState, work: WorkRow) -> None:
        if not access.sees_hints(item_state.entry):
            raise Forbidden
        work.hints_shown += min(1, item_state.help.hints_left)

    return _change_work(site, viewer, place, change)


def reveal_solution(site: Site, viewer: Account, place: ItemRef) -> ItemState:
    """Raises `Forbidden` unless `Help.offers_solution`, or it is already shown."""

    def change(item_state: ItemState, work: WorkRow) -> None:
        if not (item_state.help.offers_solution or item_state.help.solution):
            raise Forbidden
        work.solution_shown_at = work.solution_shown_at or site.clock()

    return _change_work(site, viewer, place, change)


def change_variant(site: Site, viewer: Account, place: ItemRef) -> ItemState:
    """Gives a new variant. Raises `Forbidden` unless `Help.offers_variant`."""

    def change(item_state: ItemState, work: WorkRow) -> None:
        if not item_state.help.offers_variant:
            raise Forbidden
        others = [
            each for each in item_state.version.variants if each.parameters != work.parameters
        ]
        if holds_an_answer(item_state.version, item_state.draft) and (
            session := object_session(work)
        ):
            keep_current_draft(session, work)
        work.parameters = secrets.choice(others).parameters
        set_draft(work, None, None)
        work.solution_shown_at = None
        work.hints_shown = 0

    return _change_work(site, viewer, place, change)


def _change_work(
    site: Site, viewer: Account, place: ItemRef, change: Callable[[ItemState, WorkRow], None]
) -> ItemState:
    with site.database.reading() as session:
        entry = access.enter_item(site, session, viewer, place)
    with site.database.writing(account_id=entry.holder_id) as session:
        work, index = begin_work(site, session, entry)
        change(build_item_state(site, session, entry, work, index), work)
    return open_item(site, viewer, place)
