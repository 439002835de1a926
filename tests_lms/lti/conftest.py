"""The peer on `localhost`, and Ardoise on 127.0.0.1, under a sub-path behind a proxy: two sites."""

import json
import os
import re
import shutil
import threading
from contextlib import ExitStack, contextmanager

import pytest
from flask import Flask
from tests.browser.conftest import PATIENCE_MS, Server
from werkzeug.exceptions import NotFound
from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.serving import make_server

from .peer import CLIENT_ID, DEPLOYMENT_ID, Peer, add_pages, add_services


@contextmanager
def listening(application):
    listener = make_server("127.0.0.1", 0, application, threaded=True)
    threading.Thread(target=listener.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield listener
    finally:
        listener.shutdown()


@pytest.fixture(scope="session")
def ardoise(serving, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with listening(NotFound()) as proxy:
        public = f"http://127.0.0.1:{proxy.server_port}/maths"
        with serving("serve", "--data", data, "--public-url", public) as url:
            proxy.app = ProxyMiddleware(NotFound(), {"/maths/": {"target": url}}, timeout=60)
            yield Server(public, data)


@pytest.fixture(scope="session")
def peer(ardoise):
    """Registered in an administrator's order: the ids come last."""
    app = Flask("peer")
    with listening(app) as listener:
        url = f"http://localhost:{listener.server_port}"
        options = ("--moodle", url, "--join", "username", "--public-url", ardoise.url)
        printed = ardoise.command("lms", "add", "peer", *options).stdout
        peer = Peer(url=url, tool=dict(re.findall(r"^  (\S.*?)  +(\S.*)$", printed, re.MULTILINE)))
        add_pages(app, peer)
        add_services(app, peer)
        ids = ("--client-id", CLIENT_ID, "--deployment-id", DEPLOYMENT_ID)
        assert "peer: ready" in ardoise.command("lms", "set", "peer", *ids).stdout
        yield peer


@pytest.fixture
def new_profile(browser, tmp_path_factory):
    """A page in a Chromium of its own, with third-party cookies as its settings would have them."""
    faults = []

    def on_console(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def new_profile(*, blocks_cookies):
        folder = tmp_path_factory.mktemp("profile")
        (folder / "Default").mkdir()
        settings = {"profile": {"cookie_controls_mode": int(blocks_cookies)}}
        (folder / "Default/Preferences").write_text(json.dumps(settings), encoding="utf-8")
        names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
        context = browser.browser_type.launch_persistent_context(
            folder,
            executable_path=next(filter(None, map(shutil.which, names))),
            locale="en-GB",
            # So that a tab opens by itself only where a user's browser would let it.
            ignore_default_args=["--disable-popup-blocking"],
        )
        stack.callback(context.close)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", on_console)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        return context.pages[0]

    with ExitStack() as stack:
        yield new_profile
    assert faults == []
