"""The History tab: who changed what, and the way back."""

import pytest

from ardoise.base.errors import NeedsConsent
from ardoise.publishing.editing.edits import editing_files, reading_files
from ardoise.publishing.editing.reviewing import review_edits
from ardoise.publishing.history import log
from ardoise.publishing.history.diff import diff_lines
from ardoise.publishing.live_files import live_files
from ardoise.teaching.privacy.erasing import erase_person

pytestmark = pytest.mark.site("gradebook")
ITEM = b"---\ntype: number\nanswer: 4\n---\nFour?\n"
JUST_BEFORE = "Restore the course as it was just before"


@pytest.fixture
def write(site, people):
    def write(files, *, publishes=True):
        with editing_files(site, people["teacher"], "algebra") as copy:
            copy.write(files)
        if publishes:
            review = review_edits(site, people["teacher"], "algebra", accepts=lambda _: True)
            assert review.is_published

    return write


@pytest.fixture
def live(site):
    def live():
        with site.database.reading() as session:
            return live_files(session, "algebra")

    return live


@pytest.fixture
def edits(site, people):
    def edits():
        with reading_files(site, people["teacher"], "algebra") as copy:
            return {each.path: each.content for each in copy.edits()}

    return edits


@pytest.fixture
def change(visit):
    """The page of a publication, counted from the latest."""

    def change(rank=0):
        teacher = visit("teacher")
        return teacher.get(teacher.get("history").soup.select(".publications a")[rank]["href"])

    return change


def test_it_shows_who_changed_which_words(visit, write, live, change):
    write({"one.md": live()["one.md"].replace(b"Type it.", b"Type <b>.")})
    history = visit("teacher").get("history")
    assert "git clone http://localhost/courses/algebra.git" in history.words
    assert "Sample Teacher From the editor" in history.words
    page = change()
    assert [each.text for each in page.soup.select(".file-diff :is(del, ins)")] == ["it", "<b>"]


@pytest.mark.slow
def test_restoring_goes_through_the_edits_and_the_review(site, write, live, edits, change, people):
    first = live()
    write({"one.md": first["one.md"].replace(b"points: 1", b"points: 5"), "more/four.md": ITEM})
    write({"two.md": first["two.md"] + b"Think.\n"})
    last = live()
    review = change(2).press("Restore the course as this left it")
    assert review.path.endswith("/edit/review")
    assert live() == last
    assert edits() == {"one.md": first["one.md"], "two.md": first["two.md"], "more/four.md": None}
    write({})
    assert live() == first
    assert len(log.open_history(site, people["teacher"], "algebra").entries) == 4
    change().press(JUST_BEFORE)
    write({})
    assert live() == last


def test_one_file_is_restored_alone(write, live, edits, change):
    first = live()
    write({name: first[name] + b"Think.\n" for name in ("one.md", "two.md")})
    change().press("Restore its earlier version", first=True)
    assert edits() == {"one.md": first["one.md"]}


def test_restoring_overwrites_no_unpublished_edit(write, live, edits, change):
    write({"one.md": live()["one.md"] + b"Think.\n"})
    write({"one.md": ITEM}, publishes=False)
    assert "You have unpublished edits of one.md" in change().press(JUST_BEFORE).words
    assert edits() == {"one.md": ITEM}


@pytest.mark.slow
def test_a_push_shows_its_commits_and_restoring_leaves_its_other_files(git, write, edits, change):
    git.commit({"README.md": "Notes.\n", "logo.png": b"\x89PNG\0"}, "Add notes")
    git.commit({"four.md": ITEM}, "Add <four>")
    git("push")
    page = change()
    for text in ("Sample Teacher With git", "Add <four> · Sample Author", "Add notes", "not text"):
        assert text in page.words
    page.press(JUST_BEFORE)
    assert edits() == {"four.md": None}
    write({})
    git("pull")
    assert git.files() & {"README.md", "four.md"} == {"README.md"}
    assert git("log", "-1", "--format=%an: %s") == "Sample Teacher: Remove four.md\n"


def test_erasing_a_teacher_says_that_their_commits_keep_their_name(site, write):
    write({"four.md": ITEM})
    with pytest.raises(NeedsConsent, match="git commits keep their name"):
        erase_person(site, "teacher")


def test_what_a_page_leaves_out_is_a_link_away(visit, write, change, monkeypatch):
    monkeypatch.setattr(log, "PAGE_SIZE", 1)
    monkeypatch.setattr(log, "MAX_SHOWN_DIFFS", 1)
    write({"a.md": ITEM, "b.md": ITEM + b"Think.\n"})
    teacher, page = visit("teacher"), change()
    assert "Think." not in page.words
    assert "Think." in teacher.get(page.link("file=b.md")).words
    assert "With the command" in teacher.get(teacher.get("history").link("before=")).words


def test_a_diff_numbers_its_lines_and_skips_what_is_far_from_a_change():
    old = [f"line {number}" for number in range(1, 31)]
    new = [*old[:9], "new", *old[9:19], *old[20:]]
    lines = diff_lines("\r\n".join(old), "\n".join(new) + "\n")
    assert [(each.kind, each.number) for each in lines if each.kind != "same"] == [
        ("added", 10),
        ("gap", 0),
        ("removed", 20),
    ]
    assert [each.number for each in lines if each.kind == "same"] == [
        *(7, 8, 9, 11, 12, 13),
        *(18, 19, 20, 21, 22, 23),
    ]
