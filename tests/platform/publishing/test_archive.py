import io
import random
import stat
import warnings
import zipfile

import pytest

from ardoise.base.wording import Declined
from ardoise.publishing import archive


def zipped(*entries, method=zipfile.ZIP_DEFLATED):
    """Each entry is a name or a `ZipInfo`, alone or with its content."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as file, warnings.catch_warnings(action="ignore"):
        for entry in entries:
            file.writestr(*entry if isinstance(entry, tuple) else (entry, "text"))
    return content.getvalue()


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry, "elsewhere"


def unflagged(name, encoding):
    written = name.encode(encoding)
    return zipped("course.yaml", "#" * len(written)).replace(b"#" * len(written), written)


def patched(content, offset, value):
    """Sets a field of the first entry in the zip's directory."""
    at = content.index(b"PK\x01\x02") + offset
    return content[:at] + value + content[at + len(value) :]


def unpack(content):
    with archive.unpacked(content, "sent.zip") as root:
        files = sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())
    assert not root.exists()
    return root.name, files


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (zipped("course.yaml", "tp/été.md"), "sent"),
        (zipped("./course.yaml", "./tp/e\u0301te\u0301.md"), "sent"),
        (zipped("mine/", "mine/course.yaml", "mine/tp/été.md", "read me.txt"), "mine"),
        (zipped("a\\mine\\", "a\\mine\\course.yaml", "a\\mine\\tp\\été.md"), "mine"),
        (zipped("m/course.yaml", "m/tp/été.md", "__MACOSX/m/._course.yaml", "m/.git/HEAD"), "m"),
        (unflagged("tp/e\u0301te\u0301.md", "utf-8"), "sent"),
        (unflagged("tp/été.md", "cp850"), "sent"),
        (zipped("r-main/c/course.yaml", "r-main/c/tp/été.md", link("r-main/latest")), "c"),
        (zipped("m/course.yaml", "m/tp/été.md", link("m/venv/bin/python"), "m/desktop.ini"), "m"),
    ],
    ids=[
        "bare",
        "decomposed",
        "top folder",
        "backslashes",
        "litter",
        "macOS",
        "Windows",
        "GitHub",
        "environment",
    ],
)
def test_a_folder_is_the_same_however_it_was_zipped(content, name):
    assert unpack(content) == (name, ["course.yaml", "tp/été.md"])


def test_a_top_folder_is_found_without_a_course_file():
    assert unpack(zipped("m/a.md", "m/b/c.md", ".DS_Store")) == ("m", ["a.md", "b/c.md"])


REFUSED = [
    (b"not a zip", "not a readable zip"),
    (zipped("a.md")[:-10], "not a readable zip"),
    (patched(zipped(("a.md", "a" * 999)), 24, b"\x01\0\0\0"), "not a readable zip"),
    (zipped("folder/"), "is empty"),
    (zipped("a/course.yaml", "b/course.yaml"), "several courses .a/, b/"),
    (zipped("course.zip"), "holds only another"),
    (zipped("../a.md"), "leads outside"),
    (zipped("a\\..\\..\\a.md"), "leads outside"),
    (zipped("/a.md"), "leads outside"),
    (zipped("C:\\a.md"), "leads outside"),
    (zipped(link("a.md")), "is a link"),
    (zipped("a.md", "a.md"), "is twice"),
    (zipped("é.md", "e\u0301.md"), "is twice"),
    (zipped("a", "a/b.md"), "is twice"),
    (zipped("a" * 151), "Rename"),
    (zipped("a/" * 20 + "b"), "Rename"),
    (zipped("a\nb"), "Rename"),
    (patched(zipped("a.md"), 8, b"\x01"), "has a password"),
    (zipped("a.md", method=zipfile.ZIP_BZIP2), "unusual compression"),
    (zipped(("a.md", bytes(1_000_001))), "over 200 times"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_bad_zip_is_refused_with_its_cause(content, cause):
    with pytest.raises(Declined, match=cause):
        unpack(content)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("MAX_ARCHIVE_BYTES", "takes at most"),
        ("MAX_UNPACKED_BYTES", "MB at"),
        ("MAX_FILES", "files"),
    ],
)
def test_size_and_count_are_bounded(monkeypatch, limit, cause):
    monkeypatch.setattr(archive, limit, 1)
    with pytest.raises(Declined, match=cause):
        unpack(zipped("a.md", "b.md"))


def test_a_damaged_zip_never_gives_another_error():
    whole, rng, refused = zipped("m/course.yaml", ("m/é.md", "text " * 50)), random.Random(0), 0
    for at in range(len(whole)):
        try:
            unpack(whole[:at] + rng.randbytes(1) + whole[at + 1 :])
        except Declined:
            refused += 1
    assert refused > 50
