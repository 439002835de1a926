"""Whose each row is. It follows foreign keys, so a new table is covered as soon as it has one.

A key to `accounts` named `account_id` makes a row that person's, and so does a key to another row
of theirs. Any other key to `accounts`, such as `author_id`, signs a row that is someone else's.
"""

from collections.abc import Iterator

from sqlalchemy import (
    Column,
    ColumnElement,
    ForeignKeyConstraint,
    Table,
    delete,
    or_,
    select,
    tuple_,
)
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account, find_account
from ardoise.base.errors import CannotProceed
from ardoise.policy.teams.membership import Stay
from ardoise.runtime.grading.answers import unpack
from ardoise.storage.models import AccountRow, Base, SubmissionRow, WorkRow
from ardoise.storage.models.teams import STILL_IN, TeamMemberRow, TeamSenderRow
from ardoise.storage.models.uploads import UploadRow
from ardoise_graders.kinds.file_list import listed_files

ACCOUNTS = Base.metadata.tables[AccountRow.__tablename__]
UPLOADS = Base.metadata.tables[UploadRow.__tablename__]


def account_named(session: Session, login: str) -> Account:
    if row := find_account(session, login):
        return Account.of(row)
    raise CannotProceed(f"No account has the login {login!r}. A course's class list shows logins.")


def own_rows(account_id: int) -> dict[Table, ColumnElement[bool]]:
    """The condition that picks the person's rows in each table, after those that it points to."""
    return rows_under(ACCOUNTS, ACCOUNTS.c.id == account_id)


def rows_under(root: Table, condition: ColumnElement[bool]) -> dict[Table, ColumnElement[bool]]:
    """As `own_rows`, for some rows of any table and all that points to them."""
    conditions = {root: condition}
    for table in Base.metadata.sorted_tables:
        keys = [
            key
            for key in table.foreign_key_constraints
            if key.referred_table in conditions and not _is_signature(key)
        ]
        if keys:
            conditions[table] = or_(*(_points_to(k, conditions[k.referred_table]) for k in keys))
    return conditions


def team_rows(session: Session, account_id: int) -> Iterator[dict[Table, ColumnElement[bool]]]:
    """The work of each of the person's teams, or the submissions from before they left it."""
    work, sent = (Base.metadata.tables[row.__tablename__] for row in (WorkRow, SubmissionRow))
    for row in session.scalars(select(TeamMemberRow).filter_by(account_id=account_id)).all():
        if row.left_after == STILL_IN:
            rows = rows_under(work, work.c.account_id == row.team_id)
        else:
            rows = rows_under(sent, Stay(row.team_id, row.left_after).covers())
            rows[UPLOADS] = _listed_in(session, rows[sent])
        # Who sent what is each member's own.
        yield {table: each for table, each in rows.items() if table is not TeamSenderRow.__table__}


def _listed_in(session: Session, submissions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Of uploads."""
    sent = session.execute(select(SubmissionRow.work_id, SubmissionRow.answer).where(submissions))
    files = {(work, file.sha256) for work, answer in sent for file in listed_files(unpack(answer))}
    return tuple_(UPLOADS.c.work_id, UPLOADS.c.sha256).in_(files)


def delete_rows(session: Session, rows: dict[Table, ColumnElement[bool]]) -> None:
    for table in reversed(rows):
        session.execute(delete(table).where(rows[table]))


def signatures() -> list[Column[int]]:
    return [
        column
        for table in Base.metadata.sorted_tables
        for key in filter(_is_signature, table.foreign_key_constraints)
        for column in key.columns
    ]


def _is_signature(key: ForeignKeyConstraint) -> bool:
    return key.referred_table is ACCOUNTS and key.column_keys != ["account_id"]


def _points_to(key: ForeignKeyConstraint, condition: ColumnElement[bool]) -> ColumnElement[bool]:
    targets = select(*(element.column for element in key.elements)).where(condition)
    return tuple_(*key.columns).in_(targets.correlate(None))
