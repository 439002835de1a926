"""People whom an LMS or a sign-on provider vouches for. An identity is its issuer and subject."""

import secrets
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.code_givers import shut_givers_out
from ardoise.accounts.logins import end_logins
from ardoise.accounts.people import (
    MAX_FIELD_LENGTH,
    Account,
    find_account,
    login_problem,
    normal_login,
    normal_text,
)
from ardoise.storage.models import AccountRow
from ardoise.storage.models.logins import IdentityRow

MAX_SUBJECT_LENGTH = 255
"""That of OpenID Connect, and so of LTI."""


@dataclass(frozen=True)
class Identity:
    issuer: str
    subject: str
    name: str = ""
    login: str | None = None
    """Only what the administrator's rule says is this person's login here. It joins an account."""


class IdentityProblem(StrEnum):
    BAD_SUBJECT = "bad_subject"
    UNKNOWN = "unknown"
    """No account fits, and none may be made."""
    TAKEN = "taken"
    """The account belongs to another subject of this issuer, or the subject to another account."""


class IdentityRefused(Exception):
    """Raised before anything is written, so the transaction can go on."""

    def __init__(self, obstacle: IdentityProblem) -> None:
        super().__init__(obstacle.value)
        self.obstacle = obstacle


def account_for_identity(session: Session, identity: Identity, *, may_create: bool) -> Account:
    """The account joined before, else the one that has `identity.login`, else a new one."""
    if joined := _joined_account(session, identity):
        return joined
    login = _exact_login(identity.login or "")
    row = find_account(session, login)
    if row is None and not may_create:
        raise IdentityRefused(IdentityProblem.UNKNOWN)
    account = Account.of(row or _new_account(session, login, identity.name))
    join_identity(session, identity, account)
    # The real owner is here: lock out whoever listed their login first.
    shut_givers_out(session, account.id)
    return account


def join_identity(session: Session, identity: Identity, account: Account) -> None:
    """The caller has proof that the two are one person."""
    joined = _joined_account(session, identity)
    if joined and joined.id == account.id:
        return
    rival = select(IdentityRow).filter_by(issuer=identity.issuer, account_id=account.id)
    if joined or session.scalar(rival):
        raise IdentityRefused(IdentityProblem.TAKEN)
    session.add(
        IdentityRow(issuer=identity.issuer, subject=identity.subject, account_id=account.id)
    )
    session.flush()


def part_identity(session: Session, issuer: str, login: str) -> bool:
    """Logs the account out, and returns whether a subject of this issuer had joined it."""
    account = find_account(session, login)
    query = select(IdentityRow).filter_by(issuer=issuer)
    identity = session.scalar(query.filter_by(account_id=account.id)) if account else None
    if identity is None:
        return False
    end_logins(session, identity.account_id)
    session.delete(identity)
    return True


def _joined_account(session: Session, identity: Identity) -> Account | None:
    subject = identity.subject
    if not (0 < len(subject) <= MAX_SUBJECT_LENGTH and subject.isprintable()):
        raise IdentityRefused(IdentityProblem.BAD_SUBJECT)
    query = select(AccountRow).join(IdentityRow).filter_by(issuer=identity.issuer, subject=subject)
    row = session.scalar(query)
    return Account.of(row) if row else None


def _exact_login(claimed: str) -> str:
    # Cleaning is for what people type. Here it would let a look-alike join someone's account.
    return normal_login(claimed) if normal_text(claimed) == claimed.strip() else ""


def _new_account(session: Session, login: str, name: str) -> AccountRow:
    if login_problem(login):
        # Not drawn from what the person says of themselves: a later class list would enrol them
        # in the place of whoever really has that login.
        login = f"user-{secrets.token_hex(6)}"
    row = AccountRow(login=login, name=normal_text(name)[:MAX_FIELD_LENGTH] or login)
    session.add(row)
    session.flush()
    return row
