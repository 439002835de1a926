"""A student hands files in, and a teacher reads them beside the rubric. None of them runs."""

import hashlib

from playwright.sync_api import expect

from tests.builders.files import pdf

FILES = {
    "course.yaml": "language: en\nassignments: [{id: practice, items: [report]}]",
    "report.md": "---\ntype: file\nextensions: pdf, svg\nmax_files: 2\nrubric: [Method]\n---\nGo.",
}
REPORT = pdf("Findings", size=3_000_000, pages=3, script="app.alert(1)")
DRAWING = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>alert(1)</script></svg>'
)
COLOUR_OF_THE_SQUARE = """(canvas) =>
  [...canvas.getContext("2d").getImageData(canvas.width * 0.3, canvas.height * 0.4, 1, 1).data]"""


def choose(page, files):
    chosen = [{"name": name, "mimeType": "", "buffer": each} for name, each in files.items()]
    page.set_input_files("[type=file]", chosen)


def test_files_go_from_the_student_to_the_marker(classroom, new_page, audit):
    course, dialogs = classroom(FILES), []
    student, teacher = new_page(locale="en-GB"), new_page(locale="en-GB")
    teacher.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    course.open(student, "report")
    choose(student, {"report.docx": b"words"})
    expect(student.locator(".verdict")).to_contain_text("taken here: .pdf, .svg")
    choose(student, {"Étude.PDF": REPORT, "plan.svg": DRAWING})
    # With no wait: the submission holds until the files are there.
    student.locator("button[value=submit]").click()
    expect(student.locator(".receipt")).to_contain_text(hashlib.sha256(REPORT).hexdigest())

    course.admit(teacher, "teacher")
    teacher.goto(f"{course.server.url}/courses/{course.id}/marking")
    teacher.get_by_role("link", name="Mark 1").click()
    sheet = teacher.get_by_role("group", name="Page 1 of 3")
    expect(sheet).to_have_text("Findings")
    assert sheet.locator("canvas").evaluate(COLOUR_OF_THE_SQUARE) == [0, 0, 255, 255]
    picture = teacher.get_by_role("img", name="plan.svg")
    expect(picture).to_have_js_property("naturalWidth", 9)
    with teacher.expect_download():
        teacher.evaluate("(url) => location.assign(url)", picture.get_attribute("src"))
    audit(teacher)
    assert dialogs == []
