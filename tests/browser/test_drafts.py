"""Two tabs, a slow server and a lost connection, with the page's own scripts."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from ardoise.base.clock import utc_now
from ardoise.runtime.site import open_site
from ardoise.storage.models.deadlines import SittingRow

from .clicks import follow, press, sees
from .test_editor import PYTHON, editor, sign

QUESTION = "---\ntype: text\ntitle: Word\nanswer: last\n---\nWhich word?\n"
FILES = {
    "course.yaml": """\
assignments:
  - {id: practice, items: [double]}
  - {id: slow, mode: exam, duration: 60, items: [first]}
  - {id: offline, mode: exam, duration: 60, items: [second]}
""",
    "double.md": "---\ntype: code\ntitle: Double\nhints: [Ajoutez.]\n---\nDoublez.\n",
    "double.py": PYTHON,
    "first.md": QUESTION,
    "second.md": QUESTION,
}


@pytest.fixture(scope="module")
def course(classroom):
    return classroom(FILES)


@pytest.fixture
def end_in(course, sandbox):
    def end_in(exam, seconds):
        started_at = utc_now() - timedelta(minutes=60, seconds=-seconds)
        sitting = update(SittingRow).filter_by(course_id=course.id, assignment_id=exam)
        with open_site(course.server.data, sandbox) as site, site.database.writing() as session:
            session.execute(sitting.values(started_at=started_at))

    return end_in


def sit(course, page, exam, item):
    course.admit(page)
    page.goto(f"{course.server.url}/courses/{course.id}/assignments/{exam}")
    press(page, "Start the exam")
    course.open(page, item, exam)
    expect(page.get_by_role("timer")).to_be_visible()


def read_the_clock(page):
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_a_tab_never_writes_over_another_and_both_texts_can_be_had_back(page, course, audit):
    course.open(page, "double")
    other = page.context.new_page()
    course.open(other, "double")
    editor(other).fill("# from B")
    expect(sign(other)).to_have_text("Enregistré")
    other.close()

    page.get_by_role("button", name="Indice").click()
    sees(page, "Ajoutez.")
    mine, theirs = page.locator("form .cm-content"), page.locator(".conflict .cm-content")
    expect(theirs).to_have_text("# from B")
    audit(page)
    with page.expect_response(lambda reply: reply.status == 409):
        mine.fill("# from A")
    press(page, "Reprendre ce brouillon")
    expect(theirs).to_have_count(0)
    expect(mine).to_have_text("# from B")
    mine.fill("# from B, and more")
    expect(sign(page)).to_have_text("Enregistré")

    page.get_by_text("Autres brouillons (1)").click()
    page.locator(".kept-drafts a").click()
    audit(page)
    press(page, "Remplacer mon brouillon par cette réponse")
    expect(mine).to_have_text("# from A")
    page.get_by_text("Autres brouillons (1)").click()
    page.locator(".kept-drafts a").click()
    expect(editor(page)).to_have_text(["# from B, and more", "# from A"])


def test_the_last_text_waits_behind_no_save_at_the_end(new_page, course, end_in):
    page, held = new_page(locale="en"), []
    sit(course, page, "slow", "first")
    page.route("**/items/first", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/items/first"):
        page.get_by_role("textbox").fill("early")
    page.get_by_role("textbox").fill("last")
    end_in("slow", 2)
    read_the_clock(page)
    expect(page.get_by_text("Your saved answers have been handed in")).to_be_visible(timeout=12_000)
    expect(page.locator("form[data-live]")).to_have_attribute("inert", "")
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value("last")


def test_a_student_offline_at_the_end_is_told_what_to_ask_and_staff_can_do_it(
    new_page, course, end_in, audit
):
    page, teacher = new_page(locale="en"), new_page(locale="en")
    sit(course, page, "offline", "second")
    page.route("**/items/second", lambda route: route.abort())
    page.get_by_role("textbox").fill("last")
    sees(page, "The server cannot be reached")
    end_in("offline", -60)
    read_the_clock(page)
    sees(page, "Your last changes have not reached the server")
    expect(page.locator("[data-trouble=offline]")).to_be_hidden()
    audit(page)

    again = page.context.new_page()
    page.close()
    course.open(again, "second", "offline")
    expect(again.locator("[data-region=drafts]")).to_contain_text("accept your late draft")
    course.admit(teacher, "teacher")
    teacher.goto(f"{course.server.url}/courses/{course.id}/exams/offline/room")
    follow(teacher, "Late draft: Word")
    audit(teacher)
    press(teacher, "Accept this draft")
    sees(teacher, "has accepted this draft")
    again.reload()
    expect(again.get_by_role("textbox")).to_have_value("last")
