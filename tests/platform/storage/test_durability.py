"""What a reply rests on. `runtime/crashes` checks the same of a whole server."""

import os
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import func, select, text

from ardoise.storage.location import Location
from ardoise.storage.models import CourseRow


@pytest.mark.postgres
@pytest.mark.parametrize(("chosen", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
def test_postgresql_commits_wait_for_the_disk_whatever_its_setting(cluster, chosen, used):
    name = cluster.create()
    cluster.administer(f"ALTER DATABASE {name} SET synchronous_commit = {chosen}")
    with closing(Location(None, cluster.url(name)).connect()) as database:
        with database.writing(account_id=1) as session:
            assert session.scalar(text("SHOW synchronous_commit")) == used
            session.execute(text("CREATE TABLE answers AS SELECT 15"))
            written = session.scalar(text("SELECT pg_current_wal_insert_lsn()"))
        with database.reading() as session:
            assert session.scalar(text(f"SELECT pg_current_wal_flush_lsn() > '{written}'"))
    cluster.drop(name)


def test_sqlite_syncs_what_a_killed_process_may_have_left_in_its_log(data, open_at, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append(Path(f"/dev/fd/{fd}").readlink()))
    with open_at(Location(data)):
        assert synced == list(data.glob("*-wal")) != []


@pytest.mark.parametrize("kind", ["reading", "writing"])
def test_a_half_read_result_leaves_no_old_view_to_the_next_transaction(location, kind):
    with closing(location.connect()) as database, closing(location.connect()) as other:
        with getattr(database, kind)() as session:
            # As when an error is raised in a loop, and its traceback keeps the result.
            half_read = session.execute(text("SELECT id FROM accounts"))
            assert half_read.fetchone()
        with other.writing() as session:
            session.add(CourseRow(id="geometry"))
        with getattr(database, kind)() as session:
            assert session.scalar(select(func.count()).select_from(CourseRow)) == 2
