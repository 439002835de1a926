"""The files that a course is made of."""

import io
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items.folder import COURSE_FILE, Folder, as_spelt_on_disk
from ardoise_graders.items.source import Source
from ardoise_graders.items.version import Version


def read_sources(root: Path, versions: Mapping[str, Version]) -> dict[str, bytes]:
    """Only what the course is made of: its folder may hold a class list, or a data folder."""
    folder, files = Folder(root.resolve()), {}
    for path in filter(folder.holds, _used(folder, versions)):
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


def _used(folder: Folder, versions: Mapping[str, Version]) -> Iterator[Path]:
    for path in folder.walk():
        if path.name == COURSE_FILE:
            yield path
        elif path.suffix.lower() == ".md" and (source := _item_source(folder, path)):
            yield path
            if source.python is not None:
                yield as_spelt_on_disk(path.parent, f"{path.stem}.py")
            for named in _named_paths(source, versions):
                # An address may climb out of the folder and back in, through a link.
                spelt = as_spelt_on_disk(path.parent, named)
                plain = Path(os.path.normpath(spelt))
                yield plain if plain.is_relative_to(folder.root) else spelt.resolve()


def _item_source(folder: Folder, path: Path) -> Source | None:
    with suppress(BrokenFiles):
        return Source.read(folder, path)
    return None


def _named_paths(source: Source, versions: Mapping[str, Version]) -> tuple[str, ...]:
    with suppress(BrokenFiles):
        version = versions.get(source.name)
        # The same text has the same id, and parsing every file again takes seconds.
        if version is None or version.markdown != source.markdown:
            version = versions.get(source.item_id)
        return (*version.asset_paths, *version.files) if version else ()
    return ()
