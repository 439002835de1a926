"""The items that a teacher's files make, known without compiling any."""

import posixpath
from dataclasses import dataclass

from sqlalchemy import select

from ardoise.publishing.editing.edits import WorkingCopy, WorkingFile
from ardoise.publishing.editing.paths import beside, stem_of, suffix_of, with_suffix
from ardoise.runtime.site import Site
from ardoise.storage.models.courses import CourseFileRow
from ardoise_graders.base.names import composed, title_from
from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items.document import read_document
from ardoise_graders.items.source import front_matter_of


@dataclass(frozen=True)
class ListedItem:
    id: str
    path: str
    title: str
    kind: str
    is_edited: bool


@dataclass(frozen=True)
class OpenedFile:
    file: WorkingFile
    item: ListedItem | None
    """The one that it belongs to."""
    paths: list[str]
    """The files of that item, its Markdown first, or else this file alone."""


def open_file(site: Site, copy: WorkingCopy, path: str, item_path: str | None = None) -> OpenedFile:
    """`item_path` tells whose file it is, if its name does not."""
    own = with_suffix(path, ".md") if suffix_of(path) == ".py" else path
    item = read_item(copy, item_path or own) or read_item(copy, own)
    if item is None:
        return OpenedFile(copy.read(path), None, [path])
    live = copy.context.course.items.get(item.id)
    version = site.course_cache.version(live.version_id) if live else None
    named = (*version.asset_paths, *version.files) if version else ()
    paths = [item.path, with_suffix(item.path, ".py"), *(beside(item.path, n) for n in named)]
    texts = "".join(copy.read(each).text for each in paths[:2])
    paths += (each for each in copy.edited_paths() if posixpath.basename(each) in texts)
    there = [each for each in dict.fromkeys([*paths, path]) if copy.read(each).content is not None]
    return OpenedFile(copy.read(path), item, there)


def list_items(copy: WorkingCopy) -> list[ListedItem]:
    rows = select(CourseFileRow.path, CourseFileRow.item_id).filter_by(course_id=copy.course_id)
    indexed = dict(copy.session.execute(rows).all())
    edited, live = copy.edited_paths(), copy.context.course.items
    found = []
    for path in sorted(indexed.keys() | edited.keys()):
        if path not in edited and (item := live.get(indexed[path] or "")):
            has_edits = with_suffix(path, ".py") in edited
            found.append(ListedItem(item.id, path, item.title, item.kind, has_edits))
        elif listed := read_item(copy, path):
            found.append(listed)
    return found


def read_item(copy: WorkingCopy, path: str) -> ListedItem | None:
    """None if the file is not an item. A broken one goes by its file's name."""
    if suffix_of(path) != ".md":
        return None
    file = copy.read(path)
    if (front_matter := front_matter_of(file.text)) is None:
        return None
    try:
        document = read_document(front_matter, path)
        keys = {key: document.spellings.get((key,), each) for key, each in document.data.items()}
    except BrokenFiles:
        keys = {}
    item_id = composed(str(keys.get("id") or stem_of(path)))
    title = str(keys.get("title") or title_from(item_id))
    return ListedItem(item_id, path, title, str(keys.get("type", "")).lower(), file.is_edited)
