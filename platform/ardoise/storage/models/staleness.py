"""Records whose marks a write may change, in that write's own transaction.

It listens to every engine, so no writer has to remember the cache. A high-water mark would not do:
on PostgreSQL, ids are not committed in order.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Delete,
    Engine,
    Insert,
    Integer,
    Select,
    String,
    Update,
    bindparam,
    event,
    insert,
    select,
    true,
    union_all,
)
from sqlalchemy.orm import aliased

from ardoise.storage.models.base import Base
from ardoise.storage.models.marks import StaleMarkRow
from ardoise.storage.models.people import AccountRow, EnrolmentRow
from ardoise.storage.models.teams import TeamMemberRow
from ardoise.storage.models.work import SubmissionRow

KEYS_PER_STATEMENT = 10_000

# For each table that marks depend on, the columns that say whose. The first that is set counts.
_WATCHED = {
    "accounts": ("id",),
    "cancellations": ("course_id",),
    "draws": ("account_id",),
    "enrolments": ("account_id",),
    "extensions": ("account_id", "course_id"),
    "group_members": ("enrolment_id",),
    "overrides": ("account_id",),
    "results": ("submission_id",),
    "sittings": ("account_id",),
    "submissions": ("account_id",),
    "team_members": ("team_id",),
}

Values = Mapping[str, Any]


def _noting(condition: ColumnElement[bool]) -> Insert:
    enrolments = select(EnrolmentRow.course_id, EnrolmentRow.id, bindparam("token", type_=String))
    notes = insert(Base.metadata.tables[StaleMarkRow.__tablename__])
    return notes.from_select(["course_id", "enrolment_id", "nonce"], enrolments.where(condition))


_KEYS = bindparam("keys", expanding=True, type_=Integer)
_AUTHORS = select(SubmissionRow.account_id).where(SubmissionRow.id.in_(_KEYS))
_ENROLLED = select(EnrolmentRow.account_id).where(EnrolmentRow.id.in_(_KEYS)).correlate(None)
_MATE = aliased(TeamMemberRow)


def _with_members(accounts: Select[int]) -> ColumnElement[bool]:
    """Of enrolments. An account may be a team's."""
    members = select(TeamMemberRow.account_id).where(TeamMemberRow.team_id.in_(accounts))
    return EnrolmentRow.account_id.in_(union_all(accounts, members))


def _with_teammates(accounts: Select[int]) -> ColumnElement[bool]:
    """A team has the latest deadline of its members."""
    mates = (
        select(_MATE.account_id)
        .join_from(TeamMemberRow, _MATE, _MATE.team_id == TeamMemberRow.team_id)
        .join(EnrolmentRow, EnrolmentRow.course_id == TeamMemberRow.course_id)
        .where(EnrolmentRow.account_id == TeamMemberRow.account_id)
        .where(EnrolmentRow.account_id.in_(accounts))
        .correlate(None)
    )
    return EnrolmentRow.account_id.in_(union_all(accounts, mates))


_ACCOUNTS = select(AccountRow.id).where(AccountRow.id.in_(_KEYS))
_NOTE_BY = {
    "account_id": _noting(_with_members(_ACCOUNTS)),
    "course_id": _noting(EnrolmentRow.course_id.in_(bindparam("keys", expanding=True))),
    "enrolment_id": _noting(_with_teammates(_ENROLLED)),
    "submission_id": _noting(_with_members(_AUTHORS)),
}
_NOTE_BY["id"] = _NOTE_BY["team_id"] = _NOTE_BY["account_id"]
_NOTE_TEAMMATES = _noting(_with_teammates(_ACCOUNTS))
_NOTE_EVERYONE = _noting(true())


def note_course(connection: Connection, course_id: str) -> None:
    _note(connection, ["course_id"], [{"course_id": course_id}])


def watches(statement: Insert | Update | Delete) -> bool:
    return bool(_owner_columns(statement))


def notes_for_insert(statement: Insert, values: Values) -> Iterable[tuple[Insert, Values]]:
    """What must follow an insert that no engine sees."""
    columns = _owner_columns(statement)
    return _notes(columns, [values], is_insert=True) if columns else ()


@event.listens_for(Engine, "before_execute")
def _note_rows_as_they_were(
    connection: Connection, statement: Any, many: Sequence[Values], one: Values, _options: Any
) -> None:
    if isinstance(statement, Update | Delete) and (columns := _owner_columns(statement)):
        table = Base.metadata.tables[statement.table.description]
        owners = select(*table.c[columns]).distinct()
        if statement.whereclause is not None:
            owners = owners.where(statement.whereclause)
        rows = [
            row for each in many or [one] for row in connection.execute(owners, each).mappings()
        ]
        _note(connection, columns, map(dict, rows))


@event.listens_for(Engine, "after_execute")
def _note_rows_as_written(
    connection: Connection, statement: Any, _many: Any, _one: Any, _options: Any, result: Any
) -> None:
    if isinstance(statement, Insert | Update) and (columns := _owner_columns(statement)):
        rows = result.context.compiled_parameters
        _note(connection, columns, rows, is_insert=isinstance(statement, Insert))


def _owner_columns(statement: Insert | Update | Delete) -> tuple[str, ...] | None:
    # A migration has tables of its own, and may run before there is anywhere to write a note.
    is_ours = getattr(statement.table, "metadata", None) is Base.metadata
    return _WATCHED.get(statement.table.description) if is_ours else None


def _note(
    connection: Connection, columns: Sequence[str], rows: Iterable[Values], is_insert: bool = False
) -> None:
    for note, values in _notes(columns, rows, is_insert):
        connection.execute(note, values)


def _notes(
    columns: Sequence[str], rows: Iterable[Values], is_insert: bool
) -> Iterator[tuple[Insert, Values]]:
    keys: dict[str, set[object]] = defaultdict(set)
    is_all_told = True
    for row in rows:
        if column := next((each for each in columns if row.get(each) is not None), None):
            keys[column].add(row[column])
        else:
            is_all_told = False
    for column, found in keys.items():
        listed = list(found)
        moves_dates = column == "account_id" and columns == _WATCHED["extensions"]
        note = _NOTE_TEAMMATES if moves_dates else _NOTE_BY[column]
        for start in range(0, len(listed), KEYS_PER_STATEMENT):
            yield note, {"token": _nonce(), "keys": listed[start : start + KEYS_PER_STATEMENT]}
    # Such as rows that came from a query. A new account has no marks yet.
    if is_insert and not is_all_told and columns != _WATCHED["accounts"]:
        yield _NOTE_EVERYONE, {"token": _nonce()}


def _nonce() -> str:
    # `secrets` would make a system call, and let other threads in while the write lock is held.
    return f"{random.getrandbits(64):016x}"
