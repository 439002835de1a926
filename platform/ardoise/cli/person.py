from pathlib import Path

import click

from ardoise.cli.storing import data_option, print_utf8, site_in
from ardoise.teaching.privacy.erasing import erase_person
from ardoise.teaching.privacy.exporting import export_person


@click.group()
def person() -> None:
    """Export or erase one person's data."""


@person.command()
@click.argument("login")
@data_option
def export(login: str, data: Path | None) -> None:
    """Print all that is stored about LOGIN, as JSON."""
    with site_in(data) as site:
        print_utf8(export_person(site, login))


@person.command()
@click.argument("login")
@click.option("--yes", is_flag=True, help="Erase. Without it, only say what would go.")
@data_option
def erase(login: str, yes: bool, data: Path | None) -> None:
    """Erase LOGIN, with their work and marks in every course."""
    with site_in(data) as site:
        erasure = erase_person(site, login, has_consent=yes)
    lines = [f"Erased {erasure.login}."]
    if erasure.leaves_signature:
        lines.append("A nameless account remains, as the author of their decisions.")
    lines.append("Earlier backups still hold their data, as does the data folder's `backups`.")
    click.echo("\n".join(lines), err=True)
