"""The little that sending an answer reads and writes of its `WorkRow`, outside the ORM."""

from datetime import datetime

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from ardoise.access import Entry
from ardoise.assignments.work import live_variant
from ardoise.exams.attendance import attend, is_sitting
from ardoise.models import WorkRow
from ardoise.site import Site
from ardoise.storage.prepared import Prepared, new_id

_KEY = ("course_id", "account_id", "assignment_id", "item_id")
_FIND = Prepared(
    select(WorkRow.id, WorkRow.parameters).filter_by(**{name: bindparam(name) for name in _KEY})
)
_BEGIN = insert(WorkRow)
_UPDATE = Prepared(
    update(WorkRow)
    .filter_by(id=bindparam("work_id"))
    .values({name: bindparam(name) for name in ("parameters", "draft", "draft_saved_at")})
)


def glance_at_work(session: Session, entry: Entry) -> WorkRow | None:
    """A copy, with only its id and parameters."""
    rows = _FIND(session, account_id=entry.member.account.id, **vars(entry.place))
    return WorkRow(id=rows[0][0], parameters=rows[0][1]) if rows else None


def note_answer(
    site: Site, session: Session, entry: Entry, answer: str, at: datetime
) -> tuple[WorkRow, int]:
    """As `begin_work`, and the answer becomes the draft. The row is as `glance_at_work`'s."""
    work = glance_at_work(session, entry)
    index, variant = live_variant(site, entry, work)
    values = {"parameters": variant.parameters, "draft": answer, "draft_saved_at": at}
    if work:
        _UPDATE(session, work_id=work.id, **values)
    else:
        key = {"account_id": entry.member.account.id, **vars(entry.place)}
        work = WorkRow(id=new_id(session, _BEGIN, key | values))
    work.parameters = variant.parameters
    if is_sitting(entry, entry.assignment):
        attend(session, entry, entry.assignment)
    return work, index
