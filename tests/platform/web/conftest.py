"""A visitor with no JavaScript, who reads pages and sends their forms as a browser would."""

from html.parser import HTMLParser

import pytest

from ardoise.accounts.passwords import set_password

PASSWORD = "a sample password"


class Page(HTMLParser):
    """A reply's text, links, and forms by the value of each of their buttons."""

    def __init__(self, reply):
        super().__init__()
        self.status, self.headers, self.html = reply.status_code, reply.headers, reply.text
        self.path = reply.request.path
        self.text, self.links, self.forms, self._tag = "", [], [], None
        self.feed(reply.text)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self._tag, attributes = tag, dict(attributes)
        if address := attributes.get("href") or attributes.get("src"):
            self.links.append(address)
        if tag == "form":
            self.forms.append((attributes.get("action", self.path), {}))
        elif tag in ("input", "textarea") and "name" in attributes:
            self._name = attributes["name"]
            self.fields[self._name] = attributes.get("value", "")

    def handle_data(self, data):
        self.text += data
        if self._tag == "textarea":
            self.fields[self._name] += data.removeprefix("\n")

    def handle_endtag(self, tag):
        self._tag = None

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

    def link(self, part):
        return next(link for link in self.links if part in link)


class Visitor:
    def __init__(self, client):
        self.client = client
        client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en"

    def get(self, path):
        return Page(self.client.get(path, follow_redirects=True))

    def open(self, place):
        assignment, item = place.split("/")
        return self.get(f"/courses/algebra/assignments/{assignment}/items/{item}")

    def send(self, page, answer=None, /, *, form=-1, headers=None, **more):
        action, fields = page.forms[form]
        data = fields | more | ({} if answer is None else {page.answer_name: answer})
        return Page(self.client.post(action, data=data, headers=headers, follow_redirects=True))

    def log_in(self, login, page=None):
        return self.send(page or self.get("/login"), login=login, password=PASSWORD)


@pytest.fixture
def stranger(app):
    return Visitor(app.test_client())


@pytest.fixture
def visit(app, site, people):
    def visit(login):
        set_password(site, people[login], PASSWORD)
        visitor = Visitor(app.test_client())
        visitor.log_in(login)
        return visitor

    return visit


@pytest.fixture
def ada(visit):
    return visit("ada")
