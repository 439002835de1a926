import signal
import threading
from pathlib import Path

import click

from ardoise.cli.storing import data_option, require_postgres, site_in
from ardoise.logs import start_logging


@click.command()
@data_option
def worker(data: Path | None) -> None:
    """Grade for the servers that share a PostgreSQL database.

    It needs only ARDOISE_DATABASE_URL. SIGTERM stops it once the jobs under way have ended.
    """
    require_postgres(data, "A worker")
    start_logging()
    with site_in(data) as site:
        site.sandbox.start()
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        site.start_working()
        click.echo("The worker is ready.")
        stop.wait()
