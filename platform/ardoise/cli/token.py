from pathlib import Path

import click

from ardoise.accounts.people import Account, find_account
from ardoise.accounts.tokens import end_tokens, issue_tokens, tokens_of
from ardoise.base.errors import CannotProceed
from ardoise.cli.storing import data_option, site_in
from ardoise.runtime.site import Site


@click.command()
@click.argument("logins", metavar="LOGIN...", nargs=-1, required=True)
@click.option("--revoke", is_flag=True, help="Make none, and end all the tokens of each LOGIN.")
@data_option
def token(logins: tuple[str, ...], revoke: bool, data: Path) -> None:
    """Print a new API token for each LOGIN, one a line."""
    with site_in(data) as site:
        with site.database.reading() as session:
            rows = [find_account(session, login) for login in logins]
        if unknown := [repr(login) for login, row in zip(logins, rows, strict=True) if not row]:
            raise CannotProceed(
                f"No account has the login {', '.join(unknown)}, "
                f"so no token was {'revoked' if revoke else 'made'}. "
                "`ardoise roster` and `ardoise account` make accounts."
            )
        accounts = [Account.of(row) for row in rows if row]
        click.echo("\n".join(_revoke(site, accounts) if revoke else issue_tokens(site, accounts)))


def _revoke(site: Site, accounts: list[Account]) -> list[str]:
    lines = []
    with site.database.writing() as session:
        for account in accounts:
            lines.append(f"{account.login}: {len(tokens_of(session, account.id))} revoked")
            end_tokens(session, account.id)
    return lines
