"""Stored files as the compiler wants them: in a folder. Each is written when it is first needed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from ardoise.publishing.editing.edits import WorkingCopy
from ardoise.publishing.live_files import digest_of, live_digests, live_file, live_files
from ardoise.runtime.site import Site
from ardoise_graders.items.folder import Folder


@dataclass(frozen=True)
class ScratchFolder(Folder):
    site: Site
    course_id: str
    edits: dict[str, bytes | None]
    """Laid over the live files."""
    seen: dict[str, str] = field(default_factory=dict)
    """The digest of each file that was looked for: all that a compilation depends on."""

    def exists(self, path: Path) -> bool:
        self._fetch(path)
        return super().exists(path)

    def read_bytes(self, path: Path, limit: int) -> bytes:
        self._fetch(path)
        return super().read_bytes(path, limit)

    def walk(self) -> Iterator[Path]:
        self.fetch_all()
        return super().walk()

    def fetch_all(self) -> None:
        with self.site.database.reading() as session:
            if live_digests(session, self.course_id).keys() | self.edits.keys() <= self.seen.keys():
                return
            files = {**live_files(session, self.course_id), **self.edits}
        for name, content in files.items():
            if name not in self.seen:
                self._write(name, content)

    def _fetch(self, path: Path) -> None:
        plain = Path(os.path.normpath(path))
        if not plain.is_relative_to(self.root) or (name := self.name(plain)) in self.seen:
            return
        if name in self.edits:
            self._write(name, self.edits[name])
        elif name.isprintable():
            with self.site.database.reading() as session:
                self._write(name, live_file(session, self.course_id, name))

    def _write(self, name: str, content: bytes | None) -> None:
        self.seen[name] = digest_of(content)
        if content is not None:
            # A file may have the name of a folder that was published since. It is then missing.
            with suppress(FileExistsError, IsADirectoryError, NotADirectoryError):
                (self.root / name).parent.mkdir(parents=True, exist_ok=True)
                (self.root / name).write_bytes(content)


def has_same_files(seen: dict[str, str], copy: WorkingCopy, edits: dict[str, bytes | None]) -> bool:
    live = live_digests(copy.session, copy.course_id, seen.keys())
    return all(
        digest == (digest_of(edits[name]) if name in edits else live.get(name, ""))
        for name, digest in seen.items()
    )


def edits_of(copy: WorkingCopy) -> dict[str, bytes | None]:
    return {file.path: file.content for file in copy.edits()}


@contextmanager
def scratch_folder(
    site: Site, course_id: str, edits: dict[str, bytes | None]
) -> Iterator[ScratchFolder]:
    with TemporaryDirectory(prefix="ardoise-edit-") as root:
        yield ScratchFolder(Path(root).resolve(), site, course_id, edits)
