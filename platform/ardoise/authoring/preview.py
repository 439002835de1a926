"""Keeps a folder compiled while its author edits it."""

import hashlib
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ardoise.runtime.course import Course, Item
from ardoise_graders.base.problems import BrokenFiles, Problem
from ardoise_graders.items.compiler import compile_course
from ardoise_graders.items.course import CompiledCourse
from ardoise_graders.items.folder import Folder
from ardoise_graders.sandbox.pool import Sandbox


@dataclass(frozen=True)
class Snapshot:
    stamp: str
    compiled: CompiledCourse | None
    """The last state of the folder that compiled."""
    problems: tuple[Problem, ...]

    @property
    def is_broken(self) -> bool:
        return any(not problem.is_warning for problem in self.problems)

    @property
    def course(self) -> Course | None:
        if self.compiled is None:
            return None
        items = {name: Item.of(version) for name, version in self.compiled.versions.items()}
        return Course(self.compiled.outline, items)


class LiveFolder:
    def __init__(self, path: Path, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self._folder = Folder.around(path)
        self._snapshot = Snapshot("", None, ())
        self._lock = threading.Lock()

    def stamp(self) -> str:
        """It changes whenever a file does."""
        digest = hashlib.sha256()
        # Editors replace files as they save. The compiler reports lasting errors.
        with suppress(OSError, BrokenFiles):
            for path in self._folder.walk():
                status = path.lstat()
                digest.update(ascii((path, status.st_mtime_ns, status.st_size)).encode())
        return digest.hexdigest()

    def snapshot(self) -> Snapshot:
        """The folder as it is now. Only what has changed is compiled again."""
        with self._lock:
            if (stamp := self.stamp()) != self._snapshot.stamp:
                self._snapshot = self._compile(stamp, self._snapshot.compiled)
            return self._snapshot

    def _compile(self, stamp: str, last: CompiledCourse | None) -> Snapshot:
        previous = last.versions if last else {}
        try:
            compiled = compile_course(self._folder.root, self.sandbox, previous=previous)
        except BrokenFiles as broken:
            return Snapshot(stamp, last, broken.problems)
        return Snapshot(stamp, compiled, compiled.warnings)
