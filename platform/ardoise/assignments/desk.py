"""An item as one person has it before them."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ardoise import access
from ardoise.access import Entry
from ardoise.accounts.people import Account
from ardoise.assignments import rules
from ardoise.assignments.work import (
    begin_work,
    disguise_for,
    find_work,
    variant_index,
    variant_stamp,
)
from ardoise.catalog.course import Place
from ardoise.errors import Refusal
from ardoise.gradebook.inputs import WHOLE
from ardoise.gradebook.marks import ItemMark, Record, Standing
from ardoise.gradebook.own import own_item_mark, own_record
from ardoise.gradebook.set_aside import set_aside
from ardoise.models import ResultRow, SubmissionRow, WorkRow
from ardoise.site import Site
from ardoise.submissions import attempts
from ardoise.submissions.answers import unpack
from ardoise.submissions.results import is_latest_result
from ardoise_graders.items.course import Mode
from ardoise_graders.items.version import Variant, Version
from ardoise_graders.kinds.base import Answer
from ardoise_graders.kinds.disguise import Disguise
from ardoise_graders.messages import Prose
from ardoise_graders.results import Status


@dataclass(frozen=True)
class Desk:
    entry: Entry
    """The course, member, place, assignment and item, and the `rules` that bind this person."""
    version: Version
    variant: Variant
    """Draw its `statement` and `question`. Its hints and solution are not to be shown as such."""
    disguise: Disguise
    stamp: str
    """For a hidden input, and back to `submit`: it tells which numbers the page showed."""
    draft: Answer
    """The last text saved or submitted, or None."""
    draft_saved_at: datetime | None
    phase: rules.Phase
    attempts_left: int | None
    """None when there is no limit."""
    refusal: Refusal | None
    """Why an answer would be refused now; None when it would be taken."""
    mark: ItemMark
    is_mark_replaced: bool
    """By an override on the whole assignment."""
    set_aside: Standing | None
    """Cancelled, excused or exempt: the page then asks for no answer."""
    hints: tuple[Prose, ...]
    """Those already asked for."""
    hints_left: int
    solution: Prose | None
    """Once it has been revealed."""
    can_reveal_solution: bool
    """There is one, it is allowed, and it is still hidden."""
    can_change_variant: bool


def open_item(site: Site, viewer: Account, place: Place) -> Desk:
    """Raises `NotFound`, or `Refused` before the assignment opens. The variant is stored."""
    with site.database.reading() as session:
        entry = access.enter_item(site, session, viewer, place)
        work = find_work(session, viewer.id, place)
        variants = site.library.version(entry.item.version_id).variants
        if work and (index := variant_index(work, variants)) is not None:
            return lay_desk(site, session, entry, work, index)
    with site.database.writing(account_id=viewer.id) as session:
        return lay_desk(site, session, entry, *begin_work(site, session, entry))


def lay_desk(
    site: Site,
    session: Session,
    entry: Entry,
    work: WorkRow,
    index: int,
    record: Record | None = None,
) -> Desk:
    """The desks of one assignment can share their `own_record`."""
    now, spent = entry.now, attempts_spent(session, entry, work)
    version = site.library.version(entry.item.version_id)
    variant = version.variants[index]
    disguise = disguise_for(site, work.account_id, entry.place, variant)
    record = record or own_record(session, entry)
    mark = own_item_mark(record, entry)
    aside = set_aside(record, entry.assignment.id, entry.item.id)
    refusal = answer_refusal(entry, spent, now)
    hints = variant.hints if access.sees_hints(entry) else ()
    is_allowed = access.sees_solution(entry, spent=spent, is_solved=mark.is_solved)
    solution = variant.solution if is_allowed else None
    is_revealed = work.solution_shown_at is not None
    draft = work.draft if work.parameters == variant.parameters else None
    return Desk(
        entry=entry,
        version=version,
        variant=variant,
        disguise=disguise,
        stamp=variant_stamp(disguise),
        draft=None if draft is None else unpack(draft),
        draft_saved_at=work.draft_saved_at,
        phase=rules.phase(entry.rules, now),
        attempts_left=rules.attempts_left(entry.rules, spent),
        refusal=refusal,
        mark=mark,
        is_mark_replaced=(entry.assignment.id, WHOLE) in record.overrides,
        set_aside=None if entry.member.is_staff else aside,
        hints=hints[: work.hints_shown],
        hints_left=len(hints[work.hints_shown :]),
        solution=solution if is_revealed else None,
        can_reveal_solution=solution is not None and not is_revealed,
        can_change_variant=(
            entry.rules.mode is Mode.PRACTICE
            and refusal is None
            and any(other.parameters != variant.parameters for other in version.variants)
        ),
    )


def attempts_spent(session: Session, entry: Entry, work: WorkRow) -> int:
    """While scores are withheld, a fault of ours gives no attempt back: that would tell of it.

    The answer is graded again later, so its author loses nothing.
    """
    spent = attempts.spent(session, work.id)
    if entry.rules.attempts is None or entry.sees_scores(entry.assignment):
        return spent
    faults = (
        select(func.count())
        .join_from(SubmissionRow, ResultRow, is_latest_result())
        .where(SubmissionRow.work_id == work.id, ~SubmissionRow.is_collected)
        .where(ResultRow.status == Status.ERROR)
    )
    return spent + session.scalars(faults).one()


def answer_refusal(entry: Entry, spent: int, now: datetime) -> Refusal | None:
    if not entry.item.takes_answers:
        return Refusal.TAKES_NO_ANSWER
    return rules.refusal(entry.rules, spent, now)
