import shutil

import pytest

from ardoise.runtime.site import open_site
from ardoise.storage.bundled import bundled
from ardoise.storage.location import Location
from ardoise.storage.revisions import known_revisions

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
def nowhere(tmp_path, on_postgres, request):
    """A location with nothing in it yet."""
    if not on_postgres:
        return Location(tmp_path / "new")
    cluster = request.getfixturevalue("cluster")
    return Location(tmp_path / "new", cluster.url(cluster.create()))


@pytest.fixture
def open_at(sandbox, clock):
    return lambda location: open_site(location.path, sandbox, url=location.url, clock=clock)
