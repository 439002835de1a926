"""What a push must be before it is compiled: whole, after `main`, and safe to check out."""

import stat
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from dulwich.objects import S_ISGITLINK, Blob, Commit, ObjectID, ShaFile, Tree

from ardoise.base.wording import Declined, say
from ardoise.publishing.archive import MAX_DEPTH, MAX_FILES, MAX_UNPACKED_BYTES, check_name
from ardoise.publishing.git.object_store import DatabaseObjectStore
from ardoise.publishing.git.trees import odd_name, require_unreserved
from ardoise_graders.base.names import composed

MAX_PATH_BYTES = 3_000
BEHIND = say(
    "main has commits that you lack, and its history is never rewritten. "
    "Run “git pull --rebase”, then push again."
)
_INCOMPLETE = say("This push lacks some of its files or commits. Push from a full clone.")


@dataclass(frozen=True)
class _Extent:
    entries: int
    depth: int


class PushedCommits:
    """Within one reading transaction. Every method raises `Declined`."""

    def __init__(self, store: DatabaseObjectStore, pack: Mapping[ObjectID, ShaFile]) -> None:
        self._store, self._pack = store, pack
        self._trees: dict[ObjectID, Tree] = {}
        self._extents: dict[ObjectID, _Extent] = {}
        self._blobs: set[ObjectID] = set()

    def new_objects(self, tip: ObjectID, head: ObjectID | None) -> list[ShaFile]:
        """Those of the pack that the tip leads to. The rest is dropped."""
        commits: dict[ObjectID, Commit] = {}
        earlier, waiting = set(), [tip]
        while waiting:
            if not isinstance(commit := self._pack.get(name := waiting.pop()), Commit):
                earlier.add(name)
            elif name not in commits:
                commits[name] = commit
                waiting += commit.parents
        # Every stored commit comes before `main`, so a way back to `main` stays in the pack.
        if tip == head or tip not in commits or (head and head not in earlier | commits.keys()):
            raise Declined(BEHIND)
        self._sizes(earlier, Commit)
        live_id = self._store.load(Commit, head).tree if head else None
        for commit in commits.values():
            self._measure(commit.tree, live_id, 1)
        self._sizes(self._blobs, Blob)
        reached = commits.keys() | self._trees.keys() | self._blobs
        return [self._pack[name] for name in reached & self._pack.keys()]

    def check_out(self, tip: Commit, folder: Path) -> None:
        """After `new_objects`. A link or a submodule that a later commit removed does no harm."""
        places: dict[ObjectID, list[Path]] = {}
        for path, blob in self._files(tip.tree, ""):
            places.setdefault(blob, []).append(folder / path)
        sizes = self._sizes(set(places), Blob)
        if sum(sizes[blob] * len(paths) for blob, paths in places.items()) > MAX_UNPACKED_BYTES:
            megabytes = MAX_UNPACKED_BYTES // 10**6
            raise Declined(say("A push unpacks to {size} MB at most.", size=megabytes))
        pushed = [self._pack[name] for name in places.keys() & self._pack.keys()]
        for blobs in (pushed, self._store.load_all(places.keys() - self._pack.keys())):
            for found in blobs:
                for place in places[found.id]:
                    place.parent.mkdir(parents=True, exist_ok=True)
                    place.write_bytes(found.as_raw_string())

    def edited_files(self, head: ObjectID, tip: Commit) -> dict[str, bytes] | None:
        """After `new_objects`. None unless all that differs is the content of some files."""
        edits: dict[str, ShaFile] = {}
        waiting = [("", self._store.load(Commit, head).tree, tip.tree)]
        while waiting:
            folder, old_id, new_id = waiting.pop()
            old, new = self._tree(old_id), self._tree(new_id)
            if set(old) != set(new):
                return None
            for name in (each for each in new if old[each] != new[each]):
                (mode, found), path = new[name], folder + composed(name.decode())
                if mode != old[name][0] or found not in self._pack:
                    return None
                if stat.S_ISDIR(mode):
                    waiting.append((f"{path}/", old[name][1], found))
                else:
                    edits[path] = self._pack[found]
        # One blob may be given to many files.
        if sum(blob.raw_length() for blob in edits.values()) > MAX_UNPACKED_BYTES:
            return None
        return {path: blob.as_raw_string() for path, blob in edits.items()}

    def _files(self, tree_id: ObjectID, folder: str) -> Iterator[tuple[str, ObjectID]]:
        names = set()
        for spelling, mode, found in self._tree(tree_id).iteritems():
            path = folder + composed(spelling.decode(errors="replace"))
            check_name(path, PurePosixPath(path))
            if "\\" in path or "\ufffd" in path or len(path.encode()) > MAX_PATH_BYTES:
                raise odd_name(path)
            if path in names:
                raise Declined(say("{name} is there twice, spelt in two ways.", name=path))
            names.add(path)
            if stat.S_ISDIR(mode):
                yield from self._files(found, f"{path}/")
            elif stat.S_ISLNK(mode):
                raise Declined(
                    say("{name} is a link. Put the file itself in its place.", name=path)
                )
            elif S_ISGITLINK(mode):
                raise Declined(say("{name} is a submodule. Put its files in its place.", name=path))
            else:
                yield path, found

    def _measure(self, tree_id: ObjectID, live_id: ObjectID | None, level: int) -> _Extent:
        """Once for each tree: a few that name each other many times may hold billions of files.

        What `main` has in the same folder needs no second check.
        """
        if tree_id not in self._extents and level <= MAX_DEPTH:
            tree, live = self._tree(tree_id), self._tree(live_id) if live_id else Tree()
            entries, depth = 0, 1
            for name in tree:
                mode, found = tree[name]
                live_mode, before = live[name] if name in live else (0, None)  # noqa: SIM401
                if not before:
                    require_unreserved(name)
                if stat.S_ISDIR(mode):
                    inner = self._measure(found, before if mode == live_mode else None, level + 1)
                    entries, depth = entries + inner.entries, max(depth, inner.depth + 1)
                else:
                    entries += 1
                    if (mode, found) != (live_mode, before) and not S_ISGITLINK(mode):
                        self._blobs.add(found)
            # An empty folder counts as a file.
            self._extents[tree_id] = _Extent(entries or 1, depth)
        extent = self._extents.get(tree_id)
        if extent is None or level + extent.depth - 1 > MAX_DEPTH or extent.entries > MAX_FILES:
            cause = say(
                "A commit holds at most {limit} files, at most {depth} folders deep.",
                limit=MAX_FILES,
                depth=MAX_DEPTH,
            )
            raise Declined(cause)
        return extent

    def _tree(self, tree_id: ObjectID) -> Tree:
        if tree_id in self._trees:
            return self._trees[tree_id]
        try:
            tree = self._pack[tree_id] if tree_id in self._pack else self._store[tree_id]
        except KeyError:
            raise Declined(_INCOMPLETE) from None
        if not isinstance(tree, Tree):
            raise Declined(_INCOMPLETE)
        self._trees[tree_id] = tree
        return tree

    def _sizes(self, ids: set[ObjectID], kind: type[ShaFile]) -> dict[ObjectID, int]:
        """Each must be in the pack or stored, and of this kind."""
        found = self._store.types_and_sizes(ids - self._pack.keys())
        for name in ids & self._pack.keys():
            found[name] = (self._pack[name].type_num, self._pack[name].raw_length())
        if len(found) < len(ids) or any(each != kind.type_num for each, _ in found.values()):
            raise Declined(_INCOMPLETE)
        return {name: size for name, (_, size) in found.items()}
