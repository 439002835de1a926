"""The options of commands that need to know the server's public address."""

from ipaddress import IPv4Network, IPv6Network, ip_network

import click

from ardoise.base.public_url import PublicUrl

Networks = tuple[IPv4Network | IPv6Network, ...]


def _public_url(_context: click.Context, _option: object, typed: str | None) -> PublicUrl | None:
    try:
        return PublicUrl.parse(typed) if typed else None
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


def _networks(_context: click.Context, _option: object, typed: str | None) -> Networks:
    try:
        return tuple(map(ip_network, (typed or "").replace(",", " ").split()))
    except ValueError as error:
        raise click.BadParameter(f"{error}. Give such as 127.0.0.1 or 10.0.0.0/24.") from error


public_url_option = click.option(
    "--public-url",
    envvar="ARDOISE_PUBLIC_URL",
    show_envvar=True,
    metavar="URL",
    callback=_public_url,
    help="The address that people type, such as https://maths.example.edu/ardoise.",
)

trusted_proxies_option = click.option(
    "--trusted-proxies",
    envvar="ARDOISE_TRUSTED_PROXIES",
    show_envvar=True,
    metavar="IP,...",
    callback=_networks,
    help="The addresses or networks whose X-Forwarded-For is believed. None by default.",
)
