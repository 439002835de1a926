"""`algebra`, a registered LMS, and browsers with no JavaScript that come from it."""

import shutil
from dataclasses import replace
from functools import cached_property
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from bs4 import BeautifulSoup

from ardoise.accounts.passwords import set_password
from ardoise.accounts.people import members_of
from ardoise.lms import registry
from ardoise.lms.links import issue_link_code
from ardoise.lms.platforms import moodle_at
from ardoise.lms.sending import send_marks
from ardoise.runtime.course import Place
from ardoise.runtime.site import open_site
from ardoise.storage.models.lms import JoinRule
from ardoise.teaching.gradebook.overriding import OverrideForm, override

from tests.builders.mock_lms import CLAIM, INSTRUCTOR, KEY, LEARNER, StandIn

PASSWORD = "a sample password"


@pytest.fixture(scope="session")
def running_lms():
    with StandIn() as lms:
        yield lms


@pytest.fixture
def lms(running_lms):
    running_lms.reset()
    return running_lms


@pytest.fixture(scope="session")
def data_with_lms(published_data, running_lms, sandbox, tmp_path_factory):
    folder = shutil.copytree(published_data, tmp_path_factory.mktemp("lms") / "data")
    platform = moodle_at("moodle", running_lms.url)
    with open_site(folder, sandbox) as site:
        registry.register(site, replace(platform, client_id="client", deployment_ids=("1",)))
    return folder


@pytest.fixture
def data(data_with_lms, tmp_path):
    return shutil.copytree(data_with_lms, tmp_path / "data")


@pytest.fixture
def configure(site):
    def configure(**settings):
        registry.register(site, replace(registry.named(site, "moodle"), **settings), replaces=True)

    return configure


class Page:
    def __init__(self, reply):
        self.status, self.headers, self.path = reply.status_code, reply.headers, reply.request.path
        self._html = reply.text

    @cached_property
    def soup(self):
        return BeautifulSoup(self._html, "html.parser")

    @cached_property
    def text(self):
        return " ".join(self.soup.get_text(" ").split())


class Browser:
    def __init__(self, app, lms, clock):
        self.client, self.lms, self.clock = app.test_client(), lms, clock
        self.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en"
        self.client.environ_base["HTTP_SEC_FETCH_DEST"] = "document"

    def get(self, path):
        return Page(self.client.get(path, follow_redirects=True))

    def post(self, path, data):
        return Page(self.client.post(path, data=data, follow_redirects=True))

    def press(self, page, label, **typed):
        button = next(each for each in page.soup.select("button") if each.text.strip() == label)
        form = button.find_parent("form")
        hidden = {each["name"]: each["value"] for each in form.select("[type=hidden]")}
        return self.post(form.get("action", page.path), hidden | typed)

    def begin(self, **more):
        """What the LMS is asked."""
        fields = {"iss": self.lms.url, "client_id": "client", "login_hint": "hint"} | more
        reply = self.client.post("/lti/login", data=fields)
        while reply.location.startswith("/"):
            reply = self.client.get(reply.location)
        return dict(parse_qsl(urlsplit(reply.location).query))

    def claims(self, subject, *roles, course="c1", assignment="homework"):
        now, url = int(self.clock().timestamp()), self.lms.url
        return {
            "iss": url,
            "aud": "client",
            "iat": now,
            "exp": now + 60,
            "sub": subject,
            "name": f"Sample {subject.title()}",
            f"{CLAIM}version": "1.3.0",
            f"{CLAIM}message_type": "LtiResourceLinkRequest",
            f"{CLAIM}deployment_id": "1",
            f"{CLAIM}roles": list(roles or [LEARNER]),
            f"{CLAIM}context": {"id": course, "title": f"LMS course {course}"},
            f"{CLAIM}resource_link": {"id": f"{course}-{assignment}"},
            f"{CLAIM}custom": {"ardoise_assignment": assignment},
            f"{CLAIM}ext": {"user_username": subject},
            "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint": {
                "lineitems": f"{url}/columns",
                "lineitem": f"{url}/{course}/{assignment}?type_id=1",
            },
            "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice": {
                "context_memberships_url": f"{url}/members"
            },
        }

    def answer(self, claims, *, key=KEY, algorithm="RS256", kid="first"):
        """The form that the LMS has the browser post. A claim of None is left out."""
        asked = self.begin()
        claims = {"nonce": asked["nonce"]} | claims
        kept = {name: value for name, value in claims.items() if value is not None}
        return {"state": asked["state"], "id_token": jwt.encode(kept, key, algorithm, {"kid": kid})}

    def launch(self, subject, *roles, more=None, **where):
        claims = self.claims(subject, *roles, **where) | (more or {})
        return self.post("/lti/launch", self.answer(claims))

    @property
    def is_logged_in(self):
        return self.get("/").path != "/login"


@pytest.fixture
def new_browser(app, lms, clock):
    return lambda to=app: Browser(to, lms, clock)


@pytest.fixture
def browser(new_browser):
    return new_browser()


@pytest.fixture
def link(site, people, new_browser):
    """Links an LMS course to `algebra`, and returns the browser of its teacher, Prof."""

    def link(course="c1"):
        browser, code = new_browser(), issue_link_code(site, people["teacher"], "algebra")
        form = browser.launch("prof", INSTRUCTOR, course=course)
        assert browser.press(form, "Link with this code", code=code).status == 200
        return browser

    return link


@pytest.fixture
def prof(link):
    return link()


@pytest.fixture
def log_in(site, people, new_browser):
    def log_in(login):
        set_password(site, people[login], PASSWORD)
        browser = new_browser()
        browser.press(browser.get("/login"), "Log me in", login=login, password=PASSWORD)
        return browser

    return log_in


@pytest.fixture
def roll(site):
    """The class, withdrawn people included, by name."""

    def roll():
        with site.database.reading() as session:
            members = members_of(session, "algebra", with_withdrawn=True)
        assert len({each.account.name for each in members}) == len(members), "someone is doubled"
        return {each.account.name.removeprefix("Sample "): each for each in members}

    return roll


@pytest.fixture
def reopened(location, sandbox, clock):
    """Opens the same database as another server would."""
    return lambda: open_site(location.path, sandbox, clock=clock, url=location.url)


@pytest.fixture
def students(prof, configure, browser):
    configure(join_rule=JoinRule.USERNAME)
    browser.launch("ada")
    browser.launch("bob")


@pytest.fixture
def sent(site, lms):
    """Runs the chore, and returns what the LMS got since the last time."""

    def sent(by=site):
        while send_marks(by):
            pass
        scores, lms.scores = lms.scores, []
        return sorted((s["userId"], s.get("scoreGiven"), s["gradingProgress"]) for s in scores)

    return sent


@pytest.fixture
def decide(site, people):
    def decide(login, points="", decision="set", assignment="homework"):
        form = OverrideForm(decision, points, "A sample reason")
        override(site, people["teacher"], Place("algebra", assignment, ""), people[login].id, form)

    return decide
