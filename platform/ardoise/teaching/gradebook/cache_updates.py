"""What must change in the cache for the students noted as stale."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import IS_ENROLLED, Member, members_where, name_key
from ardoise.base.text import folded
from ardoise.policy.marks.class_marks import class_marks
from ardoise.policy.marks.inputs import WHOLE
from ardoise.runtime.course import Course
from ardoise.storage.bulk import insert_rows
from ardoise.storage.models import Base, EnrolmentRow, Role
from ardoise.storage.models.marks import CachedMarkRow, CachedStudentRow, StaleMarkRow
from ardoise.teaching.gradebook.cells import STORED_COLUMNS, CachedMark
from ardoise.teaching.gradebook.item_cells import ItemCellWriter

MAX_STUDENTS = 30_000
"""A statement takes only so many parameters. The rest of a larger class waits for the next call."""

Values = dict[str, Any]
Row = tuple[object, ...]
_MARK_KEY = ("enrolment_id", "assignment_id")
_STORED_NAMES = tuple(column.key for column in STORED_COLUMNS)
_MARK_COLUMNS = ("course_id", "sort_key", *_MARK_KEY, *_STORED_NAMES, "item_cells")
_STUDENT_COLUMNS = ("course_id", "enrolment_id", "name_key", "group_key", "search_key")


@dataclass(frozen=True)
class Batch:
    course_id: str
    enrolment_ids: Sequence[int]
    notes: frozenset[tuple[int, str]]
    students: list[Row] = field(default_factory=list)
    # Only what differs is written, since students wait while it is.
    old_marks: list[Values] = field(default_factory=list)
    new_marks: list[Row] = field(default_factory=list)


def prepare(session: Session, course: Course, limit: int | None) -> Batch | None:
    """None if nobody is stale. Notes are read first, so the marks are at least as new."""
    notes = _notes(session, course.id)
    if not notes:
        return None
    ids = sorted({enrolment_id for enrolment_id, _ in notes})[: limit or MAX_STUDENTS]
    batch = Batch(course.id, ids, frozenset(note for note in notes if note[0] <= ids[-1]))
    is_student = EnrolmentRow.role == Role.STUDENT
    members = members_where(session, EnrolmentRow.id.in_(ids), IS_ENROLLED, is_student)
    old, writer = _cached_marks(session, ids), ItemCellWriter()
    everyones = class_marks(session, course, members.values())
    for (enrolment_id, member), marks in zip(members.items(), everyones, strict=True):
        batch.students.append(_student_row(course.id, enrolment_id, member))
        cells = [
            (one.assignment.id, CachedMark.of(one), writer.text_of(one))
            for one in marks.assignments
        ]
        for assignment_id, cell, item_cells in [(WHOLE, CachedMark.of_total(marks), ""), *cells]:
            key, stored = (enrolment_id, assignment_id), (*cell.pack(), item_cells)
            if old.get(key) == stored:
                del old[key]
            else:
                batch.new_marks.append((course.id, cell.sort_key, *key, *stored))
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
    _delete(session, StaleMarkRow, notes)
    _delete(session, CachedStudentRow, [{"enrolment_id": each} for each in batch.enrolment_ids])
    _delete(session, CachedMarkRow, batch.old_marks)
    insert_rows(session, CachedStudentRow, _STUDENT_COLUMNS, batch.students)
    insert_rows(session, CachedMarkRow, _MARK_COLUMNS, batch.new_marks)
    return True


def _delete(session: Session, model: type[Base], keys: list[Values]) -> None:
    table = Base.metadata.tables[model.__tablename__]
    if keys:
        is_listed = [column == bindparam(column.name) for column in table.primary_key]
        session.execute(delete(table).where(*is_listed), keys)


def _notes(session: Session, course_id: str) -> set[tuple[int, str]]:
    query = select(StaleMarkRow.enrolment_id, StaleMarkRow.nonce).filter_by(course_id=course_id)
    return {(enrolment_id, nonce) for enrolment_id, nonce in session.execute(query)}


def _cached_marks(session: Session, enrolment_ids: Sequence[int]) -> dict[Any, Any]:
    row = CachedMarkRow
    query = select(row.enrolment_id, row.assignment_id, *STORED_COLUMNS, row.item_cells)
    rows = session.connection().execute(query.where(row.enrolment_id.in_(enrolment_ids)))
    return {each[:2]: each[2:] for each in rows}


def _student_row(course_id: str, enrolment_id: int, member: Member) -> Row:
    account, groups = member.account, folded(" ".join(member.groups))
    searched = folded(f"{account.name} {account.login} {member.number} {member.email}")
    return course_id, enrolment_id, name_key(member), groups, searched
