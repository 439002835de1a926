from pathlib import Path

import click

from ardoise.cli.storing import data_option, location_of
from ardoise.storage.backup import restoring
from ardoise.storage.backup.saving import back_up


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
def backup(file: Path, data: Path | None) -> None:
    """Save everything to FILE, even while the server runs.

    FILE holds the secret key and every student's work: keep it private.
    """
    counts = back_up(location_of(data), file)
    click.echo(f"Saved {restoring.describe_counts(counts)} to {file}.", err=True)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--yes", is_flag=True, help="Replace the data that is there, which is then lost.")
@data_option
def restore(file: Path, yes: bool, data: Path | None) -> None:
    """Bring back the backup FILE, on SQLite or PostgreSQL, all or nothing."""
    counts = restoring.restore(location_of(data), file, has_consent=yes)
    click.echo(f"Restored {restoring.describe_counts(counts)}.", err=True)
