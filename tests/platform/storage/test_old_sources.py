"""The first release also stored notes and scripts that no item uses."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from dulwich.object_store import iter_tree_contents
from dulwich.objects import Blob, Commit

from ardoise.accounts.people import members_of
from ardoise.publishing.git.commits import open_repository
from ardoise.publishing.git.object_store import DatabaseObjectStore
from ardoise.publishing.live_files import live_files
from ardoise.publishing.sources import unzipped, zipped
from ardoise.storage.location import Location

OLD = Path(__file__).parent / "old_data" / "schema-0001"
UNUSED = {"README.md": b"Notes\r\n", "outils/tracé.py": b"# caf\xe9\n"}


def test_every_stored_file_is_kept_and_is_in_the_first_commit(tmp_path, open_at):
    folder = shutil.copytree(OLD, tmp_path / "old")
    with closing(sqlite3.connect(folder / "ardoise.sqlite3")) as old, old:
        [(course_id, archive)] = old.execute("SELECT course_id, archive FROM course_sources")
        stored = unzipped(archive) | UNUSED
        old.execute("UPDATE course_sources SET archive = ?", [zipped(stored)])
    with open_at(Location(folder)) as site:
        with site.database.reading() as session:
            assert live_files(session, course_id) == stored
            teacher = next(m.account for m in members_of(session, course_id) if m.role == "teacher")
        _, head = open_repository(site, teacher, course_id)
        with site.database.reading() as session:
            store = DatabaseObjectStore(session, course_id)
            entries = iter_tree_contents(store, store.load(Commit, head).tree)
            assert {e.path.decode(): store.load(Blob, e.sha).data for e in entries} == stored
