"""One site for the tests of every route, which is put back as it was after each change."""

import io
import re
from contextlib import ExitStack

import pytest
from sqlalchemy import MetaData, delete, insert, select
from werkzeug.test import Client

from ardoise.runtime.site import open_site
from ardoise.storage.models import Base
from ardoise.teaching.gradebook.cache import refresh
from ardoise.web.app import create_app
from ardoise.web.shared.bundle import bundled

from tests.builders.courses import Clock
from tests.builders.databases import ON_POSTGRES
from tests.builders.full_site import build
from tests.builders.mock_lms import MockLms
from tests.builders.pages import Visitor, logged_in
from tests.platform.web.security.table import APOGEE, EVERYONE, STAFF, VISITOR, C

# Copies, since writing to the models' own tables leaves notes for the gradebook's cache.
_COPIES = MetaData()
TABLES = [table.to_metadata(_COPIES) for table in Base.metadata.sorted_tables]


class World:
    def __init__(self, site, scratch, lms):
        self.site, self.lms, self.app = site, lms, create_app(site, {"TESTING": True})
        self.people, self.values = build(site, scratch, lms)
        with self.app.test_request_context():
            self.values |= {"bundled": bundled("main.css"), "lms": lms.url}
        self._client = Client(self.app, use_cookies=False)
        self._browsers = {who: self._log_in(who) for who in EVERYONE}
        for course_id in ("algebra", "geometry"):
            refresh(site, course_id)
        self.values["apogee_stamps"] = {who: self._apogee_stamp(who) for who in STAFF}
        self.rows = self.dump()

    def ask(self, who, method, url, data=None, *, with_token=True, headers=(), **options):
        """As a browser that is logged in or, under `/api/`, as a script."""
        cookie, token = self._browsers[who]
        headers = {"Accept-Language": "en", "Cookie": f"session={cookie}", **dict(headers)}
        if url.startswith("/api/"):
            if with_token and who != VISITOR:
                headers["Authorization"] = f"Bearer {self.values['tokens'][who]}"
            options |= {"data": data} if isinstance(data, bytes) else {"json": data}
        elif method == "POST":
            options["data"] = {name: _sendable(value, who) for name, value in (data or {}).items()}
            options["data"] |= {"csrf_token": token} if with_token else {}
        return self._client.open(url, method=method, headers=headers, buffered=True, **options)

    def undo(self):
        """Returns the names of the tables that had changed, but for the note that a form came."""
        self.site.grader.wait_until_idle(60)
        changed = [table.name for table, rows in self.dump().items() if rows != self.rows[table]]
        if changed:
            self._restore(changed)
        return [name for name in changed if name != "sent_forms"]

    def _restore(self, changed):
        stale = []
        for table in TABLES:
            if table.name in changed or any(
                key.column.table in stale for key in table.foreign_keys
            ):
                stale.append(table)
        with self.site.database.writing() as session:
            connection = session.connection()
            for table in reversed(stale):
                connection.execute(delete(table))
            for table in stale:
                if rows := [row._asdict() for row in self.rows[table]]:
                    connection.execute(insert(table), rows)

    def dump(self):
        with self.site.database.reading() as session:
            run = session.connection().execute
            return {table: run(query).all() for table, query in _EVERY_ROW.items()}

    def _apogee_stamp(self, who):
        form = APOGEE | {"file": self.values["apogee"]}
        report = self.ask(who, "POST", f"{C}/exports/apogee", form)
        return re.search(r'name="stamp" value="([^"]+)"', report.text)[1]

    def _log_in(self, who):
        account = None if who == VISITOR else self.people[who]
        visitor = logged_in(self.app, self.site, account) if account else Visitor(self.app)
        token = visitor.csrf_token
        return visitor.client.get_cookie("session").value, token


_EVERY_ROW = {table: select(table).order_by(*table.primary_key) for table in TABLES}


def _sendable(value, who):
    """Bytes are a file, and a dict holds each person's own value."""
    if isinstance(value, dict):
        return value.get(who, "")
    return (io.BytesIO(value), "sample.zip") if isinstance(value, bytes) else value


@pytest.fixture(scope="session")
def built_world(tmp_path_factory, sandbox, request):
    scratch, url = tmp_path_factory.mktemp("world"), None
    with ExitStack() as stack:
        if ON_POSTGRES:
            cluster = request.getfixturevalue("cluster")
            url = cluster.url(name := cluster.create())
            stack.callback(cluster.drop, name)
        site = stack.enter_context(open_site(scratch / "data", sandbox, url=url, clock=Clock()))
        site.grader.start_taking_jobs()
        yield World(site, scratch, stack.enter_context(MockLms()))


@pytest.fixture
def world(built_world):
    yield built_world
    built_world.undo()
