"""Adds to a course: an item from an example or another course, a file, a bank."""

import posixpath
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from sqlalchemy import select

from ardoise.accounts.people import Account
from ardoise.authoring import scaffold
from ardoise.authoring.importing.importer import ImportReport, import_bank
from ardoise.authoring.importing.names import item_names, numbered, slug
from ardoise.base.errors import CannotProceed, NotFound
from ardoise.base.wording import Declined, say
from ardoise.publishing.editing.catalogue import ListedItem, list_items
from ardoise.publishing.editing.course_text import with_items
from ardoise.publishing.editing.edits import WorkingCopy, editing_files, reading_files
from ardoise.publishing.editing.item_text import has_id, rewrite, with_held_renamed, with_key
from ardoise.publishing.editing.paths import (
    IMAGE_SUFFIXES,
    beside,
    require_size,
    require_valid_path,
    stem_of,
    suffix_of,
    with_suffix,
)
from ardoise.publishing.editing.scratch import edits_of, scratch_folder
from ardoise.publishing.live_files import live_file
from ardoise.runtime.site import Site
from ardoise.storage.models import WorkRow
from ardoise_graders.base.names import composed
from ardoise_graders.items.embeds import held_ids
from ardoise_graders.items.folder import COURSE_FILE

MAX_BANK_BYTES = 50_000_000


def add_example(copy: WorkingCopy, example: str, title: str, assignment_id: str) -> str:
    """`example` is one of `scaffold.examples()`. Returns the item's path."""
    taken = _taken_names(copy)
    for name in item_names(title or example, has_python="x.py" in _example_files(example, "x")):
        if name not in taken:
            break
    files = _example_files(example, name)
    folder = _free_folder(copy, files, name)
    copy.write({folder + path: content for path, content in files.items()})
    if title:
        rewrite(copy, f"{folder}{name}.md", lambda text: with_key(text, "title", title))
    _list_in(copy, assignment_id, [name])
    return f"{folder}{name}.md"


def copy_item(
    site: Site, viewer: Account, course_id: str, from_id: str, item_id: str, assignment_id: str
) -> str:
    """A live item of another course that they teach, with its files and the items that it holds."""
    with reading_files(site, viewer, from_id) as source:
        items, files = _live_item(site, source, item_id)
    with editing_files(site, viewer, course_id) as copy:
        taken, names = _taken_names(copy), {}
        for item in items:
            names[item.id] = next(
                name for name in numbered(item.id) if name.casefold() not in taken
            )
            taken.add(names[item.id].casefold())
        paths = [beside(item.path, f"{names[item.id]}.md") for item in items]
        for item, path in zip(items, paths, strict=True):
            text = files.pop(item.path).decode("utf-8-sig").replace("\r\n", "\n")
            text = with_key(text, "id", names[item.id]) if has_id(text) else text
            for old, new in names.items():
                text = with_held_renamed(text, old, new)
            files[path] = text.encode()
            if python := files.pop(with_suffix(item.path, ".py"), None):
                files[with_suffix(path, ".py")] = python
        folder = _free_folder(copy, files, slug(from_id, "copy"))
        copy.write({folder + path: content for path, content in files.items()})
        _list_in(copy, assignment_id, list(names.values()))
    return folder + paths[0]


def add_file(copy: WorkingCopy, item_path: str, name: str, content: bytes) -> str:
    """Beside the item, and under a name that is free. Returns its path from the item."""
    name = composed(PurePosixPath(name.replace("\\", "/")).name)
    require_valid_path(name)
    stem, suffix = stem_of(name), suffix_of(name)
    if suffix in IMAGE_SUFFIXES:
        stem = f"images/{slug(stem, 'image')}"
    names = (each + suffix for each in numbered(stem))
    free = next(n for n in names if copy.read(beside(item_path, n)).content in (None, content))
    copy.write({beside(item_path, free): content})
    return free


def add_bank(
    site: Site, viewer: Account, course_id: str, name: str, content: bytes, assignment_id: str
) -> ImportReport:
    """The report's paths are those in the course. Raises `Declined`, `SandboxUnavailable`."""
    with reading_files(site, viewer, course_id) as copy:
        course_id, edits = copy.course_id, edits_of(copy)
    require_size(name, content, MAX_BANK_BYTES)
    stem, suffix = slug(stem_of(name), "bank"), slug(suffix_of(name), "txt")
    with scratch_folder(site, course_id, edits) as folder, TemporaryDirectory() as received:
        folder.fetch_all()
        (bank := Path(received, f"{stem}.{suffix}")).write_bytes(content)
        into = next(folder.root / n for n in numbered(stem) if not (folder.root / n).is_file())
        try:
            report = import_bank(bank, into, site.sandbox)
        except CannotProceed as error:
            raise Declined(say("The bank cannot be read: {cause}", cause=str(error))) from None
        written = {folder.name(path): path for path in into.rglob("*") if path.is_file()}
        files = {n: path.read_bytes() for n, path in written.items() if not folder.seen.get(n)}
    kept = tuple(replace(one, path=one.path.relative_to(folder.root)) for one in report.kept)
    with editing_files(site, viewer, course_id) as copy:
        copy.write(files, dict.fromkeys(files, ""))
        _list_in(copy, assignment_id, [one.path.stem for one in kept])
    return replace(report, kept=kept)


def _example_files(example: str, name: str) -> dict[str, bytes]:
    with TemporaryDirectory() as root:
        written = scaffold.new_item(example, Path(root, name))
        return {path.relative_to(root).as_posix(): path.read_bytes() for path in written}


def _live_item(
    site: Site, source: WorkingCopy, item_id: str
) -> tuple[list[ListedItem], dict[str, bytes]]:
    live = source.context.course.items
    listed = {item.id: item for item in list_items(source) if item.id in live}
    if item_id not in listed:
        raise NotFound
    held = held_ids(site.course_cache.version(live[item_id].version_id))
    items = [listed[each] for each in dict.fromkeys((item_id, *held)) if each in listed]
    files = {}
    for item in items:
        version = site.course_cache.version(live[item.id].version_id)
        files[item.path] = version.markdown.encode()
        if version.python is not None:
            files[with_suffix(item.path, ".py")] = version.python.encode()
        for path in (beside(item.path, each) for each in (*version.asset_paths, *version.files)):
            if (content := live_file(source.session, source.course_id, path)) is not None:
                files[path] = content
    return items, files


def _list_in(copy: WorkingCopy, assignment_id: str, item_ids: list[str]) -> None:
    if assignment_id:
        rewrite(copy, COURSE_FILE, lambda text: with_items(text, assignment_id, item_ids))


def _taken_names(copy: WorkingCopy) -> set[str]:
    """An id that was used stays taken, or a new item would inherit the answers to a deleted one."""
    used = select(WorkRow.item_id).filter_by(course_id=copy.course_id).distinct()
    names = (posixpath.splitext(posixpath.basename(path)) for path in copy.paths())
    stems = (stem for stem, suffix in names if suffix in (".md", ".py"))
    ids = (*(item.id for item in list_items(copy)), *copy.session.scalars(used))
    return {name.casefold() for name in (*stems, *ids, *copy.context.course.items)}


def _free_folder(copy: WorkingCopy, files: Mapping[str, bytes], name: str) -> str:
    """The top of the course, unless one of the files would replace another there."""

    def fits(folder: str) -> bool:
        return all(copy.read(folder + path).content in (None, new) for path, new in files.items())

    return "" if fits("") else next(f"{each}/" for each in numbered(name) if fits(f"{each}/"))
