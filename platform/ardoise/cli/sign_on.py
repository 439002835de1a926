import sys
from pathlib import Path

import click

from ardoise.accounts.signon import administration
from ardoise.accounts.signon.providers import Protocol, Provider, WaysIn, ways_in
from ardoise.base.errors import CannotProceed
from ardoise.base.public_url import PublicUrl
from ardoise.cli.proxy_options import public_url_option
from ardoise.cli.storing import data_option, site_in

_ENTRA = ("https://login.microsoftonline.", "https://sts.windows.net/")

_label_option = click.option("--label", help="The campus's name, for the button. NAME by default.")
_create_option = click.option(
    "--create-accounts", is_flag=True, help="Give an account to people who have none."
)


@click.group("sign-on")
def sign_on() -> None:
    """Let people log in with their campus account."""


@sign_on.command()
@click.argument("name")
@click.option("--issuer", required=True, metavar="URL", help="Exactly as the provider writes it.")
@click.option("--client-id", help="Without it, only prints what to give the provider.")
@click.option("--login-from", metavar="CLAIM", help="The claim that is someone's login here.")
@_create_option
@click.option("--scopes", default="openid profile email", show_default=True)
@_label_option
@public_url_option
@data_option
def oidc(
    name: str,
    issuer: str,
    client_id: str | None,
    login_from: str | None,
    create_accounts: bool,
    scopes: str,
    label: str | None,
    public_url: PublicUrl | None,
    data: Path,
) -> None:
    """Register, or change, the OpenID Connect provider NAME.

    The client's secret is asked for, or is the first line of standard input.
    """
    scopes = " ".join(dict.fromkeys(["openid", *scopes.replace(",", " ").split()]))
    click.echo(
        "Give the provider these settings, for a confidential client:\n"
        f"  Redirect URI  {_return_url(public_url, name)}\n"
        "  Grant         authorization_code, with PKCE (S256)\n"
        f"  Scopes        {scopes}"
    )
    if login_from == "email" and issuer.strip().startswith(_ENTRA):
        click.echo("  ID token      optional claims email and xms_edov, under Token configuration")
    if client_id is None:
        click.echo("Nothing is registered yet. Run this again with the --client-id that you get.")
        return
    rule, client = (login_from, create_accounts), (client_id, _ask_secret(), scopes)
    _register(data, Provider(name, label or name, Protocol.OIDC, issuer.strip(), *rule, *client))


@sign_on.command()
@click.argument("name")
@click.option("--server", required=True, metavar="URL", help="What comes before /login.")
@click.option(
    "--login-from",
    metavar="ATTRIBUTE",
    help="What is someone's login here: `user`, or an attribute.",
)
@_create_option
@click.option("--cas-version", type=click.Choice(["2", "3"]), default="3", show_default=True)
@_label_option
@public_url_option
@data_option
def cas(
    name: str,
    server: str,
    login_from: str | None,
    create_accounts: bool,
    cas_version: str,
    label: str | None,
    public_url: PublicUrl | None,
    data: Path,
) -> None:
    """Register, or change, the CAS server NAME."""
    click.echo(
        "Have the CAS server allow this service, followed by any query string:\n"
        f"  {_return_url(public_url, name)}"
    )
    issuer = server.strip().rstrip("/").removesuffix("/login")
    protocol = Protocol(f"cas{cas_version}")
    _register(data, Provider(name, label or name, protocol, issuer, login_from, create_accounts))


@sign_on.command("list")
@data_option
def list_ways(data: Path) -> None:
    """List the login methods."""
    with site_in(data) as site:
        ways = ways_in(site)
    for provider in ways.providers:
        click.echo(_describe(provider))
    click.echo(f"Passwords are {'on' if ways.takes_passwords else 'off'}.")


@sign_on.command()
@click.argument("name")
@data_option
def remove(name: str, data: Path) -> None:
    """Remove the provider NAME, and log its people out."""
    with site_in(data) as site:
        administration.remove(site, name)
        click.echo(f"Removed {name}.")
        _warn_if_closed(ways_in(site))


@sign_on.command()
@click.argument("name")
@click.argument("login")
@data_option
def forget(name: str, login: str, data: Path) -> None:
    """Unlink the account LOGIN from its identity at the provider NAME."""
    with site_in(data) as site:
        administration.forget(site, name, login)
    click.echo(f"The next person whom {name} names {login} gets this account.")


@sign_on.command()
@click.argument("state", type=click.Choice(["on", "off"]))
@data_option
def passwords(state: str, data: Path) -> None:
    """Turn Ardoise's own passwords and activation codes on or off."""
    with site_in(data) as site:
        administration.allow_passwords(site, on=state == "on")
        click.echo(f"Passwords are {state}.")
        _warn_if_closed(ways_in(site))


def _return_url(public_url: PublicUrl | None, name: str) -> str:
    administration.check_name(name)
    if public_url is None:
        raise CannotProceed("Give --public-url, the address to which the provider sends people.")
    return f"{public_url}/sign-on/{name}/back"


def _ask_secret() -> str:
    is_typed = sys.stdin.isatty()
    secret: str = (
        click.prompt("Client secret", hide_input=True) if is_typed else sys.stdin.readline()
    )
    if not secret.strip():
        raise CannotProceed("The client's secret is empty. Give it on standard input.")
    return secret.strip()


def _register(data: Path, provider: Provider) -> None:
    with site_in(data) as site:
        administration.register(site, provider)
    click.echo(f"Registered {_describe(provider)}")


def _describe(provider: Provider) -> str:
    claim = provider.login_claim
    joining = f"`{claim}` is the login" if claim else "joins no existing account"
    others = "get an account" if provider.creates_accounts else "are turned away"
    return f"{provider.id} ({provider.protocol}, {provider.issuer}): {joining}; others {others}."


def _warn_if_closed(ways: WaysIn) -> None:
    if not (ways.providers or ways.takes_passwords):
        click.echo("With no provider and no passwords, people come in only from an LMS.", err=True)
