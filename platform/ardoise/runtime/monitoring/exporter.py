"""Serves the metrics apart from the pages, so that no proxy hands them to the public."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import ThreadingHTTPServer

from prometheus_client import REGISTRY, CollectorRegistry, MetricsHandler
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import exists, func, select

from ardoise.base.clock import Clock
from ardoise.base.errors import StorageUnavailable
from ardoise.runtime.site import Site
from ardoise.storage.database import Database
from ardoise.storage.models import ResultRow, SubmissionRow

_UNGRADED = select(func.count(), func.min(SubmissionRow.received_at)).where(
    ~exists().where(ResultRow.submission_id == SubmissionRow.id)
)


class _Handler(MetricsHandler):
    timeout = 10


@contextmanager
def exporting(listener: socket.socket | None, site: Site) -> Iterator[None]:
    if listener is None:
        yield
        return
    registry = CollectorRegistry()
    registry.register(REGISTRY)
    registry.register(QueueCollector(site.database, site.clock))
    # The library's own server would bind a port, and ours was bound before gunicorn forked.
    handler = _Handler.factory(registry)
    with ThreadingHTTPServer(listener.getsockname(), handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket = listener
        # During a reload, two gunicorn workers wait on it, and only one gets each connection.
        listener.setblocking(False)
        threading.Thread(target=server.serve_forever, name="metrics", daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


@dataclass(frozen=True, eq=False)
class QueueCollector(Collector):
    database: Database
    clock: Clock

    def collect(self) -> Iterator[Metric]:
        try:
            with self.database.reading() as session:
                depth, oldest = session.execute(_UNGRADED).one()
        except StorageUnavailable:
            yield _database_is_up(False)
            return
        yield _database_is_up(True)
        yield GaugeMetricFamily("ardoise_queue_depth", "Submissions with no result yet.", depth)
        age = max(0, (self.clock() - oldest).total_seconds()) if oldest else 0
        yield GaugeMetricFamily("ardoise_queue_age_seconds", "How long the oldest has waited.", age)


def _database_is_up(is_up: bool) -> Metric:
    return GaugeMetricFamily("ardoise_database_up", "Whether the database answers.", int(is_up))
