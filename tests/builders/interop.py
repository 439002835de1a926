"""For the tests against an LMS and sign-on servers that others wrote: see `make test-lms`.

They answer at `localhost`, and Ardoise at 127.0.0.1: to a browser, two sites.
"""

import sys
import threading
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from werkzeug.exceptions import NotFound
from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.serving import make_server

from ardoise.cli import main

from tests.builders import ROOT
from tests.builders.browser import PATIENCE_MS, Server
from tests.builders.processes import SERVE_ALONE, announced, serving


class Ardoise(Server):
    def __call__(self, *arguments, typed=""):
        """Runs a command on its data, and returns what it printed."""
        done = CliRunner().invoke(main, [*arguments, "--data", str(self.data)], input=typed)
        assert done.exit_code == 0, done.stderr
        return done.stdout


@contextmanager
def listening(application):
    """Serves a WSGI application on a free port."""
    listener = make_server("127.0.0.1", 0, application, threaded=True)
    threading.Thread(target=listener.serve_forever, args=(0.1,), daemon=True).start()
    try:
        yield listener
    finally:
        listener.shutdown()


def running_peer(script, *arguments):
    path = ROOT / "tests/interop/signon/peers" / script
    return announced("node" if script.endswith(".js") else sys.executable, path, *arguments)


@pytest.fixture(scope="session")
def ardoise(tmp_path_factory):
    """Under a sub-path behind a proxy, where a wrong address or cookie path shows."""
    data = tmp_path_factory.mktemp("data")
    with listening(NotFound()) as proxy:
        public = f"http://127.0.0.1:{proxy.server_port}/maths"
        with serving(*SERVE_ALONE, "--data", data, "--public-url", public) as url:
            proxy.app = ProxyMiddleware(NotFound(), {"/maths/": {"target": url}}, timeout=60)
            yield Ardoise(public, data)


@pytest.fixture(scope="session")
def two_browsers(browser, ardoise):
    """Kept from test to test, with their caches."""
    contexts = [browser.new_context(locale="en-GB", base_url=f"{ardoise.url}/") for _ in range(2)]
    for context in contexts:
        context.set_default_timeout(PATIENCE_MS)
    yield [context.new_page() for context in contexts]
    for context in contexts:
        context.close()


@pytest.fixture
def new_tab(two_browsers):
    """Someone with no cookie. A test can have two."""
    hosts, pages = set(), iter(two_browsers)

    def note(request):
        hosts.add(urlsplit(request.url).hostname)

    def open_page():
        page = next(pages)
        page.context.clear_cookies()
        page.on("request", note)
        stack.callback(page.remove_listener, "request", note)
        return page

    with ExitStack() as stack:
        yield open_page
    assert hosts <= {"localhost", "127.0.0.1", None}


@pytest.fixture
def sign_on(new_tab):
    """Asks for the account page, follows the button, and logs in at the campus."""

    def sign_on(username, page=None):
        page = page or new_tab()
        page.goto("account")
        page.get_by_role("link", name="Log in with Sample Campus").click()
        page.fill("[name=username]", username)
        page.fill("[name=password]", "campus password")
        page.press("[name=password]", "Enter")
        page.wait_for_url("http://127.0.0.1:*/**")
        return page

    return sign_on
