"""A child's own folder: it holds the item's files, and nothing else, as each call starts."""

import gc
import os
import shutil
import sys
import tempfile
from pathlib import Path

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.folders import exceeds


class OwnFolder:
    def __init__(self, parent: Path) -> None:
        """Before the child is confined."""
        self.path = parent / os.urandom(16).hex()
        self.path.mkdir(0o700)
        os.utime(self.path, ns=(0, 0))
        os.chdir(self.path)
        tempfile.tempdir = str(self.path)
        # Permissions and dates cannot be set, which would make every `shutil.copy` fail.
        shutil.copymode = shutil.copystat = lambda *paths, **options: None
        self._name = str(self.path)
        self._files: dict[str, bytes] = {}
        self._room = limits.FOLDER_BYTES, limits.FOLDER_ENTRIES

    def give(self, files: dict[str, bytes], size: int, entries: int) -> None:
        self._files = files
        if any(name.endswith(".py") for name in files):
            sys.path.append(self._name)
        self._room = limits.FOLDER_BYTES + size, limits.FOLDER_ENTRIES + entries

    def reset(self) -> None:
        os.chdir(self._name)
        if not self._files and self._is_untouched():
            return
        gc.collect()  # Closes the files that the last call left open.
        for path in list(self.path.iterdir()):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        for name, content in self._files.items():
            if "/" in name:
                Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)

    def is_full(self) -> bool:
        return not self._is_untouched() and exceeds(self.path, *self._room)

    def _is_untouched(self) -> bool:
        return os.stat(self._name).st_mtime_ns == 0  # noqa: PTH116 (thrice as fast)
