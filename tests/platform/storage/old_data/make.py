"""Freezes a small site at today's schema: `python -m tests.platform.storage.old_data.make`.

Run it once for each released schema, and never again for that one. All its secrets are samples.
"""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from ardoise.runtime.site import open_site
from ardoise.storage.data_folder import DataFolder
from ardoise.storage.revisions import known_revisions
from ardoise_graders.sandbox.pool import Sandbox

from .observing import observe
from .semester import Semester
from tests.builders.courses import Clock
from tests.builders.rows import dump


def main():
    folder = Path(__file__).parent / f"schema-{known_revisions()[0]}"
    with tempfile.TemporaryDirectory() as scratch:
        data = DataFolder(Path(scratch) / "data")
        with Sandbox() as sandbox, open_site(data.path, sandbox, clock=Clock()) as site:
            semester = Semester(site, Path(scratch))
            ways_in = semester.live()
            seen = observe(site, ways_in, len(dump(site.database)["submissions"]))
            semester.leave_work_undone()
            if empty := [name for name, rows in dump(site.database).items() if not rows]:
                sys.exit(f"Give these tables a row, in semester.py: {', '.join(empty)}")
        _shrink(data.database_file)
        shutil.copytree(data.path, folder, dirs_exist_ok=True)
    text = json.dumps({"ways in": ways_in, "seen": seen}, ensure_ascii=False, indent=1)
    (folder / "expected.json").write_text(text + "\n", encoding="utf-8")
    print(f"Wrote {folder}")


def _shrink(file):
    """Each table and index takes at least a page."""
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; VACUUM")


if __name__ == "__main__":
    main()
