"""Keeps a text that would otherwise be lost, so that its author can take it back."""

from datetime import datetime

from sqlalchemy import bindparam, literal, select
from sqlalchemy.orm import Session

from ardoise.storage.models import SubmissionRow, WorkRow
from ardoise.storage.models.drafts import KeptDraftRow, KeptReason
from ardoise.storage.statements import execute

MAX_KEPT_DRAFTS = 20
"""For one person and one item. The oldest goes first."""

_COMPARED_SUBMISSIONS = 50
"""A draft that was submitted before these costs only a needless copy."""

_RECENT = (
    select(SubmissionRow.answer)
    .filter_by(work_id=bindparam("work_id"))
    .order_by(SubmissionRow.id.desc())
    .limit(_COMPARED_SUBMISSIONS)
    .subquery()
)
_SUBMITTED = select(literal(1)).where(_RECENT.c.answer == bindparam("answer")).limit(1)


def keep_current_draft(session: Session, work: WorkRow) -> None:
    """Call it before replacing the draft. A submitted draft needs no copy."""
    if work.draft is None or work.draft_saved_at is None:
        return
    if not execute(session, _SUBMITTED, work_id=work.id, answer=work.draft).all():
        keep(session, work.id, work.parameters, work.draft, work.draft_saved_at)


def set_draft(work: WorkRow, answer: str | None, at: datetime | None) -> None:
    """Saved as from no page, so every page must see it before overwriting it."""
    work.draft, work.draft_saved_at = answer, at
    work.draft_page = work.draft_number = None


def keep(
    session: Session,
    work_id: int,
    parameters: bytes | None,
    answer: str,
    at: datetime,
    reason: KeptReason = KeptReason.REPLACED,
    *,
    page: int | None = None,
    number: int = 0,
) -> None:
    """A page that goes on typing has one row, which holds the text with its highest number."""
    query = select(KeptDraftRow).filter_by(work_id=work_id).order_by(KeptDraftRow.id.desc())
    rows = [row for row in session.scalars(query) if row.accepted_by is None]
    peers = [row for row in rows if row.parameters == parameters]
    own = next((row for row in peers if page is not None and row.page == page), None)
    if own and number < (own.number or 0):
        return
    if own and own.answer == answer:
        # A retry must not hide when the text first arrived.
        own.number, own.reason = number, reason
        return
    for row in peers:
        if row is own or row.answer == answer:
            rows.remove(row)
            session.delete(row)
    for row in rows[MAX_KEPT_DRAFTS - 1 :]:
        session.delete(row)
    row = KeptDraftRow(work_id=work_id, parameters=parameters, answer=answer, saved_at=at)
    row.reason, row.page, row.number = reason, page, number
    session.add(row)
