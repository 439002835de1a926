"""Writes changed files into a tree. Only the folders that lead to them are read."""

import re
import stat
from collections.abc import Mapping

from dulwich.index import validate_path_element_hfs
from dulwich.objects import ObjectID, ShaFile, Tree

from ardoise.base.wording import Declined, say
from ardoise.publishing.git.object_store import DatabaseObjectStore
from ardoise_graders.base.names import composed

FILE_MODE = stat.S_IFREG | 0o644

BlobIds = Mapping[str, ObjectID | None]
"""By path. None removes a file."""


def is_reserved_name(name: bytes) -> bool:
    """`..`, or `.git` as any file system spells it. git refuses to check these out."""
    if re.fullmatch(rb"(?i)(\.git|git~1)[. ]*([:\\].*)?|\.{0,2}", name):
        return True
    return not name.isascii() and not validate_path_element_hfs(name)


def require_unreserved(name: bytes) -> None:
    if is_reserved_name(name):
        raise odd_name(name.decode(errors="replace"))


def odd_name(name: str) -> Declined:
    return Declined(say("Rename {name}: not every computer can use this name.", name=name[:200]))


def changed_tree(
    store: DatabaseObjectStore, tree_id: ObjectID | None, blobs: BlobIds, made: list[ShaFile]
) -> Tree:
    """Its new subtrees are appended to `made`. Raises `Declined`."""
    tree = store.load(Tree, tree_id) if tree_id else Tree()
    files: dict[bytes, ObjectID | None] = {}
    folders: dict[bytes, dict[str, ObjectID | None]] = {}
    for path, blob in blobs.items():
        first, _, rest = path.partition("/")
        if rest:
            folders.setdefault(_as_spelt_in(tree, first), {})[rest] = blob
        else:
            files[_as_spelt_in(tree, first)] = blob
    # Removals come first: a folder may take the name of a file, and a file that of a folder.
    for name, blob in files.items():
        if blob is None and name in tree:
            del tree[name]
    for name, inside in folders.items():
        _require(name not in tree or stat.S_ISDIR(tree[name][0]), name)
        old = tree[name][1] if name in tree else None
        if len(subtree := changed_tree(store, old, inside, made)):
            made.append(subtree)
            tree[name] = (stat.S_IFDIR, subtree.id)
        elif old:
            del tree[name]
    for name, blob in files.items():
        if blob:
            mode = tree[name][0] if name in tree else FILE_MODE
            _require(stat.S_ISREG(mode), name)
            tree[name] = (mode, blob)
    return tree


def _as_spelt_in(tree: Tree, name: str) -> bytes:
    """A pushed name may encode its accents in another way."""
    encoded = name.encode(errors="replace")
    if name.isascii() or encoded in tree:
        return encoded
    return next((each for each in tree if composed(each.decode()) == name), encoded)


def _require(is_same_kind: bool, name: bytes) -> None:
    if not is_same_kind:
        cause = say(
            "{name} would be both a file and a folder, because of what was pushed with git. "
            "Rename one.",
            name=name.decode(),
        )
        raise Declined(cause)
