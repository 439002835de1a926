"""Tests against an LMS and sign-on servers that others wrote. `make test-lms` sets those up.

They answer at `localhost`, and Ardoise at 127.0.0.1: to a browser, two sites.
"""

import threading
from contextlib import contextmanager

import pytest
from click.testing import CliRunner
from werkzeug.exceptions import NotFound
from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.serving import make_server

from ardoise.cli import main

from tests.browser.conftest import Server, audit, browser, serving, violations  # noqa: F401


class Ardoise(Server):
    def __call__(self, *arguments, typed=""):
        """Runs a command on its data, and returns what it printed."""
        done = CliRunner().invoke(main, [*arguments, "--data", str(self.data)], input=typed)
        assert done.exit_code == 0, done.stderr
        return done.stdout


@pytest.fixture(scope="session")
def listening():
    """Serves a WSGI application on a free port."""

    @contextmanager
    def listen(application):
        listener = make_server("127.0.0.1", 0, application, threaded=True)
        threading.Thread(target=listener.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield listener
        finally:
            listener.shutdown()

    return listen


@pytest.fixture(scope="session")
def ardoise(serving, listening, tmp_path_factory):  # noqa: F811
    """Under a sub-path behind a proxy, where a wrong address or cookie path shows."""
    data = tmp_path_factory.mktemp("data")
    with listening(NotFound()) as proxy:
        public = f"http://127.0.0.1:{proxy.server_port}/maths"
        with serving("serve", "--data", data, "--public-url", public) as url:
            proxy.app = ProxyMiddleware(NotFound(), {"/maths/": {"target": url}}, timeout=60)
            yield Ardoise(public, data)
