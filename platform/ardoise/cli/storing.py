"""What the commands that store have in common."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ardoise.errors import CannotProceed
from ardoise.site import Site, open_site
from ardoise_graders.sandbox.pool import Sandbox

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="ARDOISE_DATA",
    show_envvar=True,
    required=True,
    metavar="DIR",
    help="The data folder. It is created if need be.",
)


@contextmanager
def site_in(data: Path, *, confined: bool = True) -> Iterator[Site]:
    """The sandbox starts only if something uses it."""
    if os.environ.get("ARDOISE_DATABASE_URL"):
        raise CannotProceed(
            "ARDOISE_DATABASE_URL is set, but this release stores only in SQLite. Unset it."
        )
    with Sandbox(confined=confined) as sandbox, open_site(data, sandbox) as site:
        yield site


def print_utf8(text: str) -> None:
    """For files that go to standard output, whatever the terminal's encoding."""
    click.echo(text.encode(), nl=False)
