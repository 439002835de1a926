"""The cost of publishing one edit, commit included, in a small and a large course.

Usage: python -m benchmarks.commits

It is the server's CPU time, without HTTP. All items are in one folder, the worst case for a git
tree. Exits with 1 if the large course costs over twice the small one.
"""

import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path

from dulwich.objects import Blob, Commit, Tree
from dulwich.pack import write_pack_objects

from ardoise.accounts.people import Account, find_account
from ardoise.publishing.editing.edits import editing_files
from ardoise.publishing.editing.reviewing import review_edits
from ardoise.publishing.git.commits import head_of
from ardoise.publishing.git.object_store import DatabaseObjectStore
from ardoise.publishing.git.pushing import publish_push
from ardoise.publishing.git.trees import FILE_MODE
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.site import Site, open_site
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise_graders.sandbox.pool import Sandbox

SIZES, ROUNDS, RATIO = (10, 1000), 15, 2
ITEM = "---\ntype: number\nanswer: 1\n---\nQuestion {}?\n"


def from_editor(site: Site, teacher: Account, course_id: str, text: bytes) -> Callable[[], object]:
    with editing_files(site, teacher, course_id) as copy:
        copy.write({"item-1.md": text})
    return partial(review_edits, site, teacher, course_id, accepts=lambda _: True)


def by_push(site: Site, teacher: Account, course_id: str, text: bytes) -> Callable[[], object]:
    with site.database.reading() as session:
        store, head = DatabaseObjectStore(session, course_id), head_of(session, course_id)
        commit = store.load(Commit, head)
        tree, blob, pack = store.load(Tree, commit.tree), Blob.from_string(text), BytesIO()
    tree.add(b"item-1.md", FILE_MODE, blob.id)
    commit.tree, commit.parents = tree.id, [head]
    write_pack_objects(pack.write, [commit, tree, blob], store.object_format)
    return partial(publish_push, site, teacher, course_id, head, commit.id, pack.getvalue(), ())


def measure(site: Site, scratch: Path) -> dict[tuple[str, int], list[float]]:
    for size in SIZES:
        (folder := scratch / f"c{size}").mkdir()
        for index in range(size):
            (folder / f"item-{index}.md").write_text(ITEM.format(index), "utf-8")
        publish_folder(site, folder)
        import_people(site, folder.name, [RosterPerson(1, "t", "Sample", role=Role.TEACHER)])
    with site.database.reading() as session:
        teacher = Account.of(find_account(session, "t"))
    times = defaultdict(list)
    for number in range(ROUNDS):
        for way in (from_editor, by_push):
            for size in SIZES:
                text = ITEM.format(f"{way.__name__} {number}")
                publish = way(site, teacher, f"c{size}", text.encode())
                started = time.thread_time()
                publish()
                times[way.__name__, size].append(1000 * (time.thread_time() - started))
                with site.database.reading() as session:
                    item = site.course_cache.course(session, f"c{size}").items["item-1"]
                if site.course_cache.version(item.version_id).markdown != text:
                    raise SystemExit("The edit was not published.")
    return times


def main() -> int:
    with (
        tempfile.TemporaryDirectory() as scratch,
        Sandbox() as sandbox,
        open_site(Path(scratch, "data"), sandbox) as site,
    ):
        times = measure(site, Path(scratch))
    is_met = True
    for way in ("from_editor", "by_push"):
        small, large = (statistics.median(times[way, size]) for size in SIZES)
        print(f"| {way} | {small:.1f} ms | {large:.1f} ms | {large / small:.2f} |")
        is_met &= large <= RATIO * small
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
