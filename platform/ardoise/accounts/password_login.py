"""Password checks, with limits on guessing.

Limits are per login, never per address alone, so a room is never locked out. A browser that has
logged in before is counted separately, so nobody else can spend its tries.
"""

import hmac
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ardoise.accounts.guess_limits import Limit, Try, refund, refund_in, spend_tries, spend_try
from ardoise.accounts.logins import Login, add_login
from ardoise.accounts.password_setting import passwords_are_on
from ardoise.accounts.passwords import hash_password, is_password, store_password
from ardoise.accounts.people import Account, find_account, normal_login
from ardoise.base.errors import NotFound
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow
from ardoise.storage.statements import execute

FROM_ONE_PLACE = Limit("password", tries=10, period=timedelta(minutes=2))
FROM_ALL_STRANGERS = Limit("password-anywhere", tries=30, period=timedelta(minutes=2))

_HASH = select(AccountRow.password_hash).filter_by(id=bindparam("id"))


@dataclass(frozen=True)
class Browser:
    address: str
    mark: str = ""
    """From `browser_mark`, if it has logged in before."""


def log_in(site: Site, login: str, password: str, browser: Browser, now: datetime) -> Login | None:
    """None for a wrong login or password. Raises `Throttled`."""
    row = _account_row(site, login)
    password_hash = row.password_hash if row else None
    tries = _spend_tries(site, normal_login(login), password_hash, browser)
    if not is_password(password_hash, password) or row is None:
        return None
    with site.database.writing(account_id=row.id) as session:
        refund_in(session, tries)
        return add_login(session, Account.of(row), now) if _is_unchanged(session, row) else None


def change_password(site: Site, account: Account, old: str, new: str) -> bool:
    """Whether `old` was right. All the account's logins then end.

    Raises `BadPassword` and `Throttled`.
    """
    row = _account_row(site, account.login)
    new_hash = hash_password(new)
    attempt = spend_try(site, FROM_ONE_PLACE, "change", account.id)
    if row is None or not is_password(row.password_hash, old):
        return False
    refund(site, attempt)
    with site.database.writing() as session:
        if is_unchanged := _is_unchanged(session, row):
            store_password(session, account.id, new_hash)
    return is_unchanged


def browser_mark(site: Site, account: Account) -> str:
    """Anonymous, grants no access, and valid until the password changes."""
    with site.database.reading() as session:
        password_hash = execute(session, _HASH, id=account.id).scalar_one()
    return _mark(site, password_hash, secrets.token_hex(8))


def _account_row(site: Site, login: str) -> AccountRow | None:
    with site.database.reading() as session:
        if not passwords_are_on(session):
            raise NotFound
        return find_account(session, login)


def _is_unchanged(session: Session, row: AccountRow) -> bool:
    # A reset may have happened during the slow hash, and must win.
    return execute(session, _HASH, id=row.id) == [(row.password_hash,)]


def _spend_tries(site: Site, login: str, password_hash: str | None, browser: Browser) -> list[Try]:
    expected = _mark(site, password_hash, browser.mark.partition(".")[0])
    if password_hash and hmac.compare_digest(expected.encode(), browser.mark.encode()):
        return [spend_try(site, FROM_ONE_PLACE, login, browser.mark)]
    whose = {FROM_ONE_PLACE: [login, browser.address], FROM_ALL_STRANGERS: [login]}
    return spend_tries(site, whose)


def _mark(site: Site, password_hash: str | None, nonce: str) -> str:
    signature = hmac.new(site.secret_key, f"browser {password_hash} {nonce}".encode(), "sha256")
    return f"{nonce}.{signature.hexdigest()}"
