"""Checking a stored password, with no throttling and no login."""

from ardoise.accounts.passwords import is_password
from ardoise.accounts.people import Account, find_account


def authenticate(site, login, password):
    with site.database.reading() as session:
        row = find_account(session, login)
    return Account.of(row) if row and is_password(row.password_hash, password) else None
