"""The one folder that holds everything a server knows."""

import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ardoise.errors import CannotProceed

DEMO_MARK = "this-is-a-demo"
"""A file that tells the demo's folder from a real one."""

_KEY_BYTES = 32


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def database_file(self) -> Path:
        return self.path / "ardoise.sqlite3"

    @property
    def _key_file(self) -> Path:
        return self.path / "secret-key"

    def prepare(self) -> None:
        """Creates what is missing, for its owner's eyes only."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._key_file.exists():
            self._generate_key()
        # SQLite gives its journals the mode of this file. An existing one is not opened:
        # closing it would drop the locks that this process holds on it.
        with suppress(FileExistsError):
            self.database_file.touch(mode=0o600, exist_ok=False)
        # A folder that also holds other things, such as /tmp, is not ours to close.
        ours = (self._key_file.name, self.database_file.name, DEMO_MARK)
        is_all_ours = all(entry.name.startswith(ours) for entry in self.path.iterdir())
        if is_all_ours and self.path.stat().st_uid == os.getuid():
            self.path.chmod(0o700)

    def secret_key(self) -> bytes:
        key = self._key_file.read_bytes().strip()
        if len(key) < _KEY_BYTES:
            raise CannotProceed(
                f"{self._key_file} is damaged. Restore it, or delete it to get a new key, "
                "which logs everyone out."
            )
        return key

    def _generate_key(self) -> None:
        # Linked once whole, so that two commands starting together read the same key.
        with tempfile.NamedTemporaryFile("w", dir=self.path, prefix=self._key_file.name) as file:
            file.write(secrets.token_hex(_KEY_BYTES) + "\n")
            file.flush()
            os.fsync(file.fileno())
            with suppress(FileExistsError):
                self._key_file.hardlink_to(file.name)
