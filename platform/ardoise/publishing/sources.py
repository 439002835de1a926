"""The files that a course is made of."""

import io
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ardoise_graders.items.course import CompiledCourse
from ardoise_graders.items.folder import COURSE_FILE, Folder, as_spelt_on_disk


def read_sources(root: Path, compiled: CompiledCourse) -> dict[str, bytes]:
    """Only what the course is made of: its folder may hold a class list, or a data folder."""
    folder, files = Folder(root.resolve()), {}
    for path in filter(folder.holds, _used(folder, compiled)):
        with suppress(FileNotFoundError, IsADirectoryError):
            files[folder.name(path)] = path.read_bytes()
    return files


def zipped(files: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in sorted(files.items()):
            with file.open(name, "w") as entry:
                entry.write(content)
    return archive.getvalue()


def unzipped(archive: bytes) -> dict[str, bytes]:
    """Only for what `zipped` made: it checks no limit."""
    with zipfile.ZipFile(io.BytesIO(archive)) as file:
        return {name: file.read(name) for name in file.namelist()}


def _used(folder: Folder, compiled: CompiledCourse) -> Iterator[Path]:
    by_file = {origin.file: compiled.versions[item] for item, origin in compiled.origins.items()}
    for path in folder.walk():
        if path.name == COURSE_FILE:
            yield path
        elif version := by_file.get(folder.name(path)):
            yield path
            if version.python is not None:
                yield as_spelt_on_disk(path.parent, f"{path.stem}.py")
            for named in (*version.asset_paths, *version.files):
                # An address may climb out of the folder and back in, through a link.
                spelt = as_spelt_on_disk(path.parent, named)
                plain = Path(os.path.normpath(spelt))
                yield plain if plain.is_relative_to(folder.root) else spelt.resolve()
