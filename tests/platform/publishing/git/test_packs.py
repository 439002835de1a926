"""Pushes that `git` would not send: they are refused with a cause, and change nothing."""

import gzip
import hashlib
import random
import struct
from contextlib import suppress

import pytest
from dulwich.object_format import DEFAULT_OBJECT_FORMAT
from dulwich.objects import Blob, Commit, Tree
from dulwich.pack import OFS_DELTA, REF_DELTA, create_delta, pack_object_chunks
from dulwich.protocol import pkt_line

from ardoise.accounts.tokens import issue_tokens
from ardoise.base.wording import Declined
from ardoise.publishing.git.commits import head_of
from ardoise.publishing.git.object_store import DatabaseObjectStore
from ardoise.publishing.git.packs import read_pack

from tests.builders.rows import dump

pytestmark = pytest.mark.site("gradebook")
FILE, FOLDER = 0o100644, 0o40000
TEXT = Blob.from_string(b"Notes.\n")
NOISE = Blob.from_string(random.Random(0).randbytes(65_536))


def entry(kind, content, base=None):
    raw = [content] if base is None else (base, [content])
    return b"".join(pack_object_chunks(kind, raw, object_format=DEFAULT_OBJECT_FORMAT))


def pack_of(*entries, count=None):
    body = b"PACK" + struct.pack(">II", 2, count or len(entries))
    for each in entries:
        body += each if isinstance(each, bytes) else entry(each.type_num, each.as_raw_string())
    return body + hashlib.sha1(body).digest()


def number(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def copies(count, declared=None):
    """A delta: each of its last bytes copies the whole of `NOISE`."""
    content = number(65_536) + number(declared or count * 65_536) + b"\x80" * count
    return entry(REF_DELTA, content, NOISE.sha().digest())


def tree_of(entries, tree=None):
    tree = Tree() if tree is None else tree
    for name, found in entries.items():
        tree.add(name, FOLDER if isinstance(found, Tree) else FILE, found.id)
    return tree


def nested(levels, width, leaf=TEXT):
    objects = [leaf]
    for _ in range(levels):
        objects.append(tree_of({b"%d" % rank: objects[-1] for rank in range(width)}))
    return objects


@pytest.fixture
def post(app, site, people):
    [token] = issue_tokens(site, [people["teacher"]])

    def post(service, body, **headers):
        headers = {"Content-Type": f"application/x-{service}-request", **headers}
        url, auth = f"/courses/algebra.git/{service}", ("teacher", token)
        return app.test_client().post(url, data=body, auth=auth, headers=headers, buffered=True)

    return post


@pytest.fixture
def push(site, post):
    """Adds these entries to the live tree, and sends these objects with it."""

    def push(entries, *objects):
        with site.database.reading() as session:
            store, head = DatabaseObjectStore(session, "algebra"), head_of(session, "algebra")
            commit = store.load(Commit, head)
            tree = tree_of(entries, store.load(Tree, commit.tree))
        commit.tree, commit.parents = tree.id, [head]
        command = b"%s %s refs/heads/main\0report-status side-band-64k" % (head, commit.id)
        body = pkt_line(command) + b"0000" + pack_of(commit, tree, *objects)
        return post("git-receive-pack", gzip.compress(body), **{"Content-Encoding": "gzip"}).text

    return push


@pytest.mark.parametrize(
    ("pack", "cause"),
    [
        (pack_of(count=50_001), "at most 50000 git objects"),
        (pack_of(Blob.from_string(bytes(2_000_000))), "over 200 times"),
        (pack_of(b"\xb0" + number(200_000_016 >> 4)), "200 MB at most"),
        (pack_of(NOISE, copies(300)), "over 200 times"),
        (pack_of(NOISE, copies(4000)), "200 MB at most"),
        (pack_of(NOISE, copies(100_000, declared=10)), "damaged"),
        (pack_of(copies(1)), "damaged"),
        (pack_of(entry(OFS_DELTA, b"\0\0", 0)), "damaged"),
        (pack_of(b"\xff" * 1_000_000), "damaged"),
        (pack_of(b"\x60" + b"\xff" * 1_000_000), "damaged"),
        (pack_of(b"\x31" + entry(3, bytes(2_000_000))[4:]), "damaged"),
        (pack_of(TEXT, count=2), "damaged"),
        (pack_of(TEXT)[:-1], "damaged"),
        (b"", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_pack_has_the_limits_of_a_zip(pack, cause):
    with pytest.raises(Declined, match=cause):
        read_pack(pack)


def test_a_delta_may_come_before_its_base():
    assert Blob.from_string(NOISE.data * 2).id in read_pack(pack_of(copies(2), NOISE))


def test_a_damaged_object_is_never_our_fault():
    draw, tree = random.Random(0), tree_of({b"a": TEXT, b"b": Tree()})
    commit = b"tree %s\nauthor A <a> 1 +0000\ncommitter A <a> 1 +0000\n\nA.\n" % tree.id
    delta = b"".join(create_delta(TEXT.data, TEXT.data * 2))
    refusals = 2000
    for _ in range(refusals):
        kind, content = draw.choice(
            [(1, commit), (2, tree.as_raw_string()), (4, commit), (7, delta)]
        )
        at = draw.randrange(len(content))
        content = (
            content[:at] + draw.randbytes(draw.randrange(3)) + content[at + draw.randrange(9) :]
        )
        with suppress(Declined):
            read_pack(
                pack_of(TEXT, entry(kind, content, TEXT.sha().digest() if kind == 7 else None))
            )
            refusals -= 1
    assert 1000 < refusals < 2000


@pytest.mark.parametrize(
    ("objects", "name", "cause"),
    [
        ([TEXT], b"..", "Rename .."),
        ([TEXT], b".git", "Rename .git"),
        ([TEXT], b".GIT ", "Rename .GIT"),
        ([TEXT], b"git~1", "Rename git~1"),
        ([TEXT], ".g\u200cit".encode(), "Rename .g"),
        ([TEXT], b"../a", "damaged"),
        ([TEXT], b"..\\a", "Rename ..\\a"),
        ([TEXT], b"a\x1b[2J", "Rename a?[2J"),
        ([TEXT], b"caf\xe9", "Rename caf"),
        ([TEXT], b"a" * 151, "short names"),
        (nested(20, 1), b"deep", "20 folders deep"),
        (nested(12, 10), b"many", "at most 10000 files"),
        (nested(12, 10, Tree()), b"empty", "at most 10000 files"),
        (nested(2, 60, NOISE), b"large", "200 MB at most"),
        (nested(1, 1)[1:], b"lacking", "lacks some"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_tree_has_the_limits_of_a_zip(site, push, objects, name, cause):
    before = dump(site.database)
    assert cause in push({name: objects[-1]}, *objects)
    assert dump(site.database) == before


def test_what_no_commit_leads_to_is_not_kept(site, push):
    assert "ok refs/heads/main" in push({b"notes": TEXT}, TEXT, NOISE)
    with site.database.reading() as session:
        stored = DatabaseObjectStore(session, "algebra").types_and_sizes([TEXT.id, NOISE.id])
    assert list(stored) == [TEXT.id]


def test_a_gzipped_body_is_read_up_to_the_limit_only(post):
    command = pkt_line(b"%s %s refs/heads/main\0side-band-64k" % (b"1" * 40, b"2" * 40)) + b"0000"
    body = gzip.compress(command) + gzip.compress(bytes(10**7)) * 1000
    assert "at most 50 MB" in post("git-receive-pack", body, **{"Content-Encoding": "gzip"}).text


@pytest.mark.parametrize("service", ["git-upload-pack", "git-receive-pack"])
def test_a_request_that_is_not_from_git_is_a_bad_one(post, service):
    for body in (b"", b"zzzz", b"0009a", b"0004", pkt_line(b"want " + b"1" * 40) + b"0000"):
        assert post(service, body).status_code == 400
    assert post(service, b"0000", **{"Content-Encoding": "gzip"}).status_code == 400
    assert post(service, b"0000", **{"Content-Type": "text/plain"}).status_code == 400
