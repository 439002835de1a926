"""The secret address of a person's calendar. It opens nothing else."""

import secrets

from itsdangerous import BadSignature, Signer
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow
from ardoise.storage.models.logins import CalendarFeedRow


def feed_key(site: Site, account: Account) -> str | None:
    with site.database.reading() as session:
        row = session.get(CalendarFeedRow, account.id)
        return _signer(site).sign(row.secret).decode() if row else None


def start_feed(site: Site, account: Account) -> None:
    """An address that they already have stays."""
    with site.database.writing(account_id=account.id) as session:
        if session.get(CalendarFeedRow, account.id) is None:
            session.add(CalendarFeedRow(account_id=account.id, secret=secrets.token_hex(16)))


def revoke_feed(site: Site, account: Account) -> None:
    with site.database.writing(account_id=account.id) as session:
        end_feed(session, account.id)


def end_feed(session: Session, account_id: int) -> None:
    session.execute(delete(CalendarFeedRow).filter_by(account_id=account_id))


def account_for_feed(site: Site, key: str) -> Account | None:
    try:
        secret = _signer(site).unsign(key).decode()
    except BadSignature:
        return None
    with site.database.reading() as session:
        row = session.scalar(select(AccountRow).join(CalendarFeedRow).filter_by(secret=secret))
        return Account.of(row) if row else None


def _signer(site: Site) -> Signer:
    return Signer(site.secret_key, salt="calendar-feed")
