"""The one folder that holds everything a server knows, unless PostgreSQL does."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

DEMO_MARK = "this-is-a-demo"
"""A file that tells the demo's folder from a real one."""


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def database_file(self) -> Path:
        return self.path / "ardoise.sqlite3"

    @property
    def backups(self) -> Path:
        """Where an upgrade leaves the data as it found it."""
        return self.path / "backups"

    @property
    def is_a_demo(self) -> bool:
        return (self.path / DEMO_MARK).exists()

    def prepare(self) -> None:
        """Creates what is missing, readable by its owner only."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its journals the mode of this file. An existing one is not opened:
        # closing it would drop the locks that this process holds on it.
        with suppress(FileExistsError):
            self.database_file.touch(mode=0o600, exist_ok=False)
        entries = list(self.path.iterdir())
        prefixes = (self.database_file.name, self.backups.name, DEMO_MARK)
        ours = [entry for entry in entries if entry.name.startswith(prefixes)]
        # A folder that also holds other things, such as /tmp, is not ours to close.
        for path in [*ours, self.path] if ours == entries else ours:
            _keep_private(path)

    def prepare_backups(self) -> None:
        for folder in (self.path, self.backups):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def _keep_private(path: Path) -> None:
    # A journal goes when the last other process closes the database.
    with suppress(FileNotFoundError):
        status = path.stat()
        if status.st_uid == os.getuid() and status.st_mode & 0o077:
            path.chmod(status.st_mode & 0o700)
