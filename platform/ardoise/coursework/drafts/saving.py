"""Whether a text that a page sends becomes the draft. If it does not, it is kept beside it.

Each page numbers its saves, so they may arrive in any order, and says which draft it last saw, so
it cannot write over another. The rules go by when the request reached the machine.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from sqlalchemy import bindparam, delete, update
from sqlalchemy.orm import Session

from ardoise.base.errors import Refusal, Refused
from ardoise.coursework.drafts.shown import ShownVariant
from ardoise.coursework.drafts.writing import keep, keep_current_draft
from ardoise.coursework.exams.grace import is_in_grace
from ardoise.coursework.exams.saved_answers import holds_an_answer
from ardoise.coursework.team_work import require_same_team
from ardoise.coursework.work import begin_work, read_work_copy
from ardoise.policy.access import ItemContext
from ardoise.policy.exam_attendance import attend, is_sitting
from ardoise.policy.rules import Phase, phase
from ardoise.runtime.grading.answers import answer_stamp, pack, unpack
from ardoise.runtime.site import Site
from ardoise.storage.models import WorkRow
from ardoise.storage.models.drafts import KeptDraftRow, KeptReason
from ardoise.storage.statements import execute, parameters
from ardoise_graders.items.course import Mode
from ardoise_graders.question import Answer

_SAVE = (
    update(WorkRow)
    .filter_by(id=bindparam("work_id"))
    .values(parameters("draft", "draft_saved_at", "draft_page", "draft_number"))
)


class SaveOutcome(StrEnum):
    SAVED = "saved"
    """It is the draft, or a later text of the same page is."""
    CONFLICT = "conflict"
    LATE = "late"
    OTHER_NUMBERS = "other_numbers"


REFUSALS = {
    SaveOutcome.CONFLICT: Refusal.NEWER_DRAFT,
    SaveOutcome.LATE: Refusal.CLOSED,
    SaveOutcome.OTHER_NUMBERS: Refusal.VARIANT_CHANGED,
}


class ConflictChoice(StrEnum):
    """The student's choice between two conflicting texts."""

    MINE = "mine"
    OTHER = "other"


@dataclass(frozen=True)
class SavingPage:
    page: int
    """Drawn at random for each page that is opened."""
    number: int = 0
    """It grows with each change on that page."""
    seen: str = ""
    """The `answer_stamp` of the last draft that the page showed or saved."""
    choice: ConflictChoice | None = None


def receive_draft(
    site: Site, shown: ShownVariant, answer: Answer, sender: SavingPage | None
) -> SaveOutcome:
    """With no sender, it takes the place of any draft.

    Raises `OversizedAnswer`, and `Refused` once anything but an exam has closed.
    """
    entry, text = shown.entry, pack(answer)
    if is_in_grace(entry, entry.assignment):
        entry = replace(entry, now=entry.rules.closes or entry.now)
    with site.database.writing(account_id=entry.holder_id) as session:
        require_same_team(session, entry)
        work = _stored_work(site, session, shown)
        outcome = _judge(entry, shown, work, text, sender)
        if outcome is SaveOutcome.LATE and entry.rules.mode is not Mode.EXAM:
            raise Refused(Refusal.CLOSED)
        if outcome is SaveOutcome.SAVED:
            if not (_is_closed(entry) or _is_outdated(work, sender)):
                _save(session, entry, work, text, sender)
        elif sender and (outcome is SaveOutcome.LATE or holds_an_answer(shown.version, answer)):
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


def _stored_work(site: Site, session: Session, shown: ShownVariant) -> WorkRow:
    """Most often a copy, outside the ORM."""
    entry = shown.entry
    work = read_work_copy(session, entry)
    # A variant that a new version dropped stays the student's while their page shows it.
    if work and work.parameters == shown.variant.parameters:
        return work
    return begin_work(site, session, entry)[0]


def _judge(
    entry: ItemContext, shown: ShownVariant, work: WorkRow, text: str, sender: SavingPage | None
) -> SaveOutcome:
    if work.parameters != shown.variant.parameters:
        return SaveOutcome.OTHER_NUMBERS
    if sender and (text == work.draft or _is_outdated(work, sender)):
        return SaveOutcome.SAVED
    if _is_closed(entry):
        return SaveOutcome.LATE
    if sender is None or work.draft is None:
        return SaveOutcome.SAVED
    if sender.choice is ConflictChoice.OTHER:
        return SaveOutcome.CONFLICT
    has_seen = work.draft_page == sender.page or sender.seen == answer_stamp(unpack(work.draft))
    return SaveOutcome.SAVED if has_seen else SaveOutcome.CONFLICT


def _is_closed(entry: ItemContext) -> bool:
    return phase(entry.rules, entry.now) is Phase.CLOSED


def _is_outdated(work: WorkRow, sender: SavingPage | None) -> bool:
    if sender is None or work.draft_page != sender.page:
        return False
    return sender.number < (work.draft_number or 0)


def _reason(outcome: SaveOutcome, sender: SavingPage) -> KeptReason:
    if outcome is SaveOutcome.OTHER_NUMBERS or sender.choice is ConflictChoice.OTHER:
        return KeptReason.REPLACED
    return KeptReason.LATE if outcome is SaveOutcome.LATE else KeptReason.CONFLICT


def _save(
    session: Session, entry: ItemContext, work: WorkRow, text: str, sender: SavingPage | None
) -> None:
    if sender and sender.choice is ConflictChoice.MINE and text != work.draft:
        own = {"work_id": work.id, "page": sender.page, "reason": KeptReason.CONFLICT}
        session.execute(delete(KeptDraftRow).filter_by(**own, accepted_by=None))
        keep_current_draft(session, work)
    execute(
        session,
        _SAVE,
        work_id=work.id,
        draft=text,
        draft_saved_at=entry.now,
        draft_page=sender.page if sender else None,
        draft_number=sender.number if sender else None,
    )
    # If auto-submit ran while this request waited, it must run again.
    if is_sitting(entry, entry.assignment):
        attend(session, entry, entry.assignment)
