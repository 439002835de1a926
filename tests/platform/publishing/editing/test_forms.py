import json

import pytest
from werkzeug.datastructures import MultiDict

from tests.builders.editing import SCRIPT, asked, opened, publish_edits, retype, text_of

CHOICE = """\
---
type: choice  # From last year
say_wrong: "Think again"
options:
  - {id: a, text: One, correct: true}  # the key
  - Two
  - text: 3.0
    say: >
      Too
      many
---

Which?
"""
POOLED = """\
  # The quiz
  - id: quiz
    mode: Homework
    due: 12 March 2027 6pm  # a Friday
    requires: homework
    best: 1
    groups: {B: {due: 2027-03-14}}
    items:
      - welcome  # read first
      - {draw: 1, from: [[trace], dou*], points: 1}
"""


@pytest.fixture
def teacher(visit):
    return visit("teacher")


def fields_of(page):
    """What a browser would send from the page's form."""
    form, fields = page.soup.select_one("#file-form, .assignment-form"), MultiDict()
    for tag in form.select("[name]"):
        if tag.name == "textarea":
            fields.add(tag["name"], "".join(tag.find_all(string=True))[1:].replace("\n", "\r\n"))
        elif tag.name == "select":
            fields.add(tag["name"], (tag.select_one("[selected]") or tag.option).get("value", ""))
        elif tag.get("type") not in ("checkbox", "radio") or tag.has_attr("checked"):
            fields.add(tag["name"], tag["value"])
    return fields


def fill(teacher, address, typed, page=None, **options):
    fields = fields_of(page or teacher.get(f"edit/{address}"))
    for name, value in typed.items():
        fields.poplist(name)
        fields.update({name: value})
    return teacher.deliver(f"edit/{address}", fields, **options)


def write(teacher, path, text):
    teacher.deliver(f"edit/files/{path}", opened(teacher, path) | {"text": text})


def test_a_question_form_rewrites_only_what_was_changed(teacher):
    write(teacher, "trace.md", CHOICE)
    assert "this form keeps: say_wrong." in fill(teacher, "form/trace.md", {}).words
    assert text_of(teacher, "trace.md") == CHOICE
    typed = {"options-0-correct": [], "options-1-correct": "true", "options-spare-text": "l'a: #4"}
    fill(teacher, "form/trace.md", typed | {"shuffle": []})
    expected = CHOICE.replace("One, correct: true", "One").replace(
        "Two", "{text: Two, correct: true}"
    )
    expected = expected.replace("many\n", "many\n  - 'l''a: #4'\nshuffle: false\n")
    assert text_of(teacher, "trace.md") == expected
    assert asked(teacher, "preview/trace.md")["problems"] == []


@pytest.mark.parametrize(
    ("kind", "typed", "right", "wrong"),
    [
        ("number", {"answer": "2,5", "tolerance": "0,1", "points": "1,5"}, "2.55", "2.7"),
        ("text", {"answer-0-text": "null", "answer": ["0"], "match_case": "true"}, "null", "Null"),
    ],
)
def test_a_new_question_is_graded_as_its_form_says(teacher, visit, kind, typed, right, wrong):
    page = teacher.post("edit/add", example=kind, title="Fresh", assignment="practice")
    fill(
        teacher,
        "form/fresh.md",
        typed | {"statement": "Say it", "solution": "$\\nu$\r\n\r\nb"},
        page,
    )
    publish_edits(teacher)
    ada = visit("ada")
    assert ada.send(ada.open("practice/fresh"), wrong, do="submit").soup.select(".verdict.wrong")
    assert ada.send(ada.open("practice/fresh"), right, do="submit").soup.select(".verdict.right")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("correct: true", "weight: 1", "gives “weight”"), ("Two", "[", "corrected in its text")],
)
def test_a_file_beyond_the_form_says_so_and_opens_as_text(teacher, old, new, cause):
    write(teacher, "trace.md", CHOICE.replace(old, new))
    page = teacher.get("edit/form/trace.md")
    assert page.path.endswith("/files/trace.md")
    assert cause in page.words


def test_a_question_form_does_not_overwrite_another_tab(teacher):
    page = teacher.get("edit/form/trace.md")
    retype(teacher, "trace.md", "What is", "Find")
    assert fill(teacher, "form/trace.md", {"answer": "3"}, page, headers=SCRIPT).status == 409
    assert "Find" in text_of(teacher, "trace.md")


def test_an_assignment_form_keeps_comments_pools_and_other_keys(teacher):
    write(teacher, "course.yaml", before := text_of(teacher, "course.yaml") + POOLED)
    page = fill(teacher, "assignments/quiz", {})
    assert "is saved" in page.words
    assert text_of(teacher, "course.yaml") == before
    lesson, pool = json.loads(fields_of(teacher.get("edit/assignments/quiz"))["items"])
    items = json.dumps([pool | {"draw": "2"}, lesson])
    fill(teacher, "assignments/quiz", {"items": items, "due_time": "20:00", "shuffle": "true"})
    expected = before.replace("12 March 2027 6pm", "2027-03-12 20:00").partition("    items:\n")[0]
    assert text_of(teacher, "course.yaml") == expected + (
        "    shuffle: true\n    items:\n"
        "      - {draw: 2, from: [[trace], dou*], points: 1}\n      - welcome  # read first\n"
    )


def test_an_assignment_form_sets_the_best_and_what_must_be_passed(teacher):
    several = POOLED.replace("requires: homework", "requires: [homework, practice]")
    write(teacher, "course.yaml", text_of(teacher, "course.yaml") + several)
    fill(teacher, "assignments/quiz", {"best": "", "pass_mark": "60"})
    text = text_of(teacher, "course.yaml")
    assert "requires: [homework, practice]" in text
    assert "60%" in text
    assert "best:" not in text
    fill(teacher, "assignments/quiz", {"best": "1", "requires": "homework"})
    text = text_of(teacher, "course.yaml")
    assert "requires: homework\n" in text
    assert "best: 1\n" in text
    fill(teacher, "assignments/quiz", {"requires": ""})
    assert "requires" not in text_of(teacher, "course.yaml")


def test_a_first_homework_needs_no_consent_before_any_student_joins(teacher):
    teacher.get("/new-course").press("Start the course", title="New", language="en", zone="UTC")
    form = "/courses/new/edit/new-assignment"
    fields = fields_of(teacher.get(form)).to_dict() | {"title": "Quiz", "mode": "homework"}
    teacher.deliver(form, fields)
    review = teacher.get("/courses/new/edit/review")
    assert review.soup.select_one("[name=confirmed]").text.strip() == "Publish the changes"


def test_an_assignment_is_added_with_a_pool_and_removed(teacher, visit):
    before = text_of(teacher, "course.yaml")
    items = json.dumps([{"draw": "1", "points": "2", "choices": ["trace", "double"]}])
    typed = {"title": "Total", "mode": "homework", "due": "2027-04-01", "items": items}
    fill(teacher, "new-assignment", typed | {"weight": "2", "scale": "20", "attempts": "3"})
    publish_edits(teacher)
    assert "April 1, 2027 at 11:59" in visit("ada").read("assignments/total-2")
    teacher.get("edit/assignments/total-2").press("Remove it, and review")
    assert text_of(teacher, "course.yaml") == before.replace(
        "assignments", "scale: 20\nassignments"
    )


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"due": "2027-02-01"}, "out of order"),
        ({"due": ""}, "A time has no day"),
        ({"due": "2027-03-28", "due_time": "02:30"}, "clocks skip"),
        ({"duration": "20"}, "Only an exam"),
        ({"weight": "2"}, "final mark is out of"),
        ({"items": '["largest"]'}, "would give its answer away"),
        ({"items": '[{"draw": "2", "choices": ["trace"]}]'}, "from 1 to 1"),
    ],
)
def test_a_refused_assignment_comes_back_as_typed(teacher, typed, cause):
    page = fill(teacher, "assignments/homework", typed | {"title": "Typed"})
    assert page.status == 400
    assert cause in page.words
    assert fields_of(page)["title"] == "Typed"
    assert "Typed" not in text_of(teacher, "course.yaml")


def test_an_old_assignment_page_undoes_nothing_unasked(teacher):
    page = teacher.get("edit/assignments/homework")
    fill(teacher, "assignments/homework", {"attempts": "5"})
    fill(teacher, "assignments/homework", {"title": "Sums"}, page)
    assert "attempts: 5\n    title: Sums" in text_of(teacher, "course.yaml")
    refused = fill(teacher, "assignments/homework", {"attempts": "9"}, page)
    assert "changed elsewhere" in refused.words
    fill(teacher, "assignments/homework", {}, refused)
    assert "attempts: 9" in text_of(teacher, "course.yaml")


def test_dates_shift_by_whole_weeks_unless_told_otherwise(teacher):
    teacher.get("edit/dates").press("Shift them, and review")
    assert "opens: 2028-02-28 08:00\n    due: 2028-03-10 18:00" in text_of(teacher, "course.yaml")
    assert teacher.post("edit/dates", first_day="9999-12-31").status == 400


def test_next_year_s_copy_starts_with_shifted_dates(teacher):
    review = teacher.post("publish/again", id="next", first_day="2028-03-27")
    review.press(review.soup.select_one("[name=confirmed]").text.strip())
    assert "due: 2028-04-07 18:00" in teacher.get("/courses/next/edit/files/course.yaml").html
    assert "due: 2027-03-12 18:00" in text_of(teacher, "course.yaml")
