"""A real site, with a small course and class, for the tests of the platform.

With ARDOISE_TEST_DATABASE=postgresql, `site` and `command` run on a throwaway PostgreSQL.
"""

import hashlib
import os
import shutil
import threading
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path

import pytest
from click.testing import CliRunner
from flask import Flask
from jinja2 import FileSystemBytecodeCache
from sqlalchemy import event
from werkzeug.routing import Rule

from ardoise.accounts.people import members_of
from ardoise.accounts.tokens import issue_tokens
from ardoise.cli import main
from ardoise.coursework.submitting import submit
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course import Place
from ardoise.runtime.site import open_site
from ardoise.storage.backup.restoring import restore
from ardoise.storage.backup.saving import back_up
from ardoise.storage.location import URL_VARIABLE, Location
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.web.app import create_app

from tests.builders.cluster import Cluster, find_programs

COURSE = Path(__file__).parent / "algebra"
DURING_TERM = datetime(2027, 3, 10, 12, tzinfo=UTC)
CLASS = (
    RosterPerson(1, "ada", "Sample Ada", "007", ("A",)),
    RosterPerson(2, "bob", "Sample Bob", "008", ("B",)),
    RosterPerson(3, "assistant", "Sample Assistant", groups=("A",), role=Role.ASSISTANT),
    RosterPerson(4, "teacher", "Sample Teacher", role=Role.TEACHER),
)


@dataclass
class Clock:
    now: datetime = DURING_TERM

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    """Set `clock.now` to move the site's time."""
    return Clock()


@pytest.fixture(scope="session")
def published_data(tmp_path_factory, sandbox):
    folder = tmp_path_factory.mktemp("published")
    with open_site(folder, sandbox, clock=Clock()) as site:
        publish_folder(site, COURSE)
        import_people(site, "algebra", CLASS)
    return folder


@pytest.fixture
def data(published_data, tmp_path):
    """A data folder in which the course `algebra` is live, with `CLASS` enrolled."""
    return shutil.copytree(published_data, tmp_path / "data")


@pytest.fixture(scope="session", autouse=True)
def cheap_applications(tmp_path_factory):
    """Each test has its own application, and would spend half its time compiling for it."""
    compile_builder = Rule._compile_builder

    def compile_on_first_use(*arguments):
        builder = cache(partial(compile_builder, *arguments))
        return lambda rule, /, *positions, **values: builder()(rule, *positions, **values)

    templates = FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Flask, "jinja_options", {"bytecode_cache": templates})
        patch.setattr(Rule, "_compile_builder", compile_on_first_use)
        yield


@pytest.fixture(autouse=True)
def no_real_database(monkeypatch):
    monkeypatch.delenv(URL_VARIABLE, raising=False)


@pytest.fixture(scope="session")
def on_postgres():
    return {"sqlite": False, "postgresql": True}[os.environ.get("ARDOISE_TEST_DATABASE", "sqlite")]


@pytest.fixture(scope="session")
def cluster():
    if not find_programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with Cluster() as cluster:
        yield cluster


@pytest.fixture(scope="session")
def template_of(cluster, sandbox, tmp_path_factory):
    """The name of a PostgreSQL database that holds what a data folder does."""
    names = {}

    def template_of(data):
        digest = hashlib.sha256((data / "ardoise.sqlite3").read_bytes()).digest()
        if digest not in names:
            file, names[digest] = tmp_path_factory.mktemp("moving") / "backup", cluster.create()
            back_up(Location(data), file)
            restore(Location(None, url := cluster.url(names[digest])), file)
            with open_site(None, sandbox, url=url):
                pass
        return names[digest]

    return template_of


@pytest.fixture
def location(data, on_postgres, request, monkeypatch):
    """Where `site` and `command` keep their data: `data` itself, or its copy in PostgreSQL."""
    if not on_postgres:
        yield Location(data)
        return
    cluster = request.getfixturevalue("cluster")
    name = cluster.create(request.getfixturevalue("template_of")(data))
    monkeypatch.setenv(URL_VARIABLE, cluster.url(name))
    yield Location(data, cluster.url(name))
    cluster.drop(name)


@pytest.fixture
def course_folder(tmp_path):
    """A copy of `algebra`, to edit and publish again."""
    return shutil.copytree(COURSE, tmp_path / "algebra")


@pytest.fixture
def edit(course_folder):
    def edit(name, old, new):
        path = course_folder / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    return edit


@pytest.fixture
def site(location, sandbox, clock):
    """It grades what is sent to it, but neither sweeps nor does chores by itself."""
    with open_site(location.path, sandbox, url=location.url, clock=clock) as site:
        site.grader.start_taking_jobs()
        yield site


@pytest.fixture
def statements(site):
    """The SQL that the test's own thread runs. What workers do meanwhile is left out."""
    seen, thread = [], threading.get_ident()

    @event.listens_for(site.database.engine, "before_cursor_execute")
    def note(_connection, _cursor, statement, *_):
        if threading.get_ident() == thread:
            seen.append(statement)

    return seen


@pytest.fixture
def people(site):
    """The accounts of `CLASS`, by login. None has a password."""
    with site.database.reading() as session:
        return {member.account.login: member.account for member in members_of(session, "algebra")}


@pytest.fixture
def at():
    """`at("homework/trace")` is that place in `algebra`."""
    return lambda path: Place("algebra", *path.split("/"))


@pytest.fixture
def send(site, people, at):
    """Submits, and waits for the result however busy the machine is."""

    def send(login, path, answer, **options):
        return submit(site, people[login], at(path), answer, **{"wait_seconds": 60, **options})

    return send


@pytest.fixture
def app(site, monkeypatch):
    monkeypatch.setattr("ardoise.coursework.submitting.WAIT_SECONDS", 60)
    return create_app(site, {"TESTING": True})


@pytest.fixture
def api(app, site, people):
    """`api(login)` is an HTTP client that sends that person's token."""

    @cache
    def api(login):
        client = app.test_client()
        [token] = issue_tokens(site, [people[login]])
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        return client

    return api


@pytest.fixture
def command(location, clock, monkeypatch):
    """Runs `ardoise` on the data folder. An exception that escapes it fails the test."""
    monkeypatch.setattr("ardoise.cli.storing.open_site", partial(open_site, clock=clock))
    runner = CliRunner(env={"ARDOISE_DATA": str(location.path)}, catch_exceptions=False)
    return lambda *arguments, **options: runner.invoke(main, list(map(str, arguments)), **options)
