import signal
import threading
from pathlib import Path

import click

from ardoise.base.logs import start_logging
from ardoise.cli.background import start_background_work
from ardoise.cli.storing import data_option, require_postgres, site_in
from ardoise.cli.watching import announce_metrics, listen_for_metrics, watching_options
from ardoise.runtime.monitoring.exporter import exporting


@click.command()
@watching_options
@data_option
def worker(metrics_port: int | None, metrics_host: str, log_level: str, data: Path | None) -> None:
    """Grade for the servers that share a PostgreSQL database.

    It needs only ARDOISE_DATABASE_URL. SIGTERM stops it once the jobs under way have ended.
    """
    require_postgres(data, "A worker")
    start_logging(log_level)
    metrics = listen_for_metrics(metrics_host, metrics_port)
    with site_in(data) as site, exporting(metrics, site):
        site.sandbox.start()
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        start_background_work(site)
        site.grader.start_taking_jobs()
        click.echo("The worker is ready.")
        announce_metrics(metrics)
        stop.wait()
