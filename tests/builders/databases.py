"""Where a test's data lives.

That is a throwaway PostgreSQL for tests marked `postgres`, and for all of them with
ARDOISE_TEST_DATABASE=postgresql.
"""

import hashlib
import os
import shutil

import pytest
from sqlalchemy import Engine, event

from ardoise.runtime.site import open_site
from ardoise.storage.backup.restoring import restore
from ardoise.storage.backup.saving import back_up
from ardoise.storage.bundled import bundled
from ardoise.storage.location import URL_VARIABLE, Location
from ardoise.storage.revisions import known_revisions

from tests.builders import missing
from tests.builders.cluster import Cluster, find_programs

ON_POSTGRES = {"sqlite": False, "postgresql": True}[
    os.environ.get("ARDOISE_TEST_DATABASE", "sqlite")
]
LATER_REVISION = """
import sqlalchemy as sa
from alembic import op

revision = "later"
down_revision = "{head}"


def upgrade():
    # SQLite can only do this by replacing a table that many others point to.
    with op.batch_alter_table("accounts") as accounts:
        accounts.add_column(sa.Column("motto", sa.String()))
        accounts.alter_column("name", nullable=True)
    op.execute("UPDATE accounts SET motto = 'I am ' || login")
    {more}
"""


class SharedStatements(dict):
    """SQLAlchemy's cache of compiled SQL, keyed by the kind of database and not by the engine."""

    def get(self, key):
        return super().get((type(key[0]), *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


@pytest.fixture(scope="session", autouse=True)
def statements_compiled_once():
    """Each test has its own engine, and would spend a quarter of its time compiling for it."""
    cache = SharedStatements()
    event.listen(Engine, "engine_connect", lambda new: new.execution_options(compiled_cache=cache))


@pytest.fixture(autouse=True)
def no_real_database(monkeypatch):
    monkeypatch.delenv(URL_VARIABLE, raising=False)


@pytest.fixture
def on_postgres(request):
    return ON_POSTGRES or request.node.get_closest_marker("postgres") is not None


@pytest.fixture(scope="session")
def cluster():
    if not find_programs():
        missing("PostgreSQL")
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
def nowhere(tmp_path, on_postgres, request):
    """A location with nothing in it yet."""
    if not on_postgres:
        return Location(tmp_path / "new")
    cluster = request.getfixturevalue("cluster")
    return Location(tmp_path / "new", cluster.url(cluster.create()))


@pytest.fixture
def open_at(sandbox, clock):
    return lambda location: open_site(location.path, sandbox, url=location.url, clock=clock)


@pytest.fixture
def release_later(tmp_path, monkeypatch):
    """Makes this a later release, with one more migration, and returns how to undo that."""

    def release_later(more=""):
        folder = shutil.copytree(bundled("migrations"), tmp_path / "migrations")
        script = LATER_REVISION.format(head=known_revisions()[0], more=more)
        (folder / "versions" / "later.py").write_text(script)
        monkeypatch.setattr("ardoise.storage.revisions.bundled", lambda _: folder)
        return lambda: monkeypatch.setattr("ardoise.storage.revisions.bundled", bundled)

    return release_later


@pytest.fixture
def queueing_site(location, sandbox, clock):
    """A site that stores and queues, as `serve --no-grading` does."""
    with open_site(None, sandbox, url=location.url, clock=clock) as site:
        yield site
