"""Renames, moves and deletes. `course.yaml`, lessons and the item's own links follow."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sqlalchemy import func, select

from ardoise.base.errors import NotFound
from ardoise.base.wording import Declined, say
from ardoise.publishing.editing.catalogue import ListedItem, list_items, read_item
from ardoise.publishing.editing.course_text import with_item_renamed, without_item
from ardoise.publishing.editing.edits import WorkingCopy
from ardoise.publishing.editing.item_text import (
    has_id,
    rewrite,
    with_addresses,
    with_held_renamed,
    with_key,
)
from ardoise.publishing.editing.paths import beside, require_valid_path, stem_of, with_suffix
from ardoise.publishing.live_files import items_using
from ardoise.storage.models import WorkRow
from ardoise.teaching.regrading.scope import is_a_students
from ardoise_graders.base.names import ID_LENGTH, composed, valid_id
from ardoise_graders.items.folder import COURSE_FILE
from ardoise_graders.items.version import Version


@dataclass(frozen=True)
class Stakes:
    item: ListedItem | None
    """None for a file that is not an item."""
    students: int
    """Those who have opened it."""
    users: list[str]
    """The paths of the live items that name the file."""


def stakes_of(copy: WorkingCopy, path: str) -> Stakes:
    if copy.read(path).content is None or path == COURSE_FILE:
        raise NotFound
    item = read_item(copy, path)
    students = select(func.count(WorkRow.account_id.distinct())).where(
        WorkRow.course_id == copy.course_id,
        WorkRow.item_id == (item.id if item else ""),
        is_a_students(),
    )
    users = items_using(copy.session, copy.course_id, path)
    return Stakes(item, copy.session.scalar(students) or 0, users)


def move(copy: WorkingCopy, path: str, folder: str, name: str, version: Version | None) -> str:
    """`version` tells which files an item names. Returns the new path. Raises `Declined`.

    An item that students have opened keeps its id, so that their work stays with it.
    """
    stakes, suffix = stakes_of(copy, path), posixpath.splitext(path)[1]
    folders = (part.strip() for part in folder.replace("\\", "/").split("/"))
    new = composed("/".join([*filter(None, folders), _name(name.removesuffix(suffix)) + suffix]))
    require_valid_path(new)
    if new == path:
        return path
    _move_file(copy, path, new)
    if stakes.item is None:
        for user in stakes.users:
            _relink(copy, user, {_from(user, path): _from(user, new)})
        return new
    _move_file(copy, with_suffix(path, ".py"), with_suffix(new, ".py"))
    if posixpath.dirname(path) != posixpath.dirname(new):
        _bring_files(copy, path, new, version)
    old_id, new_id = stakes.item.id, stem_of(new)
    if old_id == new_id or has_id(copy.read(new).text):
        return new
    if stakes.students:
        rewrite(copy, new, lambda text: with_key(text, "id", old_id))
        return new
    others = {each.id for each in list_items(copy) if each.path != new}
    if new_id in others | copy.context.course.items.keys():
        raise Declined(say("{name} is already taken. Choose another name.", name=new_id))
    rewrite(copy, COURSE_FILE, lambda text: with_item_renamed(text, old_id, new_id))
    _in_lessons(copy, lambda text: with_held_renamed(text, old_id, new_id))
    return new


def remove(copy: WorkingCopy, path: str, version: Version | None) -> None:
    """With the files that only this item names. Raises `Declined`."""
    item = stakes_of(copy, path).item
    copy.write({path: None})
    if item is None:
        return
    copy.write({with_suffix(path, ".py"): None})
    named = (*version.asset_paths, *version.files) if version else ()
    copy.write(dict.fromkeys(_unshared(copy, path, [beside(path, each) for each in named])))
    if all(each.id != item.id for each in list_items(copy)):
        rewrite(copy, COURSE_FILE, lambda text: without_item(text, item.id))
        _in_lessons(copy, lambda text: with_held_renamed(text, item.id, None))


def _name(typed: str) -> str:
    try:
        return valid_id(typed.strip())
    except ValueError:
        cause = say(
            "A name takes at most {limit} characters, with no slash and no leading dot.",
            limit=ID_LENGTH,
        )
        raise Declined(cause) from None


def _move_file(copy: WorkingCopy, old: str, new: str) -> None:
    file = copy.read(old)
    if file.has_conflict:
        raise Declined(say("Settle the conflict in {name} first, in the review.", name=old))
    if copy.read(new).content is not None:
        raise Declined(say("{name} is already taken. Choose another name.", name=new))
    copy.write({old: None, new: file.content})


def _bring_files(copy: WorkingCopy, old: str, new: str, version: Version | None) -> None:
    """Links are rewritten. What the Python names must stay beside it, so it goes along."""
    if version is None:
        raise Declined(say("Correct this item's errors first, so that its files can follow it."))
    _relink(copy, new, {each: _from(new, beside(old, each)) for each in version.asset_paths})
    moved = {beside(old, each): beside(new, each) for each in version.files}
    for source, target in moved.items():
        content = copy.read(source).content
        if copy.read(target).content not in (None, content):
            raise Declined(say("{name} is already taken. Choose another name.", name=target))
        copy.write({target: content})
    linked = {beside(old, each) for each in version.asset_paths}
    left = [each for each in moved if each not in linked and each not in moved.values()]
    copy.write(dict.fromkeys(_unshared(copy, old, left, new)))


def _unshared(copy: WorkingCopy, path: str, files: list[str], new: str = "") -> Iterator[str]:
    """When in doubt, a file is kept."""
    if not copy.is_indexed():
        return
    own = {with_suffix(each, suffix) for each in (path, new) for suffix in (".md", ".py")}
    texts = [each.content or b"" for each in copy.edits() if each.path not in own]
    for file in files:
        is_named = any(posixpath.basename(file).encode() in text for text in texts)
        if not is_named and set(items_using(copy.session, copy.course_id, file)) <= {path}:
            yield file


def _relink(copy: WorkingCopy, path: str, moves: dict[str, str]) -> None:
    rewrite(copy, path, lambda text: with_addresses(text, moves))


def _from(item_path: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{posixpath.dirname(item_path)}")


def _in_lessons(copy: WorkingCopy, change: Callable[[str], str]) -> None:
    for item in list_items(copy):
        if item.kind == "lesson":
            rewrite(copy, item.path, change)
