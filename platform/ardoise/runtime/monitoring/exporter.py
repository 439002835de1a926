"""Serves the metrics apart from the pages, so that no proxy hands them to the public."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import ThreadingHTTPServer

from prometheus_client import REGISTRY, CollectorRegistry, MetricsHandler

from ardoise.runtime.monitoring.queue import QueueCollector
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
