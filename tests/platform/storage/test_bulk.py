import pytest
from sqlalchemy import select, text

from ardoise.storage.bulk import driver_rows, is_listed, large_cache
from ardoise.storage.models import AccountRow


def test_a_list_may_hold_no_id_or_more_than_a_statement_takes_parameters(site, people):
    query = select(AccountRow.login).where(is_listed(AccountRow.id, "ids"))
    with site.database.reading() as session:
        assert driver_rows(session, query, ids=[]) == []
        ids = [people["ada"].id, *range(1000, 71_000)]
        assert driver_rows(session, query, ids=ids) == [("ada",)]


def test_a_connection_gives_its_large_cache_back(site):
    if site.database.engine.dialect.name != "sqlite":
        pytest.skip("PostgreSQL sizes its own cache.")
    size = text("PRAGMA cache_size")
    with site.database.reading() as session:
        usual = session.scalar(size)
        with large_cache(session):
            assert session.scalar(size) != usual
        assert session.scalar(size) == usual
