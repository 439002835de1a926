"""What the page says of an answer stays true while it is edited, and when a request fails."""

import pytest
from playwright.sync_api import expect

from .clicks import press, sees

FILES = {
    "course.yaml": """timezone: UTC
assignments:
  - {id: edited, mode: homework, items: [mass]}
  - {id: lost, mode: homework, attempts: 3, items: [mass]}
  - {id: offline, mode: homework, items: [essay]}
""",
    "mass.md": "---\ntype: number\ntitle: Masse\nanswer: 28.04\n---\nLa masse ?\n",
    "essay.md": "---\ntype: written\ntitle: Essai\nmarked_by: staff\n---\nRédigez.\n",
}


@pytest.fixture(scope="module")
def course(classroom):
    return classroom(FILES)


def submit(page, text):
    page.get_by_role("textbox").fill(text)
    press(page, "Soumettre")


def test_a_verdict_names_its_answer_once_the_box_holds_another(page, course, violations):
    course.open(page, "mass", "edited")
    earlier, unsent = page.locator(".verdict .earlier"), page.locator(".unsent")
    expect(unsent).to_be_hidden()
    submit(page, "28,04")
    sees(page, "Note retenue")
    expect(earlier).to_be_hidden()
    expect(unsent).to_be_hidden()
    page.get_by_role("textbox").fill("99")
    expect(earlier).to_be_visible()
    expect(page.locator(".draft-state > :visible")).to_have_text("Enregistré")
    page.reload()
    page.wait_for_selector(".question[data-ready]")
    expect(earlier).to_contain_text("28,04", use_inner_text=True)
    expect(earlier).to_be_visible()
    expect(unsent).to_be_visible()
    assert violations(page) == []
    page.get_by_role("textbox").fill("28,04")
    expect(earlier).to_be_hidden()
    expect(unsent).to_be_hidden()


def test_a_lost_reply_leaves_the_counter_right_and_sending_again_costs_nothing(page, course):
    def lose_reply(route):
        if "do=submit" not in (route.request.post_data or ""):
            return route.continue_()
        route.fetch()
        return route.abort()

    course.open(page, "mass", "lost")
    page.route("**/items/mass", lose_reply)
    submit(page, "27")
    sees(page, "2 tentatives restantes")
    expect(page.locator(".verdict.wrong[data-judges-answer]")).to_be_visible()
    expect(page.locator("[data-trouble=offline]")).to_be_hidden()
    page.unroute("**/items/mass")
    course.open(page, "mass", "lost")
    with page.expect_response(lambda reply: "do=submit" in (reply.request.post_data or "")):
        press(page, "Soumettre")
    page.reload()
    sees(page, "2 tentatives restantes")


def test_an_essay_submitted_offline_is_not_said_to_await_its_mark(page, course):
    course.open(page, "essay", "offline")
    submit(page, "Premier jet.")
    expect(page.locator(".verdict[data-judges-answer]")).to_be_visible()
    page.context.set_offline(True)
    submit(page, "Version finale.")
    expect(page.locator("[data-trouble=offline]")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator(".draft-state > :visible")).to_have_text("Enregistré")
    expect(page.locator(".unsent")).to_be_visible()
    expect(page.locator(".verdict .earlier")).to_contain_text("Premier jet.")
    expect(page.locator(".verdict[data-judges-answer]")).to_have_count(0)
    page.locator(".trail a").last.click()
    sees(page, "Brouillon non soumis")
