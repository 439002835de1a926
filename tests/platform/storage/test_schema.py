import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy.dialects import postgresql
from sqlalchemy.schema import CreateTable

from ardoise.errors import CannotProceed
from ardoise.models import Base
from ardoise.site import open_site


def test_models_and_migrations_agree(tmp_path, sandbox):
    with open_site(tmp_path, sandbox) as site, site.database.reading() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Base.metadata) == []


def test_names_fit_postgresql():
    for table in Base.metadata.tables.values():
        assert "AUTOINCREMENT" not in str(CreateTable(table).compile(dialect=postgresql.dialect()))
        assert all(len(each.name) <= 63 for each in table.constraints | table.indexes)


def test_data_from_a_newer_release_is_refused_untouched(data, sandbox):
    file = data / "ardoise.sqlite3"
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = file.read_bytes()
    with pytest.raises(CannotProceed, match="newer Ardoise"), open_site(data, sandbox):
        pass
    assert file.read_bytes() == before
