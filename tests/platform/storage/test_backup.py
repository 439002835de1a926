import gzip
import os
import stat
import tracemalloc
from concurrent.futures import wait

import pytest
from sqlalchemy import insert

from ardoise.base.errors import CannotProceed
from ardoise.coursework.history import view_submission
from ardoise.coursework.submitting import submit
from ardoise.storage.backup import archive, saving
from ardoise.storage.backup.restoring import restore
from ardoise.storage.backup.saving import back_up
from ardoise.storage.models import VersionRow

from tests.builders.rows import contents, dump, fill_every_table


@pytest.fixture
def file(tmp_path):
    return tmp_path / "site.backup"


@pytest.mark.slow
def test_every_table_comes_back_and_takes_new_rows(site, command, file, nowhere, open_at):
    fill_every_table(site.database, "old", signed_by=1)
    assert "Saved 2 courses, 5 accounts, 1 submission to" in command("backup", file).stderr
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    restore(nowhere, file)
    with open_at(nowhere) as restored:
        assert dump(restored.database) == dump(site.database)
        assert restored.secret_key == site.secret_key
        assert fill_every_table(restored.database, "new", signed_by=1) == 6


def test_what_was_pending_is_graded_after_a_restore(
    site, location, people, at, file, nowhere, open_at, monkeypatch
):
    monkeypatch.setattr(site.grader, "_grade", lambda _: None)
    mean = "def mean(values): return sum(values) / len(values)"
    sent = submit(site, people["ada"], at("homework/mean"), mean, wait_seconds=0)
    back_up(location, file)
    restore(nowhere, file)
    with open_at(nowhere) as restored:
        assert len(wait(restored.grader.sweep()).done) == 1
        assert view_submission(restored, people["ada"], sent.id).result.score == 1


@pytest.mark.slow
def test_a_backup_is_of_one_moment(site, location, send, file, nowhere, monkeypatch):
    def submit_before_each_table(table):
        if table.name in ("work", "submissions", "results"):
            send("bob", "practice/double", "1")
        return 2

    send("ada", "homework/trace", "15")
    before = dump(site.database)
    monkeypatch.setattr(saving, "_rows_at_once", submit_before_each_table)
    back_up(location, file)
    restore(nowhere, file)
    assert len(dump(site.database)["submissions"]) == 4
    assert contents(nowhere) == before


@pytest.mark.slow
def test_neither_way_holds_the_data_in_memory(site, location, file, nowhere):
    version = {"kind": "", "title": "", "points": "1", "takes_answers": False}
    rows = [{**version, "id": str(n), "content": bytes(1_000_000)} for n in range(40)]
    with site.database.writing() as session:
        session.execute(insert(VersionRow), rows)
    tracemalloc.start()
    try:
        back_up(location, file)
        assert restore(nowhere, file)["versions"] > len(rows)
        assert tracemalloc.get_traced_memory()[1] < 35_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.slow
def test_data_is_replaced_only_when_told(location, command, file):
    command("backup", file)
    before = contents(location)
    command("token", "ada")
    assert "lost: 1 course, 4 accounts, 0 submissions" in command("restore", file).stderr
    assert contents(location)["tokens"]
    assert command("restore", file, "--yes").exit_code == 0
    assert contents(location) == before


@pytest.mark.slow
def test_a_site_that_was_only_started_needs_no_consent(location, file, nowhere, open_at):
    back_up(location, file)
    with open_at(nowhere):
        pass
    restore(nowhere, file)
    assert contents(nowhere) == contents(location)


@pytest.mark.usefixtures("site")
def test_nothing_is_restored_under_a_running_server(command, file):
    command("backup", file)
    assert "in use" in command("restore", file, "--yes").stderr


@pytest.mark.slow
def test_a_bad_file_is_refused_untouched(location, command, file, monkeypatch):
    command("backup", file)
    good, before = file.read_bytes(), contents(location)
    middle = len(good) // 2
    with monkeypatch.context() as patch:
        patch.setattr(archive, "FORMAT", archive.FORMAT + 1)
        command("backup", file)
    newer_format = file.read_bytes()
    with file.open("wb") as output:
        archive.write_archive(output, "9999", iter(()))
    for content, cause in [
        (b"", "not a file from"),
        (b"login,name\n", "not a file from"),
        (gzip.compress(b"another program's"), "not a file from"),
        (good[:middle], "damaged"),
        (good[:-1], "damaged"),
        (good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :], "damaged"),
        (gzip.compress(gzip.decompress(good)[:-1]), "damaged"),
        (newer_format, "newer Ardoise"),
        (file.read_bytes(), "newer Ardoise (schema 9999)"),
    ]:
        file.write_bytes(content)
        reply = command("restore", file, "--yes")
        assert reply.exit_code == 1
        assert cause in reply.stderr
    assert contents(location) == before


@pytest.mark.slow
def test_a_later_release_restores_an_older_backup(location, command, file, nowhere, release_later):
    release_later()
    command("backup", file)
    assert "motto" not in contents(location)["accounts"][0]._fields
    restore(nowhere, file)
    assert "I am ada" in [row.motto for row in contents(nowhere)["accounts"]]


def test_a_failed_backup_spares_the_earlier_one(command, file, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    command("backup", file)
    earlier = file.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    assert f"Cannot write {file}: No space left" in command("backup", file).stderr
    assert file.read_bytes() == earlier
    assert list(file.parent.glob("*.part")) == []


def test_a_backup_overwrites_nothing_else(command, data, tmp_path):
    assert "not an earlier backup" in command("backup", data / "ardoise.sqlite3").stderr
    assert "There is no folder" in command("backup", tmp_path / "missing" / "file").stderr


def test_a_mistyped_folder_gives_no_empty_backup(nowhere, file):
    with pytest.raises(CannotProceed, match="nothing to back up"):
        back_up(nowhere, file)
    assert not nowhere.path.exists()
