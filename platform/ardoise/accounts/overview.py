"""What someone sees of their own account."""

from dataclasses import dataclass

from ardoise.accounts.logins import end_logins
from ardoise.accounts.password_setting import passwords_are_on
from ardoise.accounts.people import Account, starts_courses
from ardoise.accounts.tokens import Token, tokens_of
from ardoise.runtime.site import Site
from ardoise.storage.models import AccountRow


@dataclass(frozen=True)
class AccountOverview:
    account: Account
    uses_password: bool
    tokens: list[Token]
    may_make_token: bool


def overview_of(site: Site, account: Account) -> AccountOverview:
    with site.database.reading() as session:
        has_password = session.get_one(AccountRow, account.id).password_hash is not None
        uses_password = has_password and passwords_are_on(session)
        tokens = tokens_of(session, account.id)
        return AccountOverview(account, uses_password, tokens, starts_courses(session, account))


def log_out_everywhere(site: Site, account: Account) -> None:
    with site.database.writing() as session:
        end_logins(session, account.id)
