"""A registered LMS, and visitors who come from it."""

import shutil
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest

from ardoise.lms import registry
from ardoise.lms.links import issue_link_code
from ardoise.lms.platforms import moodle_at
from ardoise.lms.sending import send_marks
from ardoise.runtime.site import open_site
from ardoise.storage.models.lms import JoinRule

from tests.builders.mock_lms import CLAIM, INSTRUCTOR, KEY, LEARNER, MockLms
from tests.builders.pages import Visitor


@pytest.fixture(scope="session")
def running_lms():
    with MockLms() as lms:
        yield lms


@pytest.fixture
def lms(running_lms):
    running_lms.reset()
    return running_lms


@pytest.fixture(scope="session")
def lms_site(algebra_site, running_lms, sandbox, tmp_path_factory):
    folder = shutil.copytree(algebra_site, tmp_path_factory.mktemp("lms") / "site")
    platform = moodle_at("moodle", running_lms.url)
    with open_site(folder / "data", sandbox) as site:
        registry.register(site, replace(platform, client_id="client", deployment_ids=("1",)))
    return folder


@pytest.fixture
def configure(site):
    def configure(**settings):
        registry.register(site, replace(registry.named(site, "moodle"), **settings), replaces=True)

    return configure


class LmsVisitor(Visitor):
    def __init__(self, app, lms, clock):
        super().__init__(app)
        self.lms, self.clock = lms, clock
        self.client.environ_base["HTTP_SEC_FETCH_DEST"] = "document"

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
        return self.deliver("/lti/launch", self.answer(claims))

    @property
    def is_logged_in(self):
        return self.get("/").path != "/login"


@pytest.fixture
def new_visitor(app, lms, clock):
    return lambda to=app: LmsVisitor(to, lms, clock)


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()


@pytest.fixture
def link(site, people, new_visitor):
    """Links an LMS course to `algebra`, and returns the visitor of its teacher, Prof."""

    def link(course="c1"):
        visitor, code = new_visitor(), issue_link_code(site, people["teacher"], "algebra")
        form = visitor.launch("prof", INSTRUCTOR, course=course)
        assert form.press("Link with this code", code=code).status == 200
        return visitor

    return link


@pytest.fixture
def prof(link):
    return link()


@pytest.fixture
def students(prof, configure, visitor):
    configure(join_rule=JoinRule.USERNAME)
    visitor.launch("ada")
    visitor.launch("bob")


@pytest.fixture
def sent(site, lms):
    """Sends the marks, and returns what the LMS got since the last time."""

    def sent(by=site):
        while send_marks(by):
            pass
        scores, lms.scores = lms.scores, []
        return sorted((s["userId"], s.get("scoreGiven"), s["gradingProgress"]) for s in scores)

    return sent


@pytest.fixture
def by_name(members):
    """The class, withdrawn people included."""

    def by_name():
        found = members().values()
        assert len({each.account.name for each in found}) == len(found), "someone is doubled"
        return {each.account.name.removeprefix("Sample "): each for each in found}

    return by_name


@pytest.fixture
def reopened(location, open_at):
    """Opens the same database as another server would."""
    return lambda: open_at(location)
