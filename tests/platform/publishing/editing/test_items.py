import pytest

from ardoise.authoring import scaffold
from ardoise.base.wording import Declined
from ardoise.publishing.editing.course_text import (
    listed_items,
    with_item_renamed,
    with_items,
    without_item,
)

from tests.builders.editing import asked, publish_edits, retype, text_of
from tests.builders.pages import attached

BLOCK = """\
assignments:  # All of them
  - id: one
    items:
      # First
      - a  # Easy
      - b
    # Points
    item_points:
      b: 2
  - {id: two, items: [a, {draw: 1, from: [b, c]}]}  # Last
"""


@pytest.fixture
def teacher(visit):
    return visit("teacher")


@pytest.fixture
def started(teacher):
    page = teacher.get("/new-course")
    page.press("Start the course", title="Géométrie: 1", language="fr", zone="Europe/Paris")
    return "/courses/geometrie-1"


@pytest.mark.slow
def test_every_example_can_be_added_and_published_in_a_new_course(teacher, started):
    for example in scaffold.examples():
        page = teacher.post(f"{started}/edit/add", example=example, assignment="semaine-1")
        assert page.soup.select("#file-form"), page.words
    teacher.get(f"{started}/edit/review").press("Publish the changes")
    rows = teacher.get(f"{started}/assignments/semaine-1").soup.select(".edit-link")
    assert len(rows) == len(scaffold.examples()) + 1


def test_a_title_stays_text_and_takes_a_free_name(teacher):
    page = teacher.post("edit/add", example="number", title="Trace: #", assignment="homework")
    assert page.path.endswith("/trace-2.md")
    assert "Trace: #" in asked(teacher, "preview/trace-2.md")["html"]
    assert "[trace, mean, trace-2]" in text_of(teacher, "course.yaml")


def hold_trace(teacher):
    retype(teacher, "welcome.md", "Read this first.", "![[trace]]")
    retype(teacher, "course.yaml", "double, welcome", "double, welcome, trace")


def test_a_copied_lesson_brings_its_files_and_questions(teacher, started, rival):
    hold_trace(teacher)
    publish_edits(teacher)
    for _ in range(2):
        teacher.get(f"{started}/edit/copy").press("Copy it", item="welcome", assignment="semaine-1")
    teacher.get(f"{started}/edit/review").press("Publish the changes")
    page = teacher.get(f"{started}/assignments/semaine-1/items/welcome-2")
    assert page.soup.select("#item-trace-2")
    assert b"<svg" in teacher.get(page.link("/assets/")).data
    assert teacher.post(f"{started}/edit/copy", source="other", item="one").status == 404


def test_lists_lessons_and_images_follow_a_move(teacher):
    hold_trace(teacher)
    teacher.post("edit/move/trace.md", name="sum", folder="week 1/")
    teacher.post("edit/move/mean.md", name="average", folder="week 1")
    teacher.post("edit/move/welcome.md", name="welcome", folder="a/b")
    assert "Published." in publish_edits(teacher).words
    assert "[sum, average]" in text_of(teacher, "course.yaml")
    assert "![[sum]]\n\n![A square](../../square.svg)" in text_of(teacher, "a/b/welcome.md")


def test_students_work_stays_with_a_renamed_item(teacher, send):
    send("ada", "homework/trace", "15")
    marks, page = teacher.rows(), teacher.get("edit/move/trace.md")
    assert "their work and marks stay with it" in page.words
    assert page.press("Rename or move it", name="mean").status == 400
    page.press("Rename or move it", name="sum")
    publish_edits(teacher)
    assert teacher.get("edit/items/trace").path.endswith("/sum.md")
    assert teacher.rows() == marks


def test_deleting_says_what_it_does_to_students(teacher, send):
    send("ada", "homework/trace", "15")
    for path in ("trace.md", "welcome.md"):
        teacher.get(f"edit/move/{path}").press("Delete it")
    review = teacher.read("edit/review")
    assert "trace is removed, and 1 student answered it" in review
    assert "square.svg deleted" in review
    publish_edits(teacher)
    assert teacher.open("homework/trace").status == 404


def test_an_image_replaces_no_other_and_has_a_limit(teacher):
    def upload(content):
        return teacher.post("edit/upload/trace.md", file=attached(content, "Écran 1.PNG"))

    assert upload(b"one").path.endswith("/images/ecran-1.png")
    assert upload(b"two").path.endswith("/images/ecran-1-2.png")
    assert "is over 5 MB" in upload(bytes(5_000_001)).words
    retype(teacher, "trace.md", "What is", "![A](images/ecran-1.png) What is", do="publish")
    assert "ecran-1-2.png new" in teacher.read("edit/review")


def test_a_bank_is_imported_once_with_its_report(teacher):
    def send(bank):
        page = teacher.get("edit/import")
        return page.press("Import the bank", file=attached(bank, "b.gift"), assignment="practice")

    bank = b"::Sum::1 + 1? {#2}\n\n::Bad::Which? {=a ~b\n"
    assert "Questions imported: 1 of 2. Questions" in send(bank).words
    assert "Already there: 1." in send(bank).words
    assert "is an archive" in send(b"PK\x03\x04").words
    publish_edits(teacher)
    assert "1 + 1?" in teacher.open("practice/sum").words


@pytest.mark.parametrize(
    ("change", "replacements"),
    [
        (lambda text: with_items(text, "one", ["d"]), {"- b\n": "- b\n      - d\n"}),
        (lambda text: with_items(text, "two", ["007"]), {"c]}]": 'c]}, "007"]'}),
        (
            lambda text: with_item_renamed(text, "b", "z"),
            {"- b": "- z", "b: 2": "z: 2", "[b,": "[z,"},
        ),
        (lambda text: without_item(text, "a"), {"- a  # Easy": "# Easy", "[a, ": "["}),
        (
            lambda text: without_item(text, "b"),
            {"      - b\n": "", "b: 2": "  {}", "[b, c]": "[c]"},
        ),
    ],
)
def test_course_yaml_changes_only_where_it_must(change, replacements):
    expected = BLOCK
    for old, new in replacements.items():
        expected = expected.replace(old, new)
    assert change(BLOCK) == expected


def test_a_broken_course_yaml_is_left_alone():
    with pytest.raises(Declined, match="line 1"):
        without_item("assignments: [", "a")


def test_a_pool_of_one_id_follows_its_item():
    text = "assignments: [{id: quiz, items: [{draw: 1, from: a, points: 2}]}]"
    assert with_item_renamed(text, "a", "z") == text.replace("from: a", "from: z")
    assert without_item(text, "a") == text.replace("from: a", "from: []")
    assert without_item(text, "2") == text


def test_items_that_a_pattern_matches_are_listed_before_publication():
    text = "assignments: [{id: quiz, items: [a, {draw: 1, from: bank/*}]}]"
    files = {"a": "a.md", "b": "bank/b.md", "c": "other/c.md"}
    assert listed_items(text, files) == {"quiz": ["a", "b"]}
