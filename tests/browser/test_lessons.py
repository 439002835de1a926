"""Lessons, and the frames that their figures run in."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.builders.processes import serving

FIGURE = """import { grow } from "./kit.js";
export default async function draw(root) {
  const tried = (action) => Promise.resolve().then(action).then(() => "allowed", () => "refused");
  const reach = [() => parent.document.title, () => document.cookie, () => localStorage.length];
  const outcomes = await Promise.all(reach.map(tried));
  root.innerHTML = `<p>${origin} ${outcomes.join(" ")}</p><button>Grow</button>`;
  root.lastChild.onclick = () => grow(root);
}"""
FILES = {
    "course.yaml": "language: fr\nassignments: [{id: practice, items: [lesson, one, two, faulty]}]",
    "lesson.md": "---\ntype: lesson\n---\n## Un\n\n![[one]]\n\n## Deux\n\n![[two]]\n\n"
    "![Une figure](figure.js)",
    "one.md": "---\ntype: number\nanswer: 1\n---\nUn ?",
    "two.md": "---\ntype: number\nanswer: 2\n---\nDeux ?",
    "faulty.md": "---\ntype: lesson\n---\n![Une autre figure](faulty.js)",
    "figure.js": FIGURE,
    "kit.js": "export const grow = (element) => (element.style.height = '600px'); // é 100 %",
    "faulty.js": "export default function draw() { throw new Error('A fault'); }",
}


@pytest.fixture(scope="module")
def course(classroom):
    return classroom(FILES)


def answer_in_place(page):
    page.evaluate("window.isSamePage = true")
    question = page.locator("#item-two")
    question.get_by_role("textbox").fill("2")
    question.get_by_role("textbox").press("Enter")
    expect(question.locator(".verdict")).to_contain_text("Juste")
    expect(page.locator("#item-one .verdict")).to_have_count(0)
    assert page.evaluate("window.isSamePage")


def test_a_question_is_answered_with_no_page_load(page, course, violations):
    course.open(page, "lesson")
    answer_in_place(page)
    assert violations(page) == []
    page.goto(course.item_url("lesson").partition("/items")[0])
    assert violations(page) == []


def test_the_preview_shows_questions_and_figures(page, course):
    with serving("preview", course.folder) as url:
        page.goto(f"{url}/items/lesson")
        page.wait_for_selector(".lesson[data-ready] [data-state=shown]")
        answer_in_place(page)
        page.close()


def test_a_figure_has_no_origin_and_follows_its_content_and_the_theme(page, course):
    course.open(page, "lesson")
    frame = page.get_by_title("Une figure")
    expect(frame).to_have_attribute("sandbox", "allow-scripts")
    inside = frame.content_frame
    expect(inside.locator("p")).to_have_text("null refused refused refused")
    inside.get_by_role("button").click()
    page.wait_for_function("() => document.querySelector('iframe').clientHeight > 600")
    expect(inside.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(inside.locator("html")).to_have_css("background-color", "rgb(30, 37, 43)")


def test_a_figure_that_fails_leaves_its_description(browser, course):
    # Not through `new_page`, which takes the error in the console for a fault of ours.
    with browser.new_context(locale="fr-FR") as context:
        course.open(page := context.new_page(), "faulty")
        expect(page.get_by_text("Cette figure n’a pas pu s’afficher")).to_be_visible()
        expect(page.get_by_text("Une autre figure")).to_be_visible()
        expect(page.locator("iframe")).to_have_count(0)


def test_the_documented_figure_works_even_in_a_closed_box(page, classroom):
    manual = (Path(__file__).parents[2] / "docs/author/figures.md").read_text("utf-8")
    scripts = dict(re.findall(r'(?s)```js title="figures/(.*?)"\n(.*?)```', manual))
    box = '<details markdown="1"><summary>Voir</summary>\n\n![Carré](square.js)\n\n</details>'
    course = classroom(scripts | {"lesson.md": f"---\ntype: lesson\n---\n{box}"})
    course.open(page, "lesson")
    page.wait_for_selector("[data-state=shown]", state="attached")
    page.get_by_text("Voir").click()
    expect(page.get_by_title("Carré").content_frame.locator("output")).to_have_text("x² = 2.25")
    page.wait_for_function("() => document.querySelector('iframe').clientHeight > 50")
