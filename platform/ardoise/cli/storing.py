"""Helpers for the commands that use the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ardoise.base.errors import CannotProceed
from ardoise.base.process_group import ProcessGroup
from ardoise.runtime.site import Site, open_site
from ardoise.storage.data_folder import DataFolder
from ardoise.storage.location import URL_VARIABLE, Location
from ardoise_graders.sandbox.pool import Sandbox

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="ARDOISE_DATA",
    show_envvar=True,
    metavar="DIR",
    help=f"The data folder. It is created if need be. Optional when {URL_VARIABLE} is set.",
)


def location_of(data: Path | None) -> Location:
    """The demo's folder always stands alone, so that its accounts never enter a real database."""
    if data and DataFolder(data).is_a_demo:
        return Location(data)
    return Location(data, os.environ.get(URL_VARIABLE) or None)


def require_postgres(data: Path | None, what: str) -> None:
    if not location_of(data).url:
        raise CannotProceed(
            f"{what} needs PostgreSQL: set {URL_VARIABLE}. "
            "With SQLite, `ardoise serve` does all the grading itself."
        )


@contextmanager
def site_in(
    data: Path | None, *, confined: bool = True, group: ProcessGroup | None = None
) -> Iterator[Site]:
    """The sandbox starts only if something uses it."""
    url = location_of(data).url
    with (
        Sandbox(confined=confined, shared_by=group.size if group else 1) as sandbox,
        open_site(data, sandbox, url=url, group=group) as site,
    ):
        yield site


def print_utf8(text: str) -> None:
    """For files that go to standard output, whatever the terminal's encoding."""
    click.echo(text.encode(), nl=False)
