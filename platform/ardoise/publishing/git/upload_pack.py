"""Answers `git clone` and `git fetch`."""

import io
import stat
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import IO

from dulwich.objects import S_ISGITLINK, Commit, ObjectID, Tree
from dulwich.pack import full_unpacked_object, write_pack_data
from dulwich.protocol import SIDE_BAND_CHANNEL_DATA, Protocol

from ardoise.policy.access import CourseContext
from ardoise.publishing.git.object_store import DatabaseObjectStore
from ardoise.publishing.git.protocol import BadRequest, object_id, read_lines
from ardoise.runtime.site import Site

_Parents = Mapping[ObjectID, list[ObjectID]]


@dataclass
class _Fetch:
    wants: list[ObjectID] = field(default_factory=list)
    shallow: list[ObjectID] = field(default_factory=list)
    """Commits that the client has without their parents."""
    haves: list[ObjectID] = field(default_factory=list)
    depth: int = 0
    has_side_band: bool = False
    is_negotiating: bool = False
    is_done: bool = False


def upload_pack(site: Site, context: CourseContext, request: bytes, reply: IO[bytes]) -> None:
    """`context` is from `open_repository`. Raises `BadRequest`."""
    fetch, protocol = _read(request), Protocol(reply.read, reply.write)
    if not fetch.wants:
        return
    with site.database.reading() as session:
        store = DatabaseObjectStore(session, context.course.id)
        parents = store.parents()
        # Any commit will do: `main` may have moved since it was advertised.
        if not parents.keys() >= set(fetch.wants):
            raise BadRequest
        shallow = parents.keys() & fetch.shallow
        wanted = _ancestors(parents, fetch.wants, () if fetch.depth else shallow, fetch.depth)
        if fetch.depth:
            cut = {each for each in wanted if not wanted.issuperset(parents[each])}
            for word, ids in ((b"shallow", cut - shallow), (b"unshallow", shallow & wanted - cut)):
                for each in sorted(ids):
                    protocol.write_pkt_line(b"%s %s\n" % (word, each))
            protocol.write_pkt_line(None)
        if not fetch.is_negotiating:
            return
        common = [each for each in fetch.haves if each in parents]
        for each in common:
            protocol.write_pkt_line(b"ACK %s common\n" % each)
        protocol.write_pkt_line(b"ACK %s\n" % common[-1] if fetch.is_done and common else b"NAK\n")
        if fetch.is_done:
            had = _ancestors(parents, [*common, *shallow], shallow)
            _write_pack(store, _missing(store, parents, wanted - had, had), protocol, fetch)


def _read(request: bytes) -> _Fetch:
    fetch, stream = _Fetch(), io.BytesIO(request)
    for line in read_lines(stream):
        match line.split():
            case [b"want", name, *capabilities]:
                fetch.wants.append(object_id(name))
                fetch.has_side_band |= b"side-band-64k" in capabilities
            case [b"shallow", name]:
                fetch.shallow.append(object_id(name))
            case [b"deepen", depth] if depth.isdigit() and len(depth) <= 10:
                fetch.depth = int(depth)
            case _:
                raise BadRequest
    # A shallow fetch first asks where its history is cut, and nothing else.
    fetch.is_negotiating = stream.tell() < len(request)
    for line in read_lines(stream) if fetch.is_negotiating else ():
        if line == b"done":
            fetch.is_done = True
        else:
            fetch.haves.append(object_id(line.removeprefix(b"have ")))
    return fetch


def _ancestors(
    parents: _Parents, tips: Iterable[ObjectID], ends: Collection[ObjectID], depth: int = 0
) -> set[ObjectID]:
    """With the tips, over `depth` generations, or all if it is 0."""
    found, generation = set(), set(tips)
    for _ in range(min(depth or len(parents), len(parents))):
        found |= generation
        generation = {p for each in generation if each not in ends for p in parents[each]} - found
    return found


def _missing(
    store: DatabaseObjectStore, parents: _Parents, commits: set[ObjectID], had: set[ObjectID]
) -> set[ObjectID]:
    known = _contents(store, {p for each in commits for p in parents[each] if p in had}, set())
    return commits | _contents(store, commits, known)


def _contents(
    store: DatabaseObjectStore, commits: set[ObjectID], known: set[ObjectID]
) -> set[ObjectID]:
    """The trees and blobs of these commits, but for those that are known."""
    found: set[ObjectID] = set()
    trees = {each.tree for each in store.load_all(commits) if isinstance(each, Commit)} - known
    while trees:
        found |= trees
        inner: set[ObjectID] = set()
        for tree in store.load_all(trees):
            assert isinstance(tree, Tree)
            for _, mode, name in tree.iteritems():
                if name not in known and not S_ISGITLINK(mode):
                    (inner if stat.S_ISDIR(mode) else found).add(name)
        trees = inner - found
    return found


def _write_pack(
    store: DatabaseObjectStore, ids: set[ObjectID], protocol: Protocol, fetch: _Fetch
) -> None:
    def write_plain(chunk: bytes) -> None:
        protocol.write(chunk)

    write = partial(protocol.write_sideband, SIDE_BAND_CHANNEL_DATA)
    records = map(full_unpacked_object, store.load_all(ids))
    write_pack_data(
        write if fetch.has_side_band else write_plain,
        records,
        store.object_format,
        num_records=len(ids),
    )
    if fetch.has_side_band:
        protocol.write_pkt_line(None)
