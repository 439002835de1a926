import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.browser.conftest import PATIENCE_MS

PEERS = Path(__file__).parent / "peers"


@pytest.fixture(scope="session")
def peer():
    """Runs a script of `peers/`, and yields the address that it prints."""

    @contextmanager
    def run(script, *arguments):
        command = ["node" if script.endswith(".js") else sys.executable, PEERS / script, *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                address = process.stdout.readline().strip()
                assert address.startswith("http"), "the peer did not start: run `make test-lms`"
                yield address
            finally:
                process.terminate()

    return run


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
def new_visitor(two_browsers):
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
def sign_on(new_visitor):
    """Asks for the account page, follows the button, and logs in at the campus."""

    def sign_on(username, page=None):
        page = page or new_visitor()
        page.goto("account")
        page.get_by_role("link", name="Log in with Sample Campus").click()
        page.fill("[name=username]", username)
        page.fill("[name=password]", "campus password")
        page.press("[name=password]", "Enter")
        page.wait_for_url("http://127.0.0.1:*/**")
        return page

    return sign_on
