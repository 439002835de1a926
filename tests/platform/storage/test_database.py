import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import select, text

from ardoise.models import CourseRow, TokenRow


@pytest.mark.parametrize(
    ("pragma", "value"), [("journal_mode", "wal"), ("synchronous", 2), ("foreign_keys", 1)]
)
def test_sqlite_is_set_to_lose_nothing(site, pragma, value):
    with site.database.reading() as session:
        assert session.scalar(text(f"PRAGMA {pragma}")) == value


def test_a_writer_holds_off_other_processes_from_its_first_read(site, data):
    other = sqlite3.connect(data / "ardoise.sqlite3", timeout=0)
    with closing(other), site.database.writing() as session:
        session.scalar(select(CourseRow.id))
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            other.execute("BEGIN IMMEDIATE")


def test_times_come_back_in_utc(site, people):
    noon_in_paris = datetime(2027, 7, 1, 12, tzinfo=ZoneInfo("Europe/Paris"))
    with site.database.writing() as session:
        session.add(TokenRow(account_id=people["ada"].id, digest="", created_at=noon_in_paris))
    with site.database.reading() as session:
        stored = session.scalar(select(TokenRow.created_at))
    assert (stored.hour, stored.tzinfo) == (10, UTC)
