"""Whether a text that a page sends becomes the draft. If it does not, it is kept beside it.

Each page numbers its saves, so they may arrive in any order, and says which draft it last saw, so
it cannot write over another. The rules go by when the request reached the machine.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from ardoise.access import Entry
from ardoise.assignments.rules import Phase, phase
from ardoise.assignments.work import begin_work
from ardoise.drafts.keeping import keep, keep_current_draft
from ardoise.drafts.shown import Shown
from ardoise.errors import Refusal, Refused
from ardoise.exams.attendance import attend, is_sitting
from ardoise.exams.drafts import holds_an_answer
from ardoise.exams.grace import is_in_grace
from ardoise.models import WorkRow
from ardoise.models.drafts import KeptDraftRow, KeptReason
from ardoise.models.terms import SittingRow
from ardoise.site import Site
from ardoise.storage.prepared import Prepared
from ardoise.submissions.answers import answer_stamp, pack, unpack
from ardoise_graders.items.course import Mode
from ardoise_graders.kinds.base import Answer

_OWNER = ("course_id", "account_id", "assignment_id")
_DRAFT = ("draft", "draft_saved_at", "draft_page", "draft_number")
_READ = ("id", "parameters", *_DRAFT)
_FIND = Prepared(
    select(*(getattr(WorkRow, name) for name in _READ)).filter_by(
        **{name: bindparam(name) for name in (*_OWNER, "item_id")}
    )
)
_SAVE = Prepared(
    update(WorkRow)
    .filter_by(id=bindparam("work_id"))
    .values({name: bindparam(name) for name in _DRAFT})
)
_AWAITS_COLLECTION = Prepared(
    select(SittingRow.id).filter_by(collected_at=None, **{name: bindparam(name) for name in _OWNER})
)


class Outcome(StrEnum):
    SAVED = "saved"
    """It is the draft, or a later text of the same page is."""
    CONFLICT = "conflict"
    LATE = "late"
    OTHER_NUMBERS = "other_numbers"


REFUSALS = {
    Outcome.CONFLICT: Refusal.NEWER_DRAFT,
    Outcome.LATE: Refusal.CLOSED,
    Outcome.OTHER_NUMBERS: Refusal.VARIANT_CHANGED,
}


class Choice(StrEnum):
    """What a student has decided, with both texts before them."""

    MINE = "mine"
    OTHER = "other"


@dataclass(frozen=True)
class Sender:
    page: int
    """Drawn at random for each page that is opened."""
    number: int = 0
    """It grows with each change on that page."""
    seen: str = ""
    """The `answer_stamp` of the last draft that the page showed or saved."""
    choice: Choice | None = None


def receive_draft(site: Site, shown: Shown, answer: Answer, sender: Sender | None) -> Outcome:
    """With no sender, it takes the place of any draft.

    Raises `OversizedAnswer`, and `Refused` once anything but an exam has closed.
    """
    entry, text = shown.entry, pack(answer)
    if is_in_grace(entry, entry.assignment):
        entry = replace(entry, now=entry.rules.closes or entry.now)
    with site.database.writing(account_id=entry.member.account.id) as session:
        work = _stored_work(site, session, shown)
        outcome = _judge(entry, shown, work, text, sender)
        if outcome is Outcome.LATE and entry.rules.mode is not Mode.EXAM:
            raise Refused(Refusal.CLOSED)
        if outcome is Outcome.SAVED:
            if not (_is_closed(entry) or _is_outdated(work, sender)):
                _save(session, entry, work, text, sender)
        elif sender and (outcome is Outcome.LATE or holds_an_answer(shown.version, answer)):
            keep(
                session,
                work.id,
                shown.variant.parameters,
                text,
                shown.entry.now,
                _reason(outcome, sender),
                page=sender.page,
                number=sender.number,
            )
    return outcome


def _stored_work(site: Site, session: Session, shown: Shown) -> WorkRow:
    """Most often a copy, outside the ORM."""
    entry = shown.entry
    rows = _FIND(session, account_id=entry.member.account.id, **vars(entry.place))
    work = WorkRow(**dict(zip(_READ, rows[0], strict=True))) if rows else None
    # Numbers that a new version has dropped stay the student's while their page shows them.
    if work and work.parameters == shown.variant.parameters:
        return work
    return begin_work(site, session, entry)[0]


def _judge(entry: Entry, shown: Shown, work: WorkRow, text: str, sender: Sender | None) -> Outcome:
    if work.parameters != shown.variant.parameters:
        return Outcome.OTHER_NUMBERS
    if sender and (text == work.draft or _is_outdated(work, sender)):
        return Outcome.SAVED
    if _is_closed(entry):
        return Outcome.LATE
    if sender is None or work.draft is None:
        return Outcome.SAVED
    if sender.choice is Choice.OTHER:
        return Outcome.CONFLICT
    has_seen = work.draft_page == sender.page or sender.seen == answer_stamp(unpack(work.draft))
    return Outcome.SAVED if has_seen else Outcome.CONFLICT


def _is_closed(entry: Entry) -> bool:
    return phase(entry.rules, entry.now) is Phase.CLOSED


def _is_outdated(work: WorkRow, sender: Sender | None) -> bool:
    if sender is None or work.draft_page != sender.page:
        return False
    return sender.number < (work.draft_number or 0)


def _reason(outcome: Outcome, sender: Sender) -> KeptReason:
    if outcome is Outcome.OTHER_NUMBERS or sender.choice is Choice.OTHER:
        return KeptReason.REPLACED
    return KeptReason.LATE if outcome is Outcome.LATE else KeptReason.CONFLICT


def _save(session: Session, entry: Entry, work: WorkRow, text: str, sender: Sender | None) -> None:
    if sender and sender.choice is Choice.MINE and text != work.draft:
        own = {"work_id": work.id, "page": sender.page, "reason": KeptReason.CONFLICT}
        session.execute(delete(KeptDraftRow).filter_by(**own, accepted_by=None))
        keep_current_draft(session, work)
    _SAVE(
        session,
        work_id=work.id,
        draft=text,
        draft_saved_at=entry.now,
        draft_page=sender.page if sender else None,
        draft_number=sender.number if sender else None,
    )
    # If the bell has been here while this request waited, it must come again.
    owner = {"account_id": entry.member.account.id, **vars(entry.place)}
    if is_sitting(entry, entry.assignment) and not _AWAITS_COLLECTION(session, **owner):
        attend(session, entry, entry.assignment)
