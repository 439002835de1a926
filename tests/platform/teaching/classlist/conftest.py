"""People who use the pages by their buttons, as a browser with no JavaScript would."""

import io
import re
from html.parser import HTMLParser

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from ardoise.accounts.passwords import set_password
from ardoise.accounts.people import Account, find_account, members_of
from ardoise.publishing.publish import publish_folder
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson

CLASS = "/courses/algebra/class"
PASSWORD = "a sample password"


class Screen(HTMLParser):
    def __init__(self, client, reply):
        super().__init__()
        self.client, self.status, self.html = client, reply.status_code, reply.text
        self.path = reply.request.full_path
        self.text, self._buttons, self._button, self._select = "", [], None, None
        self.feed(reply.text)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self._action, self._fields = given.get("action", self.path), {}
        elif tag == "input" and "name" in given and given.get("type") not in ("checkbox", "file"):
            self._fields[given["name"]] = given.get("value", "")
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option" and self._select:
            if "selected" in given or self._select not in self._fields:
                self._fields[self._select] = given["value"]
        elif tag == "button":
            self._button = given

    def handle_endtag(self, tag):
        if tag == "select":
            self._select = None

    def handle_data(self, data):
        self.text += f" {data}"
        if button := self._button:
            own = {button["name"]: button["value"]} if "name" in button else {}
            action = button.get("formaction", self._action)
            self._buttons.append((data.strip(), action, self._fields, own))
        self._button = None

    def press(self, label, **typed):
        [(action, data)] = [(to, a | b) for text, to, a, b in self._buttons if text == label]
        return posted(self.client, action, data | typed)

    @property
    def fields(self):
        """Those of the page's last form."""
        return self._fields

    @property
    def codes(self):
        return re.findall(r"\b\w{4}-\w{4}-\w{4}\b", self.text)


class User:
    def __init__(self, app):
        self.client = app.test_client()
        self.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en"

    def open(self, path):
        return Screen(self.client, self.client.get(path, follow_redirects=True))

    def post(self, path, **data):
        """With no button for it."""
        token = re.search(r'name="csrf_token" value="([^"]+)"', self.open("/").html)[1]
        return posted(self.client, path, {"csrf_token": token, **data})


def posted(client, path, fields):
    # Left to itself, the client puts a large body in a file that it never closes.
    boundary, body = encode_multipart(fields)
    kind = f"multipart/form-data; boundary={boundary}"
    return Screen(client, client.post(path, data=body, content_type=kind, follow_redirects=True))


def attached(content, name):
    return FileStorage(io.BytesIO(content), name)


@pytest.fixture
def account(site):
    def account(login):
        with site.database.reading() as session:
            row = find_account(session, login)
            return row and Account.of(row)

    return account


@pytest.fixture
def stranger(app):
    return User(app)


@pytest.fixture
def user(app, site, account):
    def user(login):
        set_password(site, account(login), PASSWORD)
        user = User(app)
        user.post("/login", login=login, password=PASSWORD)
        return user

    return user


@pytest.fixture
def teacher(user):
    return user("teacher")


@pytest.fixture
def members(site):
    def members(course_id="algebra"):
        with site.database.reading() as session:
            found = members_of(session, course_id, with_withdrawn=True)
        return {member.account.login: member for member in found}

    return members


@pytest.fixture
def page_of(account):
    return lambda login, course="algebra": f"/courses/{course}/class/{account(login).id}"


@pytest.fixture
def rival(site, user, tmp_path):
    """The teacher of the course `other`, and of no other."""
    (folder := tmp_path / "other").mkdir()
    (folder / "one.md").write_text("---\ntype: number\ntitle: One\nanswer: 1\n---\nOne?\n")
    publish_folder(site, folder)
    import_people(site, "other", [RosterPerson(1, "rival", "Sample Rival", role=Role.TEACHER)])
    return user("rival")
