"""A real `ardoise serve`, and a real Chromium in which any fault of a page fails the test."""

import os
import re
import shutil
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

from ardoise.accounts.passwords import hash_password, store_password
from ardoise.accounts.people import members_of
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.site import open_site
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson

from tests.builders import PASSWORD, ROOT, missing
from tests.builders.items import write_all
from tests.builders.processes import ARDOISE, serving

AXE = ROOT / "platform/frontend/node_modules/axe-core/axe.min.js"
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# Describing every element that passes, and sending it all to Python, takes longer than the rules.
RUN_AXE = """async (tags) => {
  const { violations } = await axe.run({ runOnly: tags, resultTypes: ["violations"] });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => [id, html]));
}"""
PATIENCE_MS = 40_000
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# Light on a wide screen, and dark on the narrowest screen that WCAG asks for.
SCREENS = (({"width": 1440, "height": 900}, "light"), ({"width": 320, "height": 700}, "dark"))
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium-headless-shell"), *BROWSERS)
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        missing("Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser of its own. It takes the options of a Playwright context."""
    contexts, faults = [], []

    def on_console(message):
        # Refusals and lost connections are logged too, and are what some tests are about.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def on_request(hosts, request):
        if not request.url.startswith((*(f"http://{host}:" for host in hosts), "data:", "blob:")):
            faults.append(f"Loaded from another host: {request.url}")

    def open_page(hosts=("127.0.0.1",), **options):
        defaults = {"locale": "fr-FR", "viewport": {"width": 1440, "height": 900}}
        context = browser.new_context(**defaults | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", on_console)
        context.on("request", lambda request: on_request(hosts, request))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def violations():
    """What axe-core holds against a page, under WCAG 2.2 AA."""

    def check(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text(encoding="utf-8"))
        return page.evaluate(RUN_AXE, WCAG_22_AA)

    return check


@pytest.fixture(scope="session")
def audit(violations):
    """Fails a page that breaks WCAG 2.2 AA, or scrolls sideways, on either of `SCREENS`."""

    def audit(page):
        page.wait_for_load_state()
        page.evaluate("document.fonts.ready")
        for viewport, scheme in SCREENS:
            page.set_viewport_size(viewport)
            page.emulate_media(color_scheme=scheme)
            assert violations(page) == [], page.url
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url

    return audit


@dataclass(frozen=True)
class Server:
    url: str
    data: Path

    def command(self, *arguments):
        command = [ARDOISE, *arguments, "--data", self.data]
        return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with serving("serve", "--data", data) as url:
        yield Server(url, data)


@dataclass(frozen=True)
class Classroom:
    """A published course, with a student and a teacher who are in no other."""

    server: Server
    folder: Path

    @property
    def id(self):
        return self.folder.name

    def item_url(self, item, assignment="practice"):
        return f"{self.server.url}/courses/{self.id}/assignments/{assignment}/items/{quote(item)}"

    def log_in(self, page, role="student"):
        if "/login" not in page.url:
            page.goto(f"{self.server.url}/login")
        self.fill_login(page, role)
        page.wait_for_url(lambda url: "/login" not in url)

    def fill_login(self, page, role="student"):
        page.fill("#login", f"{role}-{self.id}")
        page.fill("#password", PASSWORD)
        page.press("#password", "Enter")

    def admit(self, page, role="student"):
        """Sends the login form from the page's browser, without the cost of showing anything."""
        url = f"{self.server.url}/login"
        token = re.search(r'name="csrf_token" value="(.*?)"', page.request.get(url).text())[1]
        form = {"login": f"{role}-{self.id}", "password": PASSWORD, "csrf_token": token}
        assert page.request.post(url, form=form, max_redirects=0).status in (302, 303)

    def open(self, page, item, assignment="practice"):
        """Logs the student in if need be, and waits for the item's scripts."""
        if not page.context.cookies():
            self.admit(page)
        page.goto(self.item_url(item, assignment))
        if "/login" in page.url:
            self.log_in(page)
        page.wait_for_selector(".question[data-ready], .lesson[data-ready]")


@pytest.fixture(scope="session")
def classroom(server, sandbox, tmp_path_factory):
    """Publishes a new course, from a folder or from texts by file name."""

    def make(files):
        folder = tmp_path_factory.mktemp("courses") / f"c{uuid.uuid4().hex[:8]}"
        if isinstance(files, Path):
            shutil.copytree(files, folder)
        else:
            write_all(folder, files)
        with open_site(server.data, sandbox) as site:
            publish_folder(site, folder, course_id=folder.name, has_consent=True)
            enrol(site, folder.name)
        return Classroom(server, folder)

    return make


def enrol(site, course_id):
    roles = (Role.STUDENT, Role.TEACHER)
    people = [RosterPerson(0, f"{role}-{course_id}", f"Sample {role}", role=role) for role in roles]
    import_people(site, course_id, people, has_consent=True)
    with site.database.writing() as session:
        for member in members_of(session, course_id):
            store_password(session, member.account.id, hash_password(PASSWORD))
