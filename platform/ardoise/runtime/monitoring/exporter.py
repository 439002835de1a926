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

from ardoise.base.clock import Clock
from ardoise.base.errors import StorageUnavailable
from ardoise.base.metrics import counted
from ardoise.runtime.grading.backlog import Backlog
from ardoise.runtime.site import Site


class _Handler(MetricsHandler):
    timeout = 10


@contextmanager
def exporting(listener: socket.socket | None, site: Site) -> Iterator[None]:
    if listener is None:
        yield
        return
    registry = CollectorRegistry()
    registry.register(REGISTRY)
    registry.register(SiteCollector(Backlog(site.database), site.clock))
    # The library's own server would bind a port, and ours was bound before gunicorn forked.
    handler = _Handler.factory(registry)
    with ThreadingHTTPServer(listener.getsockname(), handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket = listener
        listener.setblocking(False)
        threading.Thread(target=server.serve_forever, name="metrics", daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


@dataclass(frozen=True, eq=False)
class SiteCollector(Collector):
    backlog: Backlog
    clock: Clock

    def collect(self) -> Iterator[Metric]:
        yield from counted()
        try:
            waiting = self.backlog.ungraded().values()
        except StorageUnavailable:
            yield _database_is_up(False)
            return
        yield _database_is_up(True)
        depth, oldest = len(waiting), min(waiting, default=None)
        yield GaugeMetricFamily("ardoise_queue_depth", "Submissions with no result yet.", depth)
        age = max(0, (self.clock() - oldest).total_seconds()) if oldest else 0
        yield GaugeMetricFamily("ardoise_queue_age_seconds", "How long the oldest has waited.", age)


def _database_is_up(is_up: bool) -> Metric:
    return GaugeMetricFamily("ardoise_database_up", "Whether the database answers.", int(is_up))
