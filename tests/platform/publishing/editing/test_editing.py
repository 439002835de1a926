import pytest
from sqlalchemy import func, select

from ardoise.base.errors import NeedsConsent
from ardoise.publishing.editing.merging import merged
from ardoise.publishing.live_files import live_file
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course_cache import CourseCache
from ardoise.storage.models import PublishedItemRow, Role
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise_graders.items.build import Builder

from tests.builders.editing import SCRIPT, asked, opened, publish_edits, retype, text_of
from tests.builders.pages import logged_in


@pytest.fixture
def teacher(visit):
    return visit("teacher")


@pytest.fixture
def colleague(app, site, members):
    import_people(site, "algebra", [RosterPerson(0, "second", "Sample Second", role=Role.TEACHER)])
    return logged_in(app, site, members()["second"].account)


@pytest.fixture
def live(site):
    def live(path):
        with site.database.reading() as session:
            return live_file(session, "algebra", path).decode()

    return live


def test_a_typo_is_fixed_in_two_clicks_even_once_answered(teacher, visit, send):
    send("ada", "homework/trace", "15")
    assert not visit("ada").open("homework/trace").soup.select(".edit-link")
    page = teacher.get(teacher.open("homework/trace").link("/edit/items/"))
    assert page.path.endswith("/edit/form/trace.md")
    assert "Published." in retype(teacher, "trace.md", "What is", "Find", do="publish").words
    assert "Find the trace" in visit("ada").open("homework/trace").words
    assert "no unpublished change" in teacher.read("edit/review")


def test_a_change_of_key_is_reviewed_and_leads_to_the_regrade(teacher, send, live):
    send("ada", "homework/trace", "16")
    review = retype(teacher, "trace.md", "answer: 15", "answer: 16", do="publish")
    assert "trace changed after 1 student answered it" in review.words
    assert "answer: 15" in live("trace.md")
    assert review.press("Publish the changes").path.endswith("/regrades")
    assert send("bob", "homework/trace", "16").result.score == 1


def test_a_change_of_marks_is_never_published_unread(teacher, send, live):
    send("ada", "homework/trace", "15")
    review = retype(teacher, "trace.md", "points: 2", "points: 5", do="publish")
    assert "the mark of 1 student changes" in review.words
    retype(teacher, "trace.md", "What is", "Find")
    assert review.press("Accept this and publish").status == 409
    assert "points: 2" in live("trace.md")


def test_the_preview_follows_the_edit_and_can_be_answered(teacher, visit):
    retype(teacher, "trace.md", "answer: 15", "answer: 99")
    html = asked(teacher, "preview/trace.md")["html"]
    field = html.split('data-field="')[1].split('"')[0]
    reply = teacher.post("edit/preview/trace.md", do="submit", **{field: "99"})
    assert reply.soup.select(".verdict.right")
    assert "Saved, not published" in teacher.read("edit/files/trace.md")


@pytest.mark.parametrize(
    ("path", "old", "new", "line", "cause"),
    [
        ("trace.md", "points: 2", "pionts: 2", 4, 'Did you mean "points"'),
        ("trace.md", "title: Trace", "id: mean", 3, "has the id"),
        ("welcome.md", "Read this first.", "![[nowhere]]", 5, "is not an item"),
        ("welcome.md", "square.svg", "../../etc/a.png", 7, "outside the course"),
        ("course.yaml", "[trace, mean]", "[trace, meen]", 12, 'Did you mean "mean"'),
    ],
)
def test_a_problem_is_told_with_its_line(teacher, path, old, new, line, cause):
    retype(teacher, path, old, new)
    problems = asked(teacher, f"check/{path}")["problems"]
    assert [(each["file"], each["line"]) for each in problems if cause in each["text"]] == [
        (path, line)
    ]


def test_an_authors_python_runs_only_in_the_sandbox(teacher, tmp_path):
    marker = tmp_path / "written"
    retype(teacher, "mean.py", "@reference", f"open({str(marker)!r}, 'w')\n@reference")
    assert asked(teacher, "preview/mean.md")["problems"][0]["file"] == "mean.py"
    assert not marker.exists()


def test_an_error_in_one_file_holds_back_no_other(teacher, live):
    retype(teacher, "trace.md", "What is", "Find")
    retype(teacher, "welcome.md", "type: lesson", "type: lessen")
    assert "welcome.md line 2" in teacher.read("edit/review")
    publish_edits(teacher, "?skip=welcome.md")
    assert "Find" in live("trace.md")
    assert "type: lesson" in live("welcome.md")
    assert "type: lessen" in text_of(teacher, "welcome.md")


def test_two_teachers_changes_to_different_lines_are_both_kept(teacher, colleague, live):
    retype(teacher, "trace.md", "What is", "Find")
    assert "What is" in text_of(colleague, "trace.md")
    retype(colleague, "trace.md", "title: Trace", "title: Sum", do="publish")
    retype(teacher, "trace.md", "Find", "Give", do="publish")
    assert all(each in live("trace.md") for each in ("Give the", "title: Sum"))


@pytest.mark.parametrize(
    ("choice", "kept"), [("Keep my text", "Find"), ("Take the published text", "Give")]
)
def test_a_publication_of_the_same_line_is_a_conflict(teacher, fix, live, choice, kept):
    retype(teacher, "trace.md", "What is", "Find")
    fix("trace.md", "What is", "Give")
    review = retype(teacher, "trace.md", "the trace", "a trace", do="publish")
    assert "in conflict" in review.words
    assert not review.soup.select("[name=confirmed]")
    if review.press(choice).soup.select("[name=confirmed]"):
        publish_edits(teacher)
    assert kept in live("trace.md")


def test_a_page_opened_before_a_publication_does_not_undo_it(teacher, fix):
    page = opened(teacher, "trace.md")
    fix("trace.md", "title: Trace", "title: Sum")
    assert retype(teacher, "trace.md", "What is", "Find", page).status == 409
    assert retype(teacher, "trace.md", "What is", "Find", page, base=page["text"]).status == 200
    assert all(each in text_of(teacher, "trace.md") for each in ("Find the", "title: Sum"))


def test_an_old_folder_does_not_undo_an_edit_without_consent(teacher, site, course_folder, edit):
    retype(teacher, "trace.md", "What is", "Find", do="publish")
    with pytest.raises(NeedsConsent, match=r"from the editor or with git, in trace\.md"):
        publish_folder(site, course_folder)
    edit("trace.md", "What is", "Find")
    edit("welcome.md", "first", "now")
    assert publish_folder(site, course_folder).has_changed


def test_a_second_tab_does_not_overwrite_the_first(teacher):
    page = opened(teacher, "trace.md")
    retype(teacher, "trace.md", "What is", "Find")
    assert retype(teacher, "trace.md", "What is", "Give", page, base=page["text"]).status == 409
    assert "Find" in text_of(teacher, "trace.md")


def test_an_edit_compiles_and_stores_only_its_item(teacher, site, monkeypatch):
    def count_rows():
        with site.database.reading() as session:
            return session.scalar(select(func.count()).select_from(PublishedItemRow))

    built, build, before = [], Builder.build, count_rows()
    monkeypatch.setattr(Builder, "build", lambda *given: built.append(given[1]) or build(*given))
    retype(teacher, "trace.md", "What is", "Find", do="publish")
    assert ([path.name for path in built], count_rows()) == (["trace.md"], before + 1)


def test_another_process_reads_the_same_course_from_the_changes(teacher, site):
    for path, old, new in [
        ("trace.md", "title: Trace", "title: Sum"),
        ("course.yaml", "title: Algebra", "title: Sums"),
        ("welcome.md", "title: Welcome", "title: Hello"),
        ("trace.md", "title: Sum", "title: Trace"),
    ]:
        retype(teacher, path, old, new)
        publish_edits(teacher)
    with site.database.reading() as session:
        course = CourseCache(site.database).course(session, "algebra")
    titles = course.outline.title, course.items["trace"].title, course.items["welcome"].title
    assert (titles, len(course.items)) == (("Sums", "Trace", "Hello"), 7)


def test_an_edited_image_reaches_the_items_that_show_it(teacher):
    retype(teacher, "square.svg", "<svg", "<!-- new --><svg")
    publish_edits(teacher)
    assert b"<!-- new -->" in teacher.get(teacher.open("practice/welcome").link("/assets/")).data


@pytest.mark.parametrize("path", ["a/../../b.md", ".git/config", "trace.md/b", "a\\b", "x" * 200])
def test_a_file_cannot_be_given_a_harmful_name(teacher, path):
    fields = {"csrf_token": teacher.csrf_token, "seen": "", "text": "a"}
    assert teacher.deliver(f"edit/files/{path}", fields, headers=SCRIPT).status == 400
    assert "no unpublished change" in teacher.read("edit/review")


@pytest.mark.parametrize(
    ("mine", "theirs", "expected"),
    [
        ("A b c d", "a b c D", "A b c D"),
        ("x a b c d", "a b c d y", "x a b c d y"),
        ("b c d", "a b C d", "b C d"),
        ("A b c d", "A b c D", "A b c D"),
        ("A b c d", "Z b c d", None),
        ("a x b c d", "a y b c d", None),
        ("a d", "a B c d", None),
    ],
)
def test_merging_keeps_both_changes_or_neither(mine, theirs, expected):
    def lines(words):
        return words and "".join(f"{word}\n" for word in words.split()).encode()

    assert merged(lines("a b c d"), lines(mine), lines(theirs)) == lines(expected)
