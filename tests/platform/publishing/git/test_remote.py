"""A course is a git remote, for the real `git`."""

import random
import re
import shutil
import unicodedata

import pytest
from sqlalchemy import delete

from ardoise.base.wording import Declined
from ardoise.publishing.confirming import review_upload
from ardoise.publishing.git import pushing
from ardoise.publishing.live_files import live_files
from ardoise.publishing.publish import publish_folder
from ardoise.publishing.sources import zipped
from ardoise.publishing.uploading import Zip, upload_update
from ardoise.storage.models.history import CourseCommitRow, GitObjectRow

from tests.builders.courses import live_versions, replace_in
from tests.builders.git import Clone
from tests.builders.items import write_all
from tests.builders.rows import dump

pytestmark = pytest.mark.site("gradebook")
FILES = {"course.yaml", "one.md", "two.md", "three.md"}
ITEM = "---\ntype: number\nanswer: 4\n---\nFour?\n"
DOT = '<svg xmlns="http://www.w3.org/2000/svg"/>'


@pytest.fixture
def live(site):
    def live():
        with site.database.reading() as session:
            return live_files(session, "algebra")

    return live


@pytest.fixture
def refused(git, site):
    """What a push prints, once it is known to have changed nothing."""

    def refused(*arguments):
        before = dump(site.database)
        printed = git("push", *arguments, fails=True)
        assert dump(site.database) == before
        assert "[remote rejected]" in printed
        return printed

    return refused


def test_a_push_publishes_and_another_clone_gets_the_same_commits(git, remote, site, tmp_path):
    other = Clone.of(remote, tmp_path / "other")
    assert git.files() == FILES
    git.commit({"more/four.md": ITEM})
    git.commit({"more/four.md": ITEM + "Think.\n"})
    assert "The course is published." in git("push")
    assert "Think." in live_versions(site, "algebra")["four"].markdown
    other("pull")
    assert other("log") == git("log")


def test_a_publication_holds_what_the_course_uses_and_leaves_what_was_pushed(
    git, site, course_folder, live, people
):
    pushed = {"README.md": "Notes.\n", "tools/make.py": "print()\n", ".gitignore": "*.csv\n"}
    git.commit(pushed)
    git("push")
    assert set(live()) == FILES
    private = {"class.csv": "ada\n", "secrets.py": "KEY = 1\n", "class.md": "Ada\n", "b.svg": DOT}
    used = {"more/four.md": ITEM + "![A dot](a.svg)\n", "more/a.svg": DOT}
    publish_folder(site, write_all(course_folder, private | used))
    git("pull")
    assert git.files() == FILES | pushed.keys() | used.keys()

    files = {path: content for path, content in live().items() if path in FILES}
    teacher = people["teacher"]
    key = upload_update(site, teacher, "algebra", Zip("a.zip", zipped(files | {"b.csv": b"x"})))
    review_upload(site, teacher, key, review_upload(site, teacher, key).fingerprint)
    git("pull")
    assert git.files() == FILES | pushed.keys()
    assert git("log", "-2", "--format=%an: %s").splitlines() == [
        "Sample Teacher: Remove more/a.svg, more/four.md",
        "Ardoise: Publish more/a.svg, more/four.md",
    ]


def test_a_pushed_edit_compiles_its_item_alone_unless_it_names_another_file(
    git, site, live, monkeypatch
):
    git.commit({"more/four.md": ITEM, "more/a.svg": DOT})
    git("push")
    with monkeypatch.context() as patch:
        patch.delattr(pushing, "compile_update")
        git.commit({"more/four.md": ITEM + "Think.\n"})
        git("push")
    versions = live_versions(site, "algebra")
    assert (len(versions), "Think." in versions["four"].markdown) == (4, True)
    assert set(live()) == FILES | {"more/four.md"}
    git.commit({"more/four.md": ITEM + "![A dot](a.svg)\n"})
    git("push")
    assert "more/a.svg" in live()


def test_publishing_the_same_files_makes_no_commit(git, site, course_folder):
    publish_folder(site, course_folder)
    assert "up to date" in git("pull")


@pytest.mark.slow
def test_an_error_is_refused_with_its_file_and_line(git, refused):
    git.commit({"more/four.md": ITEM.replace("answer: 4", "answer: 4\ntolerence: 1")})
    assert re.search(r"remote: more/four.md:4: .*tolerence", refused())
    git("config", "http.extraHeader", "Accept-Language: fr")
    assert "Rien n’a été modifié." in refused()


@pytest.mark.slow
def test_a_change_of_marks_waits_for_a_confirmation_of_those_effects(git, refused, send, live):
    send("ada", "homework/one", "1")
    replace_in(git.folder / "one.md", "points: 1", "points: 5")
    git.commit({})
    printed = refused()
    assert re.search(r"remote: - .*(one|[Hh]omework)", printed)
    [option] = re.findall(r"git push -o (confirm=\w+)", printed)
    assert option in refused("-o", "confirm=yes")

    replace_in(git.folder / "course.yaml", "weight: 2", "weight: 3")
    git.commit({})
    [other] = re.findall(r"git push -o (confirm=\w+)", refused("-o", option))
    git("push", "-o", other)
    assert b"points: 5" in live()["one.md"]


def test_a_new_key_leads_to_the_regrade(git, send):
    send("ada", "homework/one", "1")
    replace_in(git.folder / "one.md", "answer: 1", "answer: 7")
    git.commit({})
    assert re.search(r"(?s)one changed after 1 student.*Regrade", git("push"))


@pytest.mark.slow
def test_history_is_never_rewritten(git, refused):
    git.commit({"four.md": ITEM})
    git("push")
    git("commit", "--amend", "--message", "Another")
    for arguments in (["--force"], ["origin", "+HEAD~1:main"], ["origin", ":main"]):
        assert "never rewritten" in refused(*arguments)
    for ref in ("refs/heads/draft", "refs/tags/v1"):
        assert "one branch, main" in refused("origin", f"HEAD:{ref}")


def test_git_settles_concurrent_edits(git, fix, live):
    fix("one.md", "Type it.", "Type one.")
    replace_in(git.folder / "two.md", "Type it.", "Type two.")
    git.commit({})
    assert "fetch first" in git("push", fails=True)
    git("pull", "--no-rebase", "--no-edit")
    git("push")
    assert b"Type one." in live()["one.md"]
    assert b"Type two." in live()["two.md"]


def test_a_publication_made_while_a_push_compiles_is_not_overwritten(git, fix, live, monkeypatch):
    def read_late(*arguments, read=pushing.read_sources):
        fix("one.md", "Type it.", "Type one.")
        return read(*arguments)

    monkeypatch.setattr(pushing, "read_sources", read_late)
    git.commit({"four.md": ITEM})
    assert "git pull --rebase" in git("push", fails=True)
    assert set(live()) == FILES
    assert b"Type one." in live()["one.md"]


def test_a_shallow_clone_pulls_pushes_and_deepens(remote, fix, tmp_path):
    fix("one.md", "Type it.", "Type one.")
    git = Clone.of(remote, tmp_path / "shallow", "--depth=1")
    fix("two.md", "Type it.", "Type two.")
    git("pull")
    git.commit({"four.md": ITEM})
    git("push")
    assert git("rev-list", "--count", "HEAD") == "3\n"
    git("fetch", "--unshallow")
    assert git("rev-list", "--count", "HEAD") == "4\n"
    git("fsck", "--strict")


def test_a_link_or_a_submodule_is_refused_until_a_commit_removes_it(git, refused):
    (git.folder / "link.md").symlink_to("one.md")
    git.commit({})
    assert "link.md is a link" in refused()
    git("rm", "link.md")
    git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},library")
    git("commit", "--message", "A submodule")
    assert "library is a submodule" in refused()
    git("rm", "--cached", "library")
    git("commit", "--message", "Neither")
    git("push")


def test_a_pushed_name_keeps_its_spelling_and_its_mode(git, site, course_folder):
    name = unicodedata.normalize("NFD", "été.md")
    write_all(git.folder, {name: ITEM})
    (git.folder / name).chmod(0o755)
    git.commit({})
    git("push")
    publish_folder(site, write_all(course_folder, {"été.md": ITEM + "Think.\n"}), has_consent=True)
    assert "mode change" not in git("pull")
    assert git.files() == FILES | {name}
    assert "Think." in (git.folder / name).read_text()


def test_a_folder_does_not_replace_a_pushed_file(git, site, course_folder, live):
    git.commit({"more": "Notes.\n"})
    git("push")
    with pytest.raises(Declined, match="more would be both a file and a folder"):
        publish_folder(site, write_all(course_folder, {"more/four.md": ITEM}))
    assert set(live()) == FILES


@pytest.mark.parametrize("is_published_first", [False, True])
def test_an_older_course_starts_from_its_live_files(
    site, remote, fix, prepared, tmp_path, is_published_first
):
    with site.database.writing() as session:
        session.execute(delete(CourseCommitRow))
        session.execute(delete(GitObjectRow))
    if is_published_first:
        fix("one.md", "Type it.", "Type one.")
    git = Clone.of(remote, tmp_path / "clone")
    commits = git("rev-list", "HEAD").split()
    assert len(commits) == 1 + is_published_first
    for name in FILES:
        assert git("show", f"{commits[-1]}:{name}") == (prepared / "algebra" / name).read_text()


def test_an_existing_repository_joins_with_its_history(remote, course_folder, tmp_path):
    git = Clone(shutil.copytree(course_folder, tmp_path / "mine"))
    git("init", "--initial-branch=master")
    noise = random.Random(0).randbytes(20_000).hex("\n", 40)
    for number in range(3):
        git.commit({"notes.txt": f"{noise}\n{number}\n"})
    git("remote", "add", "ardoise", remote)
    git("pull", "--no-rebase", "--no-edit", "--allow-unrelated-histories", "ardoise", "main")
    git("push", "ardoise", "HEAD:main")
    assert Clone.of(remote, tmp_path / "other")("rev-list", "HEAD") == git("rev-list", "HEAD")
