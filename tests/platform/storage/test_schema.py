from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from ardoise.base.errors import CannotProceed
from ardoise.storage.backup.restoring import restore
from ardoise.storage.location import Location
from ardoise.storage.models import Base
from ardoise.storage.revisions import holds_data

from tests.builders.rows import contents, dump


def test_models_and_migrations_agree(nowhere, open_at):
    ours = {"include_name": lambda name, kind, _: kind != "table" or holds_data(name)}
    with open_at(nowhere) as site, site.database.reading() as session:
        context = MigrationContext.configure(session.connection(), opts=ours)
        assert compare_metadata(context, Base.metadata) == []


def test_names_fit_postgresql():
    for table in Base.metadata.tables.values():
        assert all(len(each.name) <= 63 for each in table.constraints | table.indexes)


def test_first_starts_at_the_same_time_make_one_site(nowhere, open_at):
    def start(_):
        with open_at(nowhere) as site:
            return site.secret_key

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(start, range(4)))) == 1


@pytest.mark.slow
def test_an_upgrade_runs_once_and_its_backup_undoes_it(location, open_at, release_later, caplog):
    def mottos(_):
        with open_at(location) as site:
            return [row.motto for row in dump(site.database)["accounts"]]

    before = contents(location)
    go_back = release_later()
    with ThreadPoolExecutor(3) as threads:
        assert all("I am ada" in each for each in threads.map(mottos, range(3)))
    assert contents(location) | {"accounts": before["accounts"]} == before
    [backup] = (location.path / "backups").iterdir()
    assert caplog.text.count(str(backup)) == 1
    go_back()
    restore(location, backup, has_consent=True)
    assert contents(location) == before


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["SELECT * FROM missing", "DELETE FROM accounts"])
def test_a_migration_that_fails_changes_nothing(location, open_at, release_later, fault):
    before = contents(location)
    release_later(f"op.execute({fault!r})")
    with pytest.raises((DBAPIError, CannotProceed)), open_at(location):
        pass
    assert contents(location) == before


@pytest.mark.usefixtures("site")
def test_no_upgrade_runs_under_an_older_server(command, release_later):
    release_later()
    assert "Stop every server" in command("grades", "algebra").stderr


def test_data_from_a_newer_release_is_refused_untouched(location, command, tmp_path):
    with closing(location.connect()) as database, database.writing() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    before = contents(location), location.folder.database_file.read_bytes()
    for arguments in (["token", "ada"], ["backup", tmp_path / "file"]):
        assert "newer Ardoise (schema 9999)" in command(*arguments).stderr
    assert (contents(location), location.folder.database_file.read_bytes()) == before


def test_another_program_s_database_is_left_alone(nowhere, open_at, command, tmp_path):
    with closing(nowhere.connect()) as database, database.altering() as session:
        session.execute(text("CREATE TABLE recipes (id INTEGER PRIMARY KEY)"))
    command("backup", tmp_path / "file")
    with pytest.raises(CannotProceed, match="database of its own"), open_at(nowhere):
        pass
    with pytest.raises(CannotProceed, match="database of its own"):
        restore(nowhere, tmp_path / "file", has_consent=True)
    assert contents(nowhere) == {"recipes": []}


def test_a_command_needs_to_be_told_where_the_data_is():
    with pytest.raises(CannotProceed, match="--data DIR or ARDOISE_DATABASE_URL"):
        Location(None).connect()
