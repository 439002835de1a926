"""Deletes one person's rows. No other person's mark changes."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, delete, exists, func, select, update
from sqlalchemy.orm import Session
from sqlalchemy.sql.schema import ScalarElementColumnDefault

from ardoise.accounts.people import Account
from ardoise.base.errors import CannotProceed, NeedsConsent, StorageUnavailable
from ardoise.runtime.site import Site
from ardoise.storage.models.history import CourseCommitRow
from ardoise.storage.models.teams import TeamMemberRow
from ardoise.teaching.privacy.ownership import (
    ACCOUNTS,
    account_named,
    delete_rows,
    own_rows,
    signatures,
)
from ardoise.teaching.teams.ending import keeping_teammates_marks

NAMELESS = "(effacé / erased)"


@dataclass(frozen=True)
class Erasure:
    login: str
    leaves_signature: bool
    """They decided on others' marks, so a nameless account stays as the author."""


def erase_person(site: Site, login: str, *, has_consent: bool = False) -> Erasure:
    with site.database.writing() as session:
        account = account_named(session, login)
        rows = own_rows(account.id)
        if not has_consent:
            raise NeedsConsent(_effects(session, account, rows))
        with keeping_teammates_marks(site, session, account.id):
            delete_rows(session, {table: rows[table] for table in rows if table is not ACCOUNTS})
        has_signed = _has_signed(session, account)
        fate = update(ACCOUNTS).values(_nameless(account)) if has_signed else delete(ACCOUNTS)
        session.execute(fate.where(rows[ACCOUNTS]))
    try:
        site.database.scrub()
    except StorageUnavailable as error:
        raise CannotProceed(
            f"{account.login} is erased, but traces remain in the database's file ({error}). "
            "To clear them, back up, then restore into a new folder."
        ) from error
    return Erasure(account.login, has_signed)


def _effects(
    session: Session, account: Account, rows: dict[Table, ColumnElement[bool]]
) -> list[str]:
    counts = [
        f"{table.name}: {count}"
        for table, is_own in rows.items()
        if not table.info.get("cache")
        and (count := session.scalar(select(func.count()).select_from(table).where(is_own)))
    ]
    effects = [
        f"{account.name} ({account.login}) is erased for good, with their marks in every course.",
        f"These rows are deleted. {', '.join(counts)}.",
    ]
    if session.scalar(select(exists().where(TeamMemberRow.account_id == account.id))):
        effects.append("The work of their teams stays for their teammates, without their name.")
    if _has_signed(session, account):
        effects.append("What they decided as staff stands, and no longer bears their name.")
    if session.scalar(select(exists().where(CourseCommitRow.author_id == account.id))):
        effects.append("Their git commits keep their name: a course's history is never rewritten.")
    return effects


def _has_signed(session: Session, account: Account) -> bool:
    return any(session.scalar(select(exists().where(each == account.id))) for each in signatures())


def _nameless(account: Account) -> dict[str, object]:
    blank = {
        column.name: column.default.arg
        if isinstance(column.default, ScalarElementColumnDefault)
        else None
        for column in ACCOUNTS.columns
        if not column.primary_key
    }
    # No real login has a space, so nobody can ever claim this account.
    return {**blank, "login": f"erased {account.id}", "name": NAMELESS}
