"""A lesson that holds questions, read with no JavaScript."""

from datetime import UTC, datetime

import pytest

from ardoise.coursework.history import history
from ardoise.publishing.publish import publish_folder
from ardoise.teaching.insight.remarks import write_remark
from ardoise.teaching.regrading.confirming import confirm_regrade
from ardoise.teaching.regrading.effects import Options
from ardoise.teaching.regrading.previews import open_preview, start_preview
from ardoise.teaching.regrading.running import advance_regrades

QUESTION = "---\ntype: number\ntitle: Ask {0}\nanswer: {0}\nhints: [Hint {0}]\n---\nType {0}."
LESSON = "---\ntype: lesson\ntitle: Reading\n---\n## Début\n\n![[q1]]\n\n## Début\n\n![[q2]]\n\nEnd"
ITEMS = "items: [reading, q1, q2, q3]"
OUTLINE = f"""language: en
timezone: UTC
assignments:
  - {{id: practice, title: Basics, {ITEMS}}}
  - {{id: later, opens: 2027-06-01, {ITEMS}}}
  - {{id: exam, mode: exam, due: 2027-03-20, items: [paper, q7, q8]}}
  - {{id: long, items: [long, q1, q2, q3, q4, q5, q6]}}
"""
LONG = "---\ntype: lesson\nsolution: Summary\n---\n" + "".join(f"![[q{n}]]\n" for n in range(1, 7))


@pytest.fixture(autouse=True)
def course(site, tmp_path):
    files = {f"q{n}.md": QUESTION.format(n) for n in range(1, 9)}
    files |= {"reading.md": LESSON, "long.md": LONG, "course.yaml": OUTLINE, "f.js": "1"}
    files["paper.md"] = LESSON.replace("q1", "q7").replace("q2", "q8")
    files["draft.md"] = '---\ntype: lesson\n---\n![[q1]]\n\n![Say "<b>"](f.js)'
    (folder := tmp_path / "lessons").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    publish_folder(site, folder, course_id="algebra", has_consent=True)


def answer_last(visitor, page, answer):
    return visitor.send(page, answer, do="submit")


def test_a_held_question_is_answered_and_the_lesson_comes_back(ada):
    page = answer_last(ada, ada.open("practice/reading"), "2")
    assert page.path.endswith("/items/reading")
    before, after = page.text.split("Ask 2")
    assert "Correct" not in before
    assert "Correct" in after
    assert ada.open("practice/q2").answer == "2"


def test_the_contents_lead_to_each_section(ada):
    page = ada.open("practice/reading")
    for anchor in ("section-debut", "section-debut-bis"):
        assert f"#{anchor}" in page.links
        assert f'<h2 id="{anchor}">Début</h2>' in page.html


def test_the_way_on_and_back_skips_what_the_lesson_held(ada):
    assert "Next step Ask 3" in ada.open("practice/reading").text
    assert "Previous Reading" in ada.open("practice/q3").text
    assert "Previous Reading Next → Ask 3" in ada.open("practice/q1").text


def test_lists_lead_to_a_held_question_in_its_lesson(ada, send):
    links = ada.get("/courses/algebra/assignments/practice").links
    listed = [link.rpartition("/")[2] for link in links if "/items/" in link]
    assert listed == ["reading", "reading#item-q1", "reading#item-q2", "q3"]
    assert 'id="item-q2"' in ada.open("practice/reading").html
    send("ada", "exam/q7", "7")
    assert ada.get("/").link("/items/").endswith("/exam/items/paper#item-q8")


def test_held_questions_keep_their_assignment_s_rules(ada, clock, site, people, at):
    assert "Hint 1 of 1" in ada.open("practice/reading").text
    assert ada.open("later/reading").status == 403
    assert "Ask" not in ada.get("/courses/algebra/assignments/later").text
    exam = answer_last(ada, ada.open("exam/paper"), "8")
    assert exam.answer == "8"
    assert len(history(site, people["ada"], at("exam/q8")).submissions) == 1
    assert "Correct" not in exam.text
    assert "Hint" not in exam.text
    clock.now = datetime(2027, 4, 1, tzinfo=UTC)
    assert 'value="submit"' not in ada.open("exam/paper").html


def test_a_lesson_shows_nobody_else_s_work(ada, send):
    send("bob", "practice/q2", "2")
    send("ada", "long/q2", "2")
    assert "Correct" not in ada.open("practice/reading").text


def test_a_lesson_keeps_its_own_solution(ada):
    assert "Summary" in ada.send(ada.open("long/long"), do="solution").text


def test_an_unpublished_lesson_says_what_it_cannot_hold_yet(visit):
    assert "“q1” will appear here" in visit("teacher").open("-/draft").text


def test_a_figure_is_its_description_until_a_script_runs(visit):
    page = visit("teacher").open("-/draft")
    assert 'Say "<b>"' in page.text
    assert "<b>" not in page.html


def test_the_frame_is_sandboxed_and_has_no_network(stranger):
    policy = stranger.get("/figure-frame").headers["Content-Security-Policy"].split("; ")
    assert {"default-src 'none'", "sandbox allow-scripts"} <= set(policy)
    assert [rule for rule in policy if "'self'" in rule] == ["frame-ancestors 'self'"]


def test_a_held_question_shows_its_own_remark_and_regrade(ada, send, site, people, at, tmp_path):
    teacher, (first, _) = people["teacher"], (send("ada", f"practice/q{n}", "7") for n in (1, 2))
    write_remark(site, teacher, at("practice/q1"), first.result.parts[0].behaviour, "Count again")
    (tmp_path / "lessons/q2.md").write_text(QUESTION.format(2).replace("answer: 2", "answer: 7"))
    publish_folder(site, tmp_path / "lessons", course_id="algebra", has_consent=True)
    asked = (site, teacher, "algebra", start_preview(site, teacher, at("practice/q2")), Options())
    while advance_regrades(site):
        pass
    confirm_regrade(*asked, open_preview(*asked).stamp)
    shown = ada.open("practice/reading").text.split("Ask 2")
    assert ["Count again" in each for each in shown] == [True, False]
    assert ["was regraded" in each for each in shown] == [False, True]


def test_a_held_question_costs_one_query_however_often_it_was_answered(ada, send, statements):
    def queries(place):
        ada.open(place)
        statements.clear()
        ada.open(place)
        return sum(statement.startswith("SELECT") for statement in statements)

    for number in (1, 1, 2, 3):
        send("ada", f"long/q{number}", "0")
    assert queries("long/long") - queries("practice/reading") == 6 - 2
