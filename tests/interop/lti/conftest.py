import re
from contextlib import ExitStack

import pytest
from flask import Flask

from .peer import CLIENT_ID, DEPLOYMENT_ID, Peer, add_pages, add_services
from tests.browser.conftest import PATIENCE_MS

COOKIE_CONTROLS = (
    "enableThirdPartyCookieRestriction",
    "disableThirdPartyCookieMetadata",
    "disableThirdPartyCookieHeuristics",
)


@pytest.fixture(scope="session")
def peer(ardoise, listening):
    """Registered in an administrator's order: the ids come last."""
    app = Flask("peer")
    with listening(app) as listener:
        url = f"http://localhost:{listener.server_port}"
        options = ("--moodle", url, "--join", "username", "--public-url", ardoise.url)
        printed = ardoise("lms", "add", "peer", *options)
        peer = Peer(url=url, tool=dict(re.findall(r"^  (\S.*?)  +(\S.*)$", printed, re.MULTILINE)))
        add_pages(app, peer)
        add_services(app, peer)
        ids = ("--client-id", CLIENT_ID, "--deployment-id", DEPLOYMENT_ID)
        assert "peer: ready" in ardoise("lms", "set", "peer", *ids)
        yield peer


@pytest.fixture
def new_profile(browser):
    """A page whose Chromium blocks third-party cookies, or allows them."""
    faults = []

    def on_console(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def new_profile(*, blocks_cookies):
        context = stack.enter_context(browser.new_context(locale="en-GB"))
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", on_console)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        page = context.new_page()
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.setCookieControls", dict.fromkeys(COOKIE_CONTROLS, blocks_cookies))
        return page

    with ExitStack() as stack:
        yield new_profile
    assert faults == []
