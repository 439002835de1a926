"""The little that sending an answer reads and writes of its `WorkRow`, outside the ORM."""

from datetime import datetime

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from ardoise.coursework.drafts.keeping import keep_current_draft
from ardoise.coursework.work import live_variant
from ardoise.policy.access import ItemContext
from ardoise.policy.exam_attendance import attend, is_sitting
from ardoise.runtime.site import Site
from ardoise.storage.models import WorkRow
from ardoise.storage.prepared import PreparedStatement, new_id

_KEY = ("course_id", "account_id", "assignment_id", "item_id")
_READ = ("id", "parameters", "draft", "draft_saved_at")
_WRITTEN = ("parameters", "draft", "draft_saved_at", "draft_page", "draft_number")
_FIND = PreparedStatement(
    select(*(getattr(WorkRow, name) for name in _READ)).filter_by(
        **{name: bindparam(name) for name in _KEY}
    )
)
_BEGIN = insert(WorkRow)
_UPDATE = PreparedStatement(
    update(WorkRow)
    .filter_by(id=bindparam("work_id"))
    .values({name: bindparam(name) for name in _WRITTEN})
)


def glance_at_work(session: Session, entry: ItemContext) -> WorkRow | None:
    """A copy, with only its id, parameters and draft."""
    rows = _FIND(session, account_id=entry.member.account.id, **vars(entry.place))
    return WorkRow(**dict(zip(_READ, rows[0], strict=True))) if rows else None


def note_answer(
    site: Site, session: Session, entry: ItemContext, answer: str, at: datetime, *, is_saved: bool
) -> tuple[WorkRow, int]:
    """As `begin_work`, and the answer becomes the draft. The row is as `glance_at_work`'s.

    If it `is_saved` already, as a page's is, the draft is left alone: it may be newer by now.
    """
    work = glance_at_work(session, entry)
    index, variant = live_variant(site, entry, work)
    values = {"parameters": variant.parameters, "draft": answer, "draft_saved_at": at}
    if work is None:
        key = {"account_id": entry.member.account.id, **vars(entry.place)}
        work = WorkRow(id=new_id(session, _BEGIN, key | values))
    elif not (is_saved and work.parameters == variant.parameters):
        if work.draft != answer:
            keep_current_draft(session, work)
        _UPDATE(session, work_id=work.id, draft_page=None, draft_number=None, **values)
    work.parameters = variant.parameters
    if is_sitting(entry, entry.assignment):
        attend(session, entry, entry.assignment)
    return work, index
