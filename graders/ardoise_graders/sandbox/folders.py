"""The children's working folders, as the trusted side makes, measures and removes them.

Each template has one parent folder, which is locked for as long as its server lives. Each child
makes its own folder in there, with a name that no other child can learn.
"""

import os
import select
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ardoise_graders.sandbox import limits

PREFIX = "ardoise-work-"


class ParentFolder:
    def __init__(self) -> None:
        remove_abandoned()
        import fcntl  # Windows lacks it, and must still be told why there is no sandbox.

        # It gets its name once locked, or another server could take it for abandoned.
        made = Path(tempfile.mkdtemp(prefix="ardoise-")).resolve()
        self._lock = os.open(made, os.O_DIRECTORY)
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        self.path = made.rename(made.with_name(made.name.replace("ardoise-", PREFIX)))

    def close(self) -> None:
        remove(self.path)
        os.close(self._lock)


class WorkingFolder:
    def __init__(self, path: Path, pid: int) -> None:
        self.path = path
        self.given_bytes = self.given_entries = 0
        """What the item's own files take, which does not count."""
        self._process = Path(f"/proc/{pid}")

    def is_full(self, *, is_thorough: bool) -> bool:
        """Being thorough takes a millisecond, and counts the deleted files that are held."""
        try:
            # The folder starts with this date, which a child cannot set again.
            if self.path.stat().st_mtime_ns == 0:
                return False
        except FileNotFoundError:
            return False  # Its template has been closed.
        room = (
            limits.FOLDER_BYTES
            + self.given_bytes
            - (self._deleted_but_held() if is_thorough else 0)
        )
        return exceeds(self.path, room, limits.FOLDER_ENTRIES + self.given_entries)

    def close(self, pidfd: int) -> None:
        """Once its child has been sent SIGKILL."""
        try:
            self.path.rmdir()
        except OSError:
            dying = select.poll()
            dying.register(pidfd, select.POLLIN)
            dying.poll(limits.START_SECONDS * 1000)
            remove(self.path)

    def _deleted_but_held(self) -> int:
        """A deleted file takes its room for as long as it is open, or mapped."""
        held = 0
        with suppress(OSError):
            for descriptor in (self._process / "fd").iterdir():
                with suppress(OSError):
                    status = descriptor.stat()
                    held += 0 if status.st_nlink else status.st_size
            # The size of a mapped one cannot be asked, so it counts as the largest possible.
            for line in (self._process / "maps").read_bytes().splitlines():
                if line.endswith(b" (deleted)") and bytes(self.path) in line:
                    return limits.FOLDER_BYTES + self.given_bytes
        return held


def exceeds(folder: Path, max_bytes: int, max_entries: int) -> bool:
    """It stops at the first entry too many. What cannot be measured is taken to be too much."""
    size = 0
    try:
        for count, status in enumerate(_entries(folder), 1):
            size += status.st_size if stat.S_ISREG(status.st_mode) else 0
            if count > max_entries or size >= max_bytes:
                return True
    except OSError:
        return True
    return size >= max_bytes


def _entries(folder: Path | str) -> Iterator[os.stat_result]:
    # Its child is running, and may delete or replace anything meanwhile.
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError, NotADirectoryError):
                yield entry.stat(follow_symlinks=False)
                if entry.is_dir(follow_symlinks=False):
                    yield from _entries(entry.path)


def remove(folder: Path) -> None:
    with suppress(OSError):  # What is left is removed at the next start.
        empty(folder)
        folder.rmdir()


def empty(folder: Path) -> None:
    """Whatever its depth and permissions, either of which would stop `shutil.rmtree`.

    Subfolders are moved up to the top before they are emptied, so that no path grows long.
    """
    waiting = [folder]
    while waiting:
        for path in list((current := waiting.pop()).iterdir()):
            if stat.S_ISDIR(path.lstat().st_mode):
                path.chmod(0o700)
                waiting.append(path.rename(folder / os.urandom(16).hex()))
            else:
                path.unlink()
        if current != folder:
            current.rmdir()


def remove_abandoned() -> None:
    """Those that a power cut left, or a server killed together with its templates."""
    import fcntl

    for path in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):
            descriptor = os.open(path, os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                if os.fstat(descriptor).st_uid == os.geteuid():
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    remove(path)
            finally:
                os.close(descriptor)
