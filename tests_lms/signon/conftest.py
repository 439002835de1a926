"""The peers answer at `localhost` and Ardoise at 127.0.0.1: to a browser, two sites."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from ardoise.cli import main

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


@pytest.fixture(scope="module")
def ardoise(serving, tmp_path_factory):
    """A server of the module's own, and `ardoise(...)` to run commands on it."""
    data = tmp_path_factory.mktemp("data")
    with serving("serve", "--data", data) as url:

        def run(*arguments, typed=""):
            done = CliRunner().invoke(main, [*arguments, "--data", str(data)], input=typed)
            assert done.exit_code == 0, done.stderr
            return done.stdout

        run.url = url
        yield run


@pytest.fixture
def new_visitor(browser, ardoise):
    contexts = []

    def is_elsewhere(url):
        return urlsplit(url).hostname not in ("localhost", "127.0.0.1")

    def open_page():
        contexts.append(browser.new_context(locale="en-GB", base_url=ardoise.url))
        contexts[-1].route(is_elsewhere, lambda route: route.abort())
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def sign_on(new_visitor):
    """Asks for the account page, follows the button, and logs in at the campus."""

    def sign_on(username, page=None):
        page = page or new_visitor()
        page.goto("/account")
        page.get_by_role("link", name="Log in with Sample Campus").click()
        page.fill("[name=username]", username)
        page.fill("[name=password]", "campus password")
        page.press("[name=password]", "Enter")
        page.wait_for_url("http://127.0.0.1:*/**")
        return page

    return sign_on
