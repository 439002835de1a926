from functools import partial
from pathlib import Path

import click

from ardoise.cli.storing import data_option, site_in
from ardoise.cli.terminal import unconfined_option
from ardoise.errors import CannotProceed
from ardoise.server import is_loopback, listen, run_server
from ardoise.site import Site
from ardoise_graders.sandbox.errors import SandboxUnavailable

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    metavar="N",
    help="0 takes any free port.",
)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@port_option
@unconfined_option
@data_option
def serve(host: str, port: int, unconfined: bool, data: Path) -> None:
    """Run the server."""
    if unconfined and not is_loopback(host):
        raise CannotProceed("--unconfined serves this machine only. Leave out --host.")
    open_site = partial(site_in, data, confined=not unconfined)
    # Tried before the fork, where a failure can still be a plain message.
    with open_site() as site:
        prove_sandbox(site)
    run_server(listen(host, port), open_site, _announce)


def prove_sandbox(site: Site) -> None:
    try:
        site.sandbox.start()
    except SandboxUnavailable as error:
        advice = " To try your own exercises here, add --unconfined." * site.sandbox.confined
        raise CannotProceed(f"Not serving: the sandbox cannot run. {error}{advice}") from error


def _announce(address: str) -> None:
    click.echo(f"Ardoise is ready at {address}")
