import socket
from functools import partial
from pathlib import Path

import click

from ardoise.base.errors import CannotProceed
from ardoise.base.ports import is_loopback, listen
from ardoise.base.process_group import MAX_PROCESSES
from ardoise.base.public_url import PublicUrl
from ardoise.cli.proxy_options import Networks, public_url_option, trusted_proxies_option
from ardoise.cli.server import default_processes, run_server
from ardoise.cli.storing import data_option, location_of, require_postgres, site_in
from ardoise.cli.terminal import port_option, unconfined_option
from ardoise.cli.watching import announce_metrics, listen_for_metrics, watching_options
from ardoise.runtime.site import Site
from ardoise_graders.sandbox.errors import SandboxUnavailable


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@port_option(default=8000)
@click.option(
    "--processes",
    type=click.IntRange(1, MAX_PROCESSES),
    metavar="N",
    help="On SQLite, one for each core by default, up to 8. On PostgreSQL, one.",
)
@public_url_option
@trusted_proxies_option
@click.option(
    "--no-grading",
    is_flag=True,
    help="Leave grading and other background work to `ardoise worker`. Needs PostgreSQL.",
)
@watching_options
@unconfined_option
@data_option
def serve(
    host: str,
    port: int,
    processes: int | None,
    public_url: PublicUrl | None,
    trusted_proxies: Networks,
    no_grading: bool,
    metrics_port: int | None,
    metrics_host: str,
    log_level: str,
    unconfined: bool,
    data: Path | None,
) -> None:
    """Run the server."""
    if no_grading:
        require_postgres(data, "--no-grading")
    if unconfined and not is_loopback(host):
        raise CannotProceed("--unconfined serves this machine only. Leave out --host.")
    open_site = partial(site_in, data, confined=not unconfined)
    # Tried before the fork, where a failure can still be a plain message.
    with open_site() as site:
        prove_sandbox(site)
    config = {"PUBLIC_URL": public_url, "TRUSTED_PROXIES": trusted_proxies}
    with listen(host, port) as listener:
        metrics = listen_for_metrics(metrics_host, metrics_port)
        run_server(
            listener,
            open_site,
            partial(_announce, metrics),
            # Each has connections of its own, which PostgreSQL counts.
            processes=processes or (1 if location_of(data).url else default_processes()),
            config=config,
            works=not no_grading,
            metrics=metrics,
            log_level=log_level,
        )


def prove_sandbox(site: Site) -> None:
    try:
        site.sandbox.start()
    except SandboxUnavailable as error:
        advice = " To try your own exercises here, add --unconfined." * site.sandbox.confined
        raise CannotProceed(f"Not starting: the sandbox cannot run. {error}{advice}") from error


def _announce(metrics: socket.socket | None, address: str) -> None:
    click.echo(f"Ardoise is ready at {address}")
    announce_metrics(metrics)
