"""A teacher goes from an empty server to a marked quiz, by clicks. Its people are samples."""

import re
import subprocess

from playwright.sync_api import expect

from .clicks import fill, follow, press, sees
from tests.builders import PASSWORD
from tests.builders.processes import ARDOISE, SERVE_ALONE, serving

QUESTION = "---\ntype: number\ntitle: Sum\nanswer: 5\n---\nWhat is two plus too?"
DROP = """(editor) => {
  const dataTransfer = new DataTransfer();
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"></svg>';
  dataTransfer.items.add(new File([svg], "My dot.svg", { type: "image/svg+xml" }));
  editor.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def write(page, text):
    page.locator(".source .cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def test_a_teacher_goes_from_an_empty_server_to_a_marked_quiz(new_page, audit, tmp_path):
    command = [ARDOISE, "account", "teacher", "--publisher", "--data", tmp_path]
    subprocess.run(command, input=PASSWORD, text=True, check=True, capture_output=True)
    with serving(*SERVE_ALONE, "--data", tmp_path) as url:
        page = new_page(locale="en-GB", timezone_id="Europe/Paris")
        page.goto(url)
        page.fill("#login", "teacher")
        page.fill("#password", PASSWORD)
        page.press("#password", "Enter")
        follow(page, "Start a course")
        expect(page.locator("#zone")).to_have_value("Europe/Paris")
        page.fill("#title", "Sums")
        press(page, "Start the course")
        follow(page, "Add here (Week 1)")
        page.fill("#title", "Sum")
        page.get_by_label("Number", exact=True).first.check()
        press(page, "Add it")
        follow(page, "Edit as text")

        view = page.locator(".student-view")
        write(page, QUESTION.replace("answer", "anwser"))
        expect(page.locator("[data-problems]")).to_contain_text('Did you mean "answer"?')
        expect(page.locator(".cm-lintRange-error").first).to_be_visible()
        write(page, QUESTION)
        for key in ("ArrowUp", "ArrowUp", "End", "Enter", "p", "o"):
            page.keyboard.press(key)
        page.get_by_role("option", name="points").click()
        page.keyboard.type("3")
        page.locator(".source .cm-content").evaluate(DROP)
        expect(view.locator("img")).to_have_js_property("naturalWidth", 40)
        view.get_by_label("Your answer").fill("5")
        view.get_by_role("button", name="Submit").click()
        expect(view.locator(".verdict.right")).to_be_visible()
        audit(page)
        press(page, "Publish")
        sees(page, "Ready to publish")
        audit(page)
        press(page, "Publish the changes")
        sees(page, "Students now see these changes.")

        page.goto(f"{url}/courses/sums/class/add")
        fill(page, {"First name": "Ada", "Last name": "Sample", "Student number": "1"})
        page.press("#number", "Enter")
        page.goto(f"{url}/courses/sums/class/codes")
        page.locator("main button.primary").first.click()
        code = page.get_by_text(re.compile(r"\b\w{4}-\w{4}-\w{4}\b")).first.inner_text()
        student = new_page(locale="en-GB")
        student.goto(f"{url}/activate")
        for name, value in {"code": code.strip(), "password": PASSWORD, "again": PASSWORD}.items():
            student.fill(f"[name={name}]", value)
        with student.expect_navigation():
            student.press("[name=again]", "Enter")
        student.goto(item := f"{url}/courses/sums/assignments/week-1/items/sum")
        student.get_by_label("Your answer").fill("4")
        student.get_by_role("button", name="Submit").click()
        expect(student.locator(".verdict.wrong")).to_be_visible()

        page.goto(item)
        follow(page, "Edit", "Edit as text")
        text = page.locator("textarea[name=text]").input_value()
        write(page, text := text.replace("too", "two"))
        press(page, "Publish")
        sees(page, "Students now see these changes.")
        write(page, text.replace("answer: 5", "answer: 4"))
        press(page, "Publish")
        press(page, "Publish the changes")
        page.locator(".regrading button.primary").click()
        page.locator("button[name=confirm]").click()
        page.wait_for_url(re.compile(r"/regrades/\d+"))
        student.goto(f"{url}/courses/sums/assignments/week-1")
        sees(student, "3 / 3")
