"""What a student can do on an item, short of submitting. Each raises as `open_item` does."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from ardoise import access
from ardoise.accounts.people import Account
from ardoise.assignments.desk import Desk, lay_desk, open_item
from ardoise.assignments.rules import Phase, phase
from ardoise.assignments.work import begin_work
from ardoise.catalog.course import Place
from ardoise.errors import Forbidden, NotFound, Refusal, Refused
from ardoise.models import WorkRow
from ardoise.site import Site
from ardoise.submissions.answers import pack, unpack
from ardoise_graders.kinds.base import Answer
from ardoise_graders.messages import storable
from ardoise_graders.results import Run


@dataclass(frozen=True)
class Sender:
    """The page whose script sends a draft."""

    page: int
    age: timedelta | None = None
    """Since the last key was typed, if a lost connection has held the draft up."""


def save_draft(
    site: Site,
    viewer: Account,
    place: Place,
    answer: Answer,
    sender: Sender | None = None,
    *,
    received_at: datetime | None = None,
) -> datetime:
    """Returns when it was saved. Raises `Refused` once closed, and `OversizedAnswer`."""
    now, draft = received_at or site.clock(), pack(answer)
    with site.database.writing(account_id=viewer.id) as session:
        entry = access.enter_item(site, session, viewer, place, now)
        if phase(entry.rules, now) is Phase.CLOSED:
            raise Refused(Refusal.CLOSED)
        work, _ = begin_work(site, session, entry)
        if sender and work.draft != draft and _is_overtaken(work, sender, now):
            raise Refused(Refusal.NEWER_DRAFT)
        work.draft, work.draft_saved_at = draft, now
        work.draft_page = sender.page if sender else None
    return now


def _is_overtaken(work: WorkRow, sender: Sender, now: datetime) -> bool:
    """A laptop that finds its network again must not undo what was since done on another."""
    if sender.age is None or work.draft_saved_at is None or work.draft_page == sender.page:
        return False
    return work.draft_saved_at > now - sender.age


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
        work.parameters = secrets.choice(others).parameters
        work.draft = work.draft_saved_at = work.solution_shown_at = None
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
