"""A real site, with its people, its application and its commands."""

import shutil
import threading
from copy import copy
from functools import cache, partial

import pytest
from argon2 import PasswordHasher
from click.testing import CliRunner
from flask import Flask
from jinja2 import FileSystemBytecodeCache
from sqlalchemy import event

from ardoise.accounts.people import Account, find_account, members_of
from ardoise.accounts.rate_limits import RateLimiter
from ardoise.accounts.tokens import issue_tokens
from ardoise.cli import main
from ardoise.coursework.submitting import submit
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import open_site
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.web.app import create_app
from ardoise.web.shared.current import attach_site

from tests.builders.items import write_all


@pytest.fixture(scope="session", autouse=True)
def cheap_hashes_and_templates(tmp_path_factory):
    """In this process only: the servers that tests start keep the real cost."""
    templates = FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Flask, "jinja_options", {"bytecode_cache": templates})
        patch.setattr("ardoise.accounts.passwords._HASHER", PasswordHasher(1, 8, 1))
        yield


@pytest.fixture
def site(location, open_at):
    """It grades what is sent to it, but runs no background task by itself."""
    with open_at(location) as site:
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
def account(site):
    def account(login):
        with site.database.reading() as session:
            row = find_account(session, login)
            return row and Account.of(row)

    return account


@pytest.fixture
def members(site):
    def members(course_id="algebra"):
        with site.database.reading() as session:
            found = members_of(session, course_id, with_withdrawn=True)
        return {member.account.login: member for member in found}

    return members


@pytest.fixture
def people(members):
    """The accounts of the class, by login. None has a password."""
    return {login: member.account for login, member in members().items()}


@pytest.fixture
def crowd(site, people, members):
    """Enrols so many more students in group B, and returns their logins."""

    def crowd(size):
        logins = [f"s{number}" for number in range(len(people), len(people) + size)]
        import_people(
            site, "algebra", [RosterPerson(0, x, f"Sample {x}", "", ("B",)) for x in logins]
        )
        people.update({login: member.account for login, member in members().items()})
        return logins

    return crowd


@pytest.fixture
def at():
    """`at("homework/trace")` is that place in `algebra`."""
    return lambda path: ItemRef("algebra", *path.split("/"))


@pytest.fixture
def send(site, people, at):
    """Submits, and waits for the result however busy the machine is."""

    def send(login, path, answer, **options):
        return submit(site, people[login], at(path), answer, **{"wait_seconds": 60, **options})

    return send


@pytest.fixture(scope="session")
def built_app(algebra_site, sandbox, tmp_path_factory):
    """Built once, since compiling its routes and templates takes longer than most tests."""
    data = shutil.copytree(algebra_site / "data", tmp_path_factory.mktemp("app") / "data")
    with open_site(data, sandbox) as site:
        return create_app(site, {"TESTING": True})


@pytest.fixture
def app(built_app, site, monkeypatch):
    """Serves the test's site. A test that adds a route calls `create_app` itself."""
    monkeypatch.setattr("ardoise.coursework.submitting.WAIT_SECONDS", 60)
    monkeypatch.setattr(built_app, "config", copy(built_app.config))
    monkeypatch.setattr(
        built_app, "extensions", built_app.extensions | {"rate_limiter": RateLimiter()}
    )
    built_app.secret_key = site.secret_key
    attach_site(built_app, site)
    return built_app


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


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs `ardoise` in the test's folder, after writing `files` there."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, files=None):
        write_all(tmp_path, files or {})
        return CliRunner().invoke(main, arguments)

    return run
