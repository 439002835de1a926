"""A teacher reviews code from the keyboard, and the student reads the comments."""

from playwright.sync_api import expect

from tests.builders.courses import REVIEWED

FILES = {name: REVIEWED[name] for name in ("code.md", "code.py")}
FILES["course.yaml"] = "title: T\nlanguage: fr\nassignments: [{id: practice, items: [code]}]"
SOURCE = "def double(x):\n    return x + x\n\ndef half(x):\n    return x / 2\n"


def test_comments_are_saved_with_no_reload_and_nothing_typed_is_lost(classroom, new_page, audit):
    course, student, teacher = classroom(FILES), new_page(), new_page()
    course.open(student, "code")
    student.locator(".cm-content").fill(SOURCE)
    student.locator("button[value=submit]").click()
    expect(student.get_by_text("En attente de relecture")).to_be_visible(timeout=30_000)

    course.admit(teacher, "teacher")
    teacher.goto(f"{course.server.url}/courses/{course.id}/marking")
    teacher.get_by_role("link", name="Corriger 1").click()
    expect(teacher.locator("[data-cancel]")).to_be_visible()
    teacher.get_by_label("Clear names").fill("2")
    teacher.locator("#L1 > .line-number").focus()
    for key in ("ArrowDown", "Enter", *"Hm", "Control+Enter"):
        teacher.keyboard.press(key)
    expect(teacher.locator("#L2 .line-comment p")).to_have_text("Hm")
    expect(teacher.locator("#L2 > .line-number")).to_be_focused()

    teacher.locator("#L4 > .line-number").click()
    teacher.get_by_text("Réutiliser").click()
    audit(teacher)
    teacher.get_by_role("button", name="Hm").click()
    expect(teacher.locator("#L4 .line-comment p")).to_have_text("Hm")

    teacher.locator("#L5 > .line-number").click()
    teacher.keyboard.type("Unsaved")
    teacher.get_by_label("No repetition").fill("1")
    teacher.keyboard.press("Control+Enter")
    teacher.wait_for_url("**/marking/practice/code")

    student.reload()
    expect(student.get_by_text("9 / 10")).to_be_visible()
    student.get_by_role("link", name="Lire 3 commentaires").click()
    expect(student.locator("#L5 .line-comment p")).to_have_text("Unsaved")
    expect(student.locator("#L5 .token-keyword")).to_have_text("return")
    audit(student)
