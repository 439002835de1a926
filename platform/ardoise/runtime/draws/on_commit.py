"""Stores draws in the transaction that publishes an outline or enrols a student.

It listens to every session, so no way of joining a class has to remember them, and no reader
ever has to write.
"""

import json
from collections.abc import Collection

from sqlalchemy import bindparam, delete, event, insert, inspect, select
from sqlalchemy.orm import Session

from ardoise.runtime.draws.stored import new_draws
from ardoise.storage.models import Base, EnrolmentRow, PublicationRow, Role
from ardoise.storage.models.draws import DrawRow
from ardoise_graders.items.course import Outline

_DRAWS = Base.metadata.tables[DrawRow.__tablename__]
_PUBLISHED, _ENROLLED = "draws for a course", "draws for students"


def listen() -> None:
    if not event.contains(Session, "after_flush", _note):
        event.listen(Session, "after_flush", _note)
        event.listen(Session, "before_commit", _store_noted)


def _note(session: Session, _context: object) -> None:
    for row in (*session.new, *session.dirty):
        if isinstance(row, PublicationRow) and row.outline:
            session.info.setdefault(_PUBLISHED, set()).add(row.course_id)
        elif isinstance(row, EnrolmentRow) and _becomes_a_student(row):
            enrolled = session.info.setdefault(_ENROLLED, {})
            enrolled.setdefault(row.course_id, set()).add(row.account_id)


def _becomes_a_student(row: EnrolmentRow) -> bool:
    return Role.STUDENT in inspect(row).attrs.role.history.added


def _store_noted(session: Session) -> None:
    session.flush()
    wanted = session.info.pop(_ENROLLED, {}) | dict.fromkeys(session.info.pop(_PUBLISHED, ()))
    for course_id, account_ids in wanted.items():
        _store(session, course_id, account_ids)


def _store(session: Session, course_id: str, only: Collection[int] | None) -> None:
    # Not through the course cache, which cannot see a publication before its commit.
    outlines = select(PublicationRow.outline).filter_by(course_id=course_id)
    latest = outlines.where(PublicationRow.outline != "").order_by(PublicationRow.id.desc())
    outline = session.scalar(latest.limit(1))
    draws = new_draws(session, Outline.model_validate_json(outline), only) if outline else {}
    if not draws:
        return
    keys = [
        {"course_id": course_id, "account_id": account_id, "assignment_id": assignment_id}
        for account_id, assignment_id in draws
    ]
    rows = [
        key | {"item_ids": json.dumps(draw.items), "former_ids": json.dumps(draw.former)}
        for key, draw in zip(keys, draws.values(), strict=True)
    ]
    is_listed = [column == bindparam(column.name) for column in _DRAWS.primary_key]
    session.execute(delete(_DRAWS).where(*is_listed), keys)
    session.execute(insert(_DRAWS), rows)
