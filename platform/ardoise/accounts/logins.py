"""Login sessions. A cookie is valid only while its row exists."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.accounts.tokens import digest
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, TokenRow
from ardoise.storage.models.logins import LoginRow
from ardoise.storage.statements import execute

IDLE_LIFETIME = timedelta(hours=12)
LONGEST_LIFETIME = timedelta(days=30)

_RENEWAL_STEP = timedelta(hours=1)
"""So that few page views write."""
_FIND = (
    select(AccountRow.id, AccountRow.login, AccountRow.name)
    .add_columns(LoginRow.started_at, LoginRow.expires_at)
    .join_from(AccountRow, LoginRow)
    .where(LoginRow.digest == bindparam("digest"), LoginRow.expires_at > bindparam("now"))
)
_ADD = insert(LoginRow)
_FORGET_OLD = delete(LoginRow).where(
    LoginRow.account_id == bindparam("account_id"), LoginRow.expires_at <= bindparam("now")
)


@dataclass(frozen=True)
class Login:
    secret: str
    account: Account
    started_at: datetime
    expires_at: datetime


def open_login(site: Site, account: Account, now: datetime) -> Login:
    with site.database.writing(account_id=account.id) as session:
        return add_login(session, account, now)


def add_login(session: Session, account: Account, now: datetime) -> Login:
    login = Login(secrets.token_urlsafe(32), account, now, now + IDLE_LIFETIME)
    execute(session, _FORGET_OLD, account_id=account.id, now=now)
    times = {"started_at": now, "expires_at": login.expires_at}
    execute(session, _ADD, digest=digest(login.secret), account_id=account.id, **times)
    return login


def find_login(site: Site, secret: str, now: datetime) -> Login | None:
    with site.database.reading() as session:
        rows = execute(session, _FIND, digest=digest(secret), now=now).all()
    if not rows:
        return None
    account_id, login, name, started_at, expires_at = rows[0]
    return Login(secret, Account(account_id, login, name), started_at, expires_at)


def renew_login(site: Site, login: Login, now: datetime) -> None:
    expires_at = min(now + IDLE_LIFETIME, login.started_at + LONGEST_LIFETIME)
    if expires_at - login.expires_at >= _RENEWAL_STEP:
        with site.database.writing(account_id=login.account.id) as session:
            this_login = update(LoginRow).filter_by(digest=digest(login.secret))
            session.execute(this_login.values(expires_at=expires_at))


def close_login(site: Site, secret: str) -> None:
    with site.database.writing() as session:
        session.execute(delete(LoginRow).filter_by(digest=digest(secret)))


def end_logins(session: Session, account_id: int) -> None:
    """In every browser. Whoever had one could make a token, so those end too."""
    session.execute(delete(TokenRow).filter_by(account_id=account_id, is_self_made=True))
    session.execute(delete(LoginRow).filter_by(account_id=account_id))
