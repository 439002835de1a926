"""Tokens for the API."""

import hashlib
import secrets
from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.models import AccountRow, TokenRow
from ardoise.site import Site
from ardoise_graders.messages import storable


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


def account_for_token(site: Site, token: str) -> Account | None:
    with site.database.reading() as session:
        row = session.scalar(select(AccountRow).join(TokenRow).filter_by(digest=digest(token)))
    return Account.of(row) if row else None


def end_tokens(session: Session, account_id: int) -> None:
    session.execute(delete(TokenRow).filter_by(account_id=account_id))
