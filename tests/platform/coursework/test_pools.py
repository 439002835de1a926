"""Each student has their own items, keeps them, and knows of no other."""

from collections import Counter
from datetime import timedelta

import pytest

from ardoise.accounts.enrolling import enrol
from ardoise.base.errors import NeedsConsent
from ardoise.coursework.exams.auto_submit import collect_exams
from ardoise.coursework.revision.deck import open_deck
from ardoise.policy.courses import own_items
from ardoise.publishing.publish import publish_folder
from ardoise.storage.models import Role
from ardoise.teaching.gradebook.exports.sheets import sheet
from ardoise.teaching.gradebook.grid import staff_grid
from ardoise.teaching.insight.overviews import assignment_overview
from ardoise_graders.base.results import Status

from tests.builders.courses import COURSE

OUTLINE = """
timezone: UTC
assignments:
  - id: lab
    shuffle: true
    in_total: true
    items: [intro, {draw: 2, from: [q1, q2, q3, q4]}]
  - id: exam
    mode: exam
    duration: 1h
    items: [{draw: 1, from: bank/*}, {draw: 1, from: [[g1, g2], [g3, g4]]}]
"""
POOL = {"q1", "q2", "q3", "q4"}
API = "/api/v1/courses/algebra/assignments"


@pytest.fixture(scope="module")
def prepared(prepare_site):
    files = {
        f"{path}.md": f"---\ntype: number\ntitle: Title-{path[-2:]}\nanswer: 1\nhints: [So.]\n---\n"
        f"One? ![A square](square.svg)\n"
        for path in (*POOL, "g1", "g2", "g3", "g4", "bank/b1", "bank/b2")
    }
    square = (COURSE / "square.svg").read_text()
    files |= {"square.svg": square, "bank/square.svg": square, "course.yaml": OUTLINE}
    files["intro.md"] = "---\ntype: lesson\n---\nRead.\n\n![[q1]]\n\n![[q2]]\n\n![[q3]]\n"
    return prepare_site(files, None)


@pytest.fixture
def own(site, people):
    return lambda login, name="lab": [
        item.id for item in own_items(site, people[login], "algebra", name)
    ]


def drawn(items):
    return [each for each in items if each in POOL]


def test_draws_are_even_and_orders_differ_however_students_join(crowd, own):
    lists = [own(login) for login in ("ada", "bob", *crowd(7), *crowd(13))]
    assert Counter(each for items in lists for each in drawn(items)) == dict.fromkeys(POOL, 11)
    assert {items.index("intro") for items in lists} == {0, 1, 2}


def test_an_assistant_who_becomes_a_student_draws(site, people, crowd, own):
    logins = ["ada", "bob", "assistant", *crowd(1)]
    with site.database.writing() as session:
        enrol(session, "algebra", people["assistant"].id, Role.STUDENT, overrules=True)
    assert set(Counter(each for login in logins for each in drawn(own(login))).values()) == {2}


def test_the_api_lists_the_caller_s_items_under_the_page_s_rules(api, own):
    listed = api("ada").get(f"{API}/lab").json["items"]
    first = drawn(own("ada"))[0]
    assert [each["id"] for each in listed] == own("ada")
    assert {"id": first, "type": "number", "title": f"Title-{first}", "points": 1} in listed
    assert len(api("teacher").get(f"{API}/lab").json["items"]) == 5
    assert api("ada").get(f"{API}/exam").json["error"] == "not_started"
    assert api("ada").get(f"{API}/-").status_code == 404
    api("ada").post(f"{API}/exam/sitting")
    assert own("ada", "exam")[1:] in (["g1", "g2"], ["g3", "g4"])


@pytest.mark.slow
def test_an_item_that_was_not_drawn_does_not_exist(visit, api, own, people):
    ada, teacher, missing = visit("ada"), visit("teacher"), POOL - set(own("ada"))
    marks = f"marks/{people['ada'].id}"
    pages = [ada.get(each) for each in ("/", "assignments/lab", marks)]
    pages += [ada.open(f"lab/{each}") for each in own("ada")]
    pages.append(ada.get("assignments/lab/items/intro", headers={"X-Fragment": "1"}))
    assert {page.status for page in pages} == {200}
    assert "<html" not in pages[-1].html
    for item in missing:
        traces = (f"Title-{item}", f'/{item}"', f"[[{item}", f"“{item}", f"item-{item}")
        assert not [each for page in pages for each in traces if each in page.html]
        page = teacher.open(f"lab/{item}")
        assert (
            ada.get(page.soup.select_one(".prose img")["src"]).status
            == ada.get(page.path).status
            == 404
        )
        assert ada.post(page.path, do="hint").status == 404
        sent = api("ada").post(f"{API}/lab/exercises/{item}/submissions", json={"answer": "1"})
        assert sent.status_code == 404


def test_a_draw_survives_other_publications(site, course_folder, edit, own):
    before = own("ada"), own("bob")
    edit("course.yaml", "[q1, q2, q3, q4]", "[q4, q5, q3, q2, q1]")
    (course_folder / "q5.md").write_text("---\ntype: number\nanswer: 5\n---\nFive?\n")
    assert publish_folder(site, course_folder).effects == ()
    assert (own("ada"), own("bob")) == before


def test_only_a_removed_item_is_drawn_again_and_the_review_says_so(site, course_folder, edit, own):
    ada, bob = (own(login) for login in sorted(("ada", "bob"), key=lambda x: "q4" not in own(x)))
    edit("course.yaml", ", q4]", "]")
    with pytest.raises(NeedsConsent, match="lab: 1 student draws again"):
        publish_folder(site, course_folder)
    publish_folder(site, course_folder, has_consent=True)
    [after] = [each for each in (own("ada"), own("bob")) if each != bob]
    assert len(after) == 3
    assert [each for each in after if each in ada] == [each for each in ada if each != "q4"]


def test_a_smaller_draw_keeps_answers_and_a_larger_one_gives_back(
    site, course_folder, edit, own, send
):
    before = own("ada")
    second = drawn(before)[1]
    send("ada", f"lab/{second}", "1")
    edit("course.yaml", "draw: 2", "draw: 1")
    [effect] = publish_folder(site, course_folder, has_consent=True).effects
    assert "2 students draw fewer" in effect
    assert drawn(own("ada")) == [second]
    edit("course.yaml", "draw: 1, from: [q", "draw: 2, from: [q")
    assert (
        "2 students draw again" in publish_folder(site, course_folder, has_consent=True).effects[0]
    )
    assert set(own("ada")) == set(before)


def test_the_review_tells_the_marks_that_a_smaller_draw_stores(
    site, course_folder, edit, own, send, people, mark
):
    for item in drawn(own("ada")):
        send("ada", f"lab/{item}", "0.5")
        send("ada", f"lab/{item}", "1")
    edit("course.yaml", "draw: 2", "draw: 1")
    assert "ada 2 to 1" in publish_folder(site, course_folder, has_consent=True).effects[0]
    assert mark("ada", "lab").points == 1
    topics = open_deck(site, people["ada"], "algebra").topics
    assert [topic.entry.item.id for topic in topics] == drawn(own("ada"))


def test_the_gradebook_has_everyone_under_every_item(site, people, own, send, visit):
    item = drawn(own("ada"))[0]
    send("ada", f"lab/{item}", "1")
    ada, bob = visit("teacher").rows(f"grades/lab?sort=mark.{item}&order=desc")
    assert (ada[-1], "Ada" in ada[0], bob.count("· Not drawn")) == ("1", True, 2)
    headings, *rows = sheet(staff_grid(site, people["teacher"], "algebra"), "en", with_items=True)
    column = headings.index(f"Lab · Title-{item} (/1)")
    assert [row[column] for row in rows] == [1, "not drawn"]
    assert {"Lab (/2)", "Exam (/3)", "Total (/5)"} <= set(headings)


def test_cancelling_an_item_concerns_only_those_who_drew_it(site, people, own, send, regrade, mark):
    send("ada", f"lab/{drawn(own('ada'))[0]}", "1")
    login = "ada" if "q1" in own("ada") else "bob"
    moves = regrade("lab/q1", cancels=True).effect.moves
    assert [move.student.account.login for move in moves] == [login]
    assert sorted(mark(each, "lab").out_of for each in ("ada", "bob")) == [1, 2]
    assert staff_grid(site, people["teacher"], "algebra").blank.assignment("lab").out_of == 2


def test_an_exam_collects_the_draw(site, api, own, visit, clock, mark):
    api("ada").post(f"{API}/exam/sitting")
    ada = visit("ada")
    ada.send(ada.open(f"exam/{own('ada', 'exam')[0]}"), "1", do="save")
    assert "1 exercise begun" in visit("teacher").read("exams/exam/room")
    clock.now += timedelta(hours=2)
    collect_exams(site)
    assert [each.sent for each in mark("ada", "exam").items] == [1, 0, 0]


def test_insight_warns_of_the_one_hard_item(site, people, crowd, own, store, visit):
    for login in ("ada", "bob", *crowd(10)):
        for item in drawn(own(login)):
            store(login, f"lab/{item}", Status.GRADED, float(item != "q3"))
    overview, lines = assignment_overview(site, people["teacher"], "algebra", "lab")
    [(_, hard)] = overview.hard_items
    assert ([item.id for item in hard.items], hard.score, hard.rest) == (["q3"], 0, 1)
    assert {(line.success.answered, line.success.untried) for line in lines} == {(6, 0)}
    assert "rest of its pool: Title-q3" in visit("teacher").read("insight")
