import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import func, select, text

from ardoise.storage.location import Location
from ardoise.storage.models import AccountRow, CourseRow, TokenRow


@pytest.mark.parametrize(
    ("pragma", "value"), [("journal_mode", "wal"), ("synchronous", 2), ("foreign_keys", 1)]
)
def test_sqlite_is_set_to_lose_nothing(tmp_path, open_at, pragma, value):
    with open_at(Location(tmp_path)) as site, site.database.reading() as session:
        assert session.scalar(text(f"PRAGMA {pragma}")) == value


@pytest.mark.parametrize("scopes", [(None, None), (None, 1), (1, 1)])
def test_writers_of_two_processes_never_lose_an_update(location, scopes):
    def add_letters(account_id):
        with closing(location.connect()) as database:
            for _ in range(20):
                with database.writing(account_id=account_id) as session:
                    account = session.get(AccountRow, 1)
                    threading.Event().wait(0.001)
                    account.name += "+"

    with ThreadPoolExecutor() as threads:
        list(threads.map(add_letters, scopes))
    with closing(location.connect()) as database, database.reading() as session:
        assert session.get(AccountRow, 1).name.count("+") == 40


def test_a_reader_keeps_one_view_and_holds_up_no_writer(site):
    courses = select(func.count()).select_from(CourseRow)
    with site.database.reading() as reader:
        assert reader.scalar(courses) == 1
        with site.database.writing() as writer:
            writer.add(CourseRow(id="geometry"))
        assert reader.scalar(courses) == 1


def test_many_threads_may_each_read_within_a_read(site):
    def read_twice(_):
        with site.database.reading() as outer:
            outer.scalar(select(CourseRow.id))
            threading.Event().wait(0.01)
            with site.database.reading() as inner:
                return inner.scalar(select(CourseRow.id))

    with ThreadPoolExecutor(40) as threads:
        assert set(threads.map(read_twice, range(40))) == {"algebra"}


def test_times_come_back_in_utc(site, people):
    noon_in_paris = datetime(2027, 7, 1, 12, tzinfo=ZoneInfo("Europe/Paris"))
    with site.database.writing() as session:
        session.add(TokenRow(account_id=people["ada"].id, digest="", created_at=noon_in_paris))
    with site.database.reading() as session:
        stored = session.scalar(select(TokenRow.created_at))
    assert (stored.hour, stored.tzinfo) == (10, UTC)
