"""How servers and workers log, on standard error."""

import logging


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # During an outage, it would repeat several times a second what the worker says once.
    logging.getLogger("psycopg.pool").setLevel(logging.ERROR)
