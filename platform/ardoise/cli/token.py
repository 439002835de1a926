from pathlib import Path

import click

from ardoise.accounts.people import Account, find_account
from ardoise.accounts.tokens import issue_tokens
from ardoise.cli.storing import data_option, site_in
from ardoise.errors import CannotProceed


@click.command()
@click.argument("logins", metavar="LOGIN...", nargs=-1, required=True)
@data_option
def token(logins: tuple[str, ...], data: Path) -> None:
    """Print a new API token for each LOGIN, one a line."""
    with site_in(data) as site:
        with site.database.reading() as session:
            rows = [find_account(session, login) for login in logins]
        if unknown := [repr(login) for login, row in zip(logins, rows, strict=True) if not row]:
            raise CannotProceed(
                f"No account has the login {', '.join(unknown)}, so no token was made. "
                "`ardoise roster` and `ardoise account` make accounts."
            )
        click.echo("\n".join(issue_tokens(site, [Account.of(row) for row in rows if row])))
