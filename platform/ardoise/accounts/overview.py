"""What someone sees of their own account."""

from dataclasses import dataclass

from ardoise.accounts.logins import end_logins
from ardoise.accounts.password_switch import passwords_are_on
from ardoise.accounts.people import Account
from ardoise.accounts.tokens import Token, tokens_of
from ardoise.models import AccountRow
from ardoise.site import Site


@dataclass(frozen=True)
class Overview:
    account: Account
    uses_password: bool
    tokens: list[Token]


def overview_of(site: Site, account: Account) -> Overview:
    with site.database.reading() as session:
        has_password = session.get_one(AccountRow, account.id).password_hash is not None
        uses_password = has_password and passwords_are_on(session)
        return Overview(account, uses_password, tokens_of(session, account.id))


def log_out_everywhere(site: Site, account: Account) -> None:
    with site.database.writing() as session:
        end_logins(session, account.id)
