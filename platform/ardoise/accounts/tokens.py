"""Tokens for the API."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from ardoise.accounts.idempotency.codes import draw_code
from ardoise.accounts.people import Account, starts_courses
from ardoise.base.errors import Forbidden, NotFound
from ardoise.base.wording import Declined, say
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow, TokenRow
from ardoise.storage.statements import execute
from ardoise_graders.base.messages import storable

MAX_TOKENS = 50
"""Past this, the account page makes no more."""

_HOLDER = (
    select(AccountRow.id, AccountRow.login, AccountRow.name)
    .join(TokenRow)
    .filter_by(digest=bindparam("digest"))
)


@dataclass(frozen=True)
class Token:
    id: int
    created_at: datetime


def digest(secret: str) -> str:
    """What is stored of a secret that we drew at random, which needs no slow hash."""
    return hashlib.sha256(storable(secret).encode()).hexdigest()


def issue_tokens(site: Site, accounts: Sequence[Account]) -> list[str]:
    """One more for each. Nobody can read them again."""
    tokens = [f"ardoise_{secrets.token_hex(24)}" for _ in accounts]
    with site.database.writing() as session:
        session.add_all(
            TokenRow(account_id=account.id, digest=digest(token), created_at=site.clock())
            for account, token in zip(accounts, tokens, strict=True)
        )
    return tokens


def make_own_token(site: Site, account: Account) -> str:
    """For teachers, who need one for git. Raises `Forbidden` or `Declined`."""
    # Made of codes, so that the page which shows it is stored without it.
    token = "ardoise_" + "-".join(draw_code() for _ in range(3))
    with site.database.writing(account_id=account.id) as session:
        if not starts_courses(session, account):
            raise Forbidden
        if len(tokens_of(session, account.id)) >= MAX_TOKENS:
            raise Declined(say("You have {limit} tokens. Revoke one first.", limit=MAX_TOKENS))
        row = TokenRow(account_id=account.id, digest=digest(token), created_at=site.clock())
        row.is_self_made = True
        session.add(row)
    return token


def account_for_token(site: Site, token: str) -> Account | None:
    with site.database.reading() as session:
        rows = execute(session, _HOLDER, digest=digest(token)).all()
    return Account(*rows[0]) if rows else None


def tokens_of(session: Session, account_id: int) -> list[Token]:
    rows = session.scalars(select(TokenRow).filter_by(account_id=account_id).order_by(TokenRow.id))
    return [Token(row.id, row.created_at) for row in rows]


def revoke_token(site: Site, account: Account, token_id: int) -> None:
    with site.database.writing() as session:
        row = session.get(TokenRow, token_id)
        if row is None or row.account_id != account.id:
            raise NotFound
        session.delete(row)


def end_tokens(session: Session, account_id: int) -> None:
    session.execute(delete(TokenRow).filter_by(account_id=account_id))
