"""Passwords, and their hashes."""

import os
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete
from sqlalchemy.orm import Session

from ardoise.accounts.logins import end_logins
from ardoise.accounts.people import Account
from ardoise.base.wording import Declined, say
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, ActivationCodeRow
from ardoise_graders.base.messages import storable

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 1000
HASHES_AT_ONCE = 2

# OWASP's 19 MiB profile. At the library's 64 MiB, a room logging in at once takes gigabytes.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class BadPassword(Declined):
    def __init__(self) -> None:
        limits = {"min": MIN_PASSWORD_LENGTH, "max": MAX_PASSWORD_LENGTH}
        super().__init__(say("A password takes {min} to {max} characters.", **limits))


def is_password(password_hash: str | None, password: str) -> bool:
    if password_hash is None:
        # As slow as a wrong password, so that the delay does not tell who has an account.
        _hashers(os.getpid()).submit(_HASHER.hash, _normal(password)).result()
        return False
    try:
        check = _hashers(os.getpid()).submit(_HASHER.verify, password_hash, _normal(password))
        return check.result()
    except VerificationError:
        return False


def set_password(site: Site, account: Account, password: str) -> None:
    """Raises `BadPassword`."""
    password_hash = hash_password(password)
    with site.database.writing() as session:
        store_password(session, account.id, password_hash)


def hash_password(password: str) -> str:
    """Slow on purpose: call it outside any transaction."""
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise BadPassword
    return _hashers(os.getpid()).submit(_HASHER.hash, _normal(password)).result()


def store_password(session: Session, account_id: int, password_hash: str) -> None:
    """Ends the account's logins, and spends its activation code."""
    session.get_one(AccountRow, account_id).password_hash = password_hash
    end_logins(session, account_id)
    session.execute(delete(ActivationCodeRow).filter_by(account_id=account_id))


@cache
def _hashers(_process_id: int) -> ThreadPoolExecutor:
    """A semaphore would not do: malloc keeps a hash's memory for each thread that ever ran one.

    Each process has its own, as threads do not survive a fork.
    """
    return ThreadPoolExecutor(HASHES_AT_ONCE, "hasher", initializer=_give_way)


def _give_way() -> None:
    """While a room logs in, those already in still save at once. On Linux, `nice` is a thread's."""
    with suppress(OSError):
        os.nice(10)


def _normal(password: str) -> str:
    # Keyboards differ on whether « é » is one character or two.
    return unicodedata.normalize("NFKC", storable(password))
