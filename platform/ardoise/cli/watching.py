"""The options for logs and metrics, which `serve` and `worker` share."""

import socket

import click

from ardoise.base.ports import address_of, listen
from ardoise.cli.terminal import together

watching_options = together(
    click.option(
        "--metrics-port",
        type=click.IntRange(0, 65535),
        metavar="N",
        help="Serve Prometheus metrics on this port. None by default.",
    ),
    click.option(
        "--metrics-host",
        default="127.0.0.1",
        show_default=True,
        help="The address for metrics. Whoever reaches it can read them.",
    ),
    click.option(
        "--log-level",
        type=click.Choice(["info", "warning"], case_sensitive=False),
        default="info",
        show_default=True,
        envvar="ARDOISE_LOG_LEVEL",
        show_envvar=True,
        help="`info` adds a line for each request and each result.",
    ),
)


def listen_for_metrics(host: str, port: int | None) -> socket.socket | None:
    return None if port is None else listen(host, port, "--metrics-port")


def announce_metrics(listener: socket.socket | None) -> None:
    if listener:
        click.echo(f"Metrics are at {address_of(listener)}/metrics")
