"""Visitors with no JavaScript, who read pages and send their forms as a browser would."""

import html
import io
import re
from functools import cached_property

import pytest
from bs4 import BeautifulSoup
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from ardoise.accounts.logins import open_login
from ardoise.accounts.passwords import set_password
from ardoise.base.clock import utc_now
from ardoise.publishing.publish import publish_folder
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson

from tests.builders import PASSWORD

CLASS_PAGE = "/courses/algebra/class"


def without_tags(markup, gap):
    return " ".join(html.unescape(re.sub("<[^>]*>", gap, markup)).split())


def attached(content, name):
    return FileStorage(io.BytesIO(content), name)


class Page:
    """The reply that a request ends on, after its redirects."""

    def __init__(self, reply, visitor=None):
        self.status, self.headers, self.data = reply.status_code, reply.headers, reply.data
        self.redirects = [each.status_code for each in reply.history]
        self.path, self._url = reply.request.path, reply.request.full_path
        self._visitor = visitor

    @cached_property
    def html(self):
        return self.data.decode()

    @cached_property
    def soup(self):
        return BeautifulSoup(self.html, "html.parser")

    @cached_property
    def text(self):
        return without_tags(self.html, "")

    @cached_property
    def words(self):
        """The text, with a space wherever there was a tag."""
        return without_tags(self.html, " ")

    @property
    def codes(self):
        return re.findall(r"\b\w{4}-\w{4}-\w{4}\b", self.words)

    @property
    def links(self):
        tags = self.soup.select("[href], [src]")
        return [address for tag in tags if (address := tag.get("href") or tag.get("src"))]

    def link(self, part):
        return next(link for link in self.links if part in link)

    @cached_property
    def forms(self):
        """Each one's action, and the fields from there to the next, with every box ticked."""
        forms = []
        for tag in self.soup.select("form, input[name], textarea[name]"):
            if tag.name == "form":
                forms.append((tag.get("action", self._url), {}))
            else:
                forms[-1][1][tag["name"]] = _value(tag)
        return forms

    @property
    def fields(self):
        """Those of the page's last form, which is its own."""
        return self.forms[-1][1]

    @property
    def answer_name(self):
        [name] = [name for name in self.fields if name.startswith("q")]
        return name

    @property
    def answer(self):
        return self.fields[self.answer_name]

    def press(self, label, *, by=None, first=False, **typed):
        """Sends the form of the one button that says this (or the first), with no box ticked."""
        buttons = [each for each in self.soup("button") if each.text.strip() == label]
        [button] = buttons[:1] if first else buttons
        form = button.find_parent("form")
        tags = form.select("input[name]:not([type=checkbox], [type=file]), select[name]")
        fields = {tag["name"]: _value(tag) for tag in tags}
        own = {button["name"]: button["value"]} if button.has_attr("name") else {}
        action = button.get("formaction", form.get("action", self._url))
        return (by or self._visitor).deliver(action, fields | own | typed)


def _value(tag):
    if tag.name == "select":
        return (tag.select_one("[selected]") or tag.option or {}).get("value", "")
    return tag.text.removeprefix("\n") if tag.name == "textarea" else tag.get("value", "")


class Visitor:
    """A path with no leading slash is one of the course `algebra`."""

    def __init__(self, app):
        self.client = app.test_client()
        self.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en"

    def get(self, path, **options):
        if not path.startswith(("/", "http")):
            path = f"/courses/algebra/{path}"
        return Page(self.client.open(path, follow_redirects=True, **options), self)

    def open(self, place):
        assignment, item = place.split("/")
        return self.get(f"assignments/{assignment}/items/{item}")

    def read(self, path):
        page = self.get(path)
        assert (page.status, page.redirects) == (200, [])
        return page.words

    def rows(self, path="grades"):
        """Those of the page's table, as text."""
        body = self.get(path).html.partition("<tbody>")[2]
        rows = (re.findall(r"<t[hd].*?</t[hd]>", row, re.S) for row in body.split("</tr>")[:-1])
        return [[without_tags(cell, " ") for cell in row] for row in rows]

    @property
    def csrf_token(self):
        return re.search(r'name="csrf_token" value="([^"]+)"', self.get("/").html)[1]

    def deliver(self, path, fields, **options):
        """Posts these fields and no other."""
        if any(isinstance(value, FileStorage) for value in fields.values()):
            # Left to itself, the client puts a large body in a file that it never closes.
            boundary, fields = encode_multipart(fields)
            options["content_type"] = f"multipart/form-data; boundary={boundary}"
        return self.get(path, method="POST", data=fields, **options)

    def post(self, path, **fields):
        """With no form for it."""
        return self.deliver(path, {"csrf_token": self.csrf_token, **fields})

    def send(self, page, answer=None, /, *, form=-1, headers=None, **more):
        action, fields = page.forms[form]
        fields = fields | more | ({} if answer is None else {page.answer_name: answer})
        return self.deliver(action, fields, headers=headers)

    def log_in(self, login, page=None):
        return self.send(page or self.get("/login"), login=login, password=PASSWORD)


def logged_in(app, site, account):
    visitor = Visitor(app)
    with visitor.client.session_transaction() as session:
        session["_user_id"] = open_login(site, account, utc_now()).secret
    return visitor


@pytest.fixture
def stranger(app):
    return Visitor(app)


@pytest.fixture
def visit(app, site, account):
    """Someone who is logged in already, and has no password."""
    return lambda login: logged_in(app, site, account(login))


@pytest.fixture
def user(app, site, account):
    """Someone who is given `PASSWORD`, and logs in with it."""

    def user(login):
        set_password(site, account(login), PASSWORD)
        visitor = Visitor(app)
        visitor.post("/login", login=login, password=PASSWORD)
        return visitor

    return user


@pytest.fixture
def ada(user):
    return user("ada")


@pytest.fixture
def teacher(user):
    return user("teacher")


@pytest.fixture
def rival(site, user, tmp_path):
    """The teacher of the course `other`, and of no other."""
    (folder := tmp_path / "other").mkdir()
    (folder / "one.md").write_text("---\ntype: number\ntitle: One\nanswer: 1\n---\nOne?\n")
    publish_folder(site, folder)
    import_people(site, "other", [RosterPerson(1, "rival", "Sample Rival", role=Role.TEACHER)])
    return user("rival")


@pytest.fixture
def page_of(account):
    return lambda login, course="algebra": f"/courses/{course}/class/{account(login).id}"
