"""One-time codes, with which people choose their password on a server that sends no mail."""

from datetime import datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ardoise.accounts.idempotency.codes import draw_code
from ardoise.accounts.passwords import hash_password, store_password
from ardoise.accounts.people import Account
from ardoise.accounts.tokens import digest
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, ActivationCodeRow

CODE_LIFETIME = timedelta(days=60)


def issue_code(session: Session, account_id: int, now: datetime) -> str:
    """It replaces any earlier code. A password that is already set works until it is used."""
    session.execute(delete(ActivationCodeRow).filter_by(account_id=account_id))
    return add_code(session, account_id, now)


def add_code(session: Session, account_id: int, now: datetime) -> str:
    """For an account that has none."""
    code, expires_at = draw_code(), now + CODE_LIFETIME
    session.add(
        ActivationCodeRow(account_id=account_id, digest=code_digest(code), expires_at=expires_at)
    )
    return code


def activate(site: Site, code: str, password: str) -> Account | None:
    """Spends the code to set its owner's password. Case, spaces and dashes do not matter.

    The code alone names the account: tell the person their login. None if the code is unknown,
    spent or expired. `BadPassword` leaves it unspent.
    """
    password_hash = hash_password(password)
    owner = (
        select(AccountRow)
        .join(ActivationCodeRow)
        .where(ActivationCodeRow.digest == code_digest(code))
        .where(ActivationCodeRow.expires_at > site.clock())
    )
    with site.database.writing() as session:
        row = session.scalar(owner)
        if row is None:
            return None
        store_password(session, row.id, password_hash)
        return Account.of(row)


def code_digest(code: str) -> str:
    """The same however the code was typed."""
    return digest("".join(filter(str.isalnum, code)).upper())
