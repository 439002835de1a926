"""What must change in the cache for the students noted as stale."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import IS_ENROLLED, Member, name_key
from ardoise.base.text import folded
from ardoise.policy.marks.calculation import course_marks
from ardoise.policy.marks.records import records_of
from ardoise.runtime.course import Course
from ardoise.storage.models import Base, EnrolmentRow, Role
from ardoise.storage.models.marks import CachedMarkRow, CachedStudentRow, StaleMarkRow
from ardoise.teaching.gradebook.cells import STORED_COLUMNS, CachedMark, cells_of

MAX_STUDENTS = 30_000
"""A statement takes only so many parameters. The rest of a larger class waits for the next call."""

Values = dict[str, Any]
_MARK_KEY = ("enrolment_id", "assignment_id", "item_id")
_STORED_NAMES = tuple(column.key for column in STORED_COLUMNS)


@dataclass(frozen=True)
class Batch:
    course_id: str
    enrolment_ids: Sequence[int]
    notes: frozenset[tuple[int, str]]
    students: list[Values] = field(default_factory=list)
    # Only what differs is written, since students wait while it is.
    old_marks: list[Values] = field(default_factory=list)
    new_marks: list[Values] = field(default_factory=list)


def prepare(session: Session, course: Course, limit: int | None) -> Batch | None:
    """None if nobody is stale. Notes are read first, so the marks are at least as new."""
    notes = _notes(session, course.id)
    if not notes:
        return None
    ids = sorted({enrolment_id for enrolment_id, _ in notes})[: limit or MAX_STUDENTS]
    batch = Batch(course.id, ids, frozenset(note for note in notes if note[0] <= ids[-1]))
    members = _students(session, ids)
    records = records_of(session, course, members.values())
    old = _cached_marks(session, ids)
    for enrolment_id, member in members.items():
        batch.students.append(_student_row(course.id, enrolment_id, member))
        for column, cell in cells_of(course_marks(course, records[member.account.id])):
            key = (enrolment_id, *column)
            if old.get(key) == cell.pack():
                del old[key]
            else:
                batch.new_marks.append(_mark_row(course.id, key, cell))
    batch.old_marks.extend(dict(zip(_MARK_KEY, key, strict=True)) for key in old)
    return batch


def store(session: Session, batch: Batch) -> bool:
    """False, with nothing written, if another refresh has dealt with one of these students."""
    if not batch.notes <= _notes(session, batch.course_id):
        return False
    notes = [
        {"course_id": batch.course_id, "enrolment_id": enrolment_id, "nonce": nonce}
        for enrolment_id, nonce in batch.notes
    ]
    _replace(session, StaleMarkRow, notes, [])
    known = [{"enrolment_id": each} for each in batch.enrolment_ids]
    _replace(session, CachedStudentRow, known, batch.students)
    _replace(session, CachedMarkRow, batch.old_marks, batch.new_marks)
    return True


def _replace(session: Session, model: type[Base], keys: list[Values], rows: list[Values]) -> None:
    table = Base.metadata.tables[model.__tablename__]
    if keys:
        is_listed = [column == bindparam(column.name) for column in table.primary_key]
        session.execute(delete(table).where(*is_listed), keys)
    if rows:
        session.execute(insert(table), rows)


def _notes(session: Session, course_id: str) -> set[tuple[int, str]]:
    query = select(StaleMarkRow.enrolment_id, StaleMarkRow.nonce).filter_by(course_id=course_id)
    return {(enrolment_id, nonce) for enrolment_id, nonce in session.execute(query)}


def _students(session: Session, enrolment_ids: Sequence[int]) -> dict[int, Member]:
    query = select(EnrolmentRow).where(EnrolmentRow.id.in_(enrolment_ids), IS_ENROLLED)
    rows = session.scalars(query.filter_by(role=Role.STUDENT)).unique()
    return {row.id: Member.of(row) for row in rows}


def _cached_marks(session: Session, enrolment_ids: Sequence[int]) -> dict[Any, Any]:
    key = (CachedMarkRow.enrolment_id, CachedMarkRow.assignment_id, CachedMarkRow.item_id)
    query = select(*key, *STORED_COLUMNS).where(CachedMarkRow.enrolment_id.in_(enrolment_ids))
    return {row[:3]: row[3:] for row in session.connection().execute(query)}


def _student_row(course_id: str, enrolment_id: int, member: Member) -> Values:
    account = member.account
    return {
        "course_id": course_id,
        "enrolment_id": enrolment_id,
        "name_key": name_key(member),
        "group_key": folded(" ".join(member.groups)),
        "search_key": folded(f"{account.name} {account.login} {member.number} {member.email}"),
    }


def _mark_row(course_id: str, key: tuple[int, str, str], cell: CachedMark) -> Values:
    values = dict(zip((*_MARK_KEY, *_STORED_NAMES), (*key, *cell.pack()), strict=True))
    return values | {"course_id": course_id, "sort_key": cell.sort_key}
