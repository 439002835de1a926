"""A teacher watches the lab from a phone, and answers a mistake."""

from playwright.sync_api import expect

TRACE = r"""---
type: number
title: Trace
answer: 15
mistakes: [{answer: 14, say: 'C’est $\det A$.'}]
---
Que vaut la trace ?
"""


def answer(page, text):
    page.get_by_label("Votre réponse").fill(text)
    with page.expect_response(lambda reply: "do=submit" in (reply.request.post_data or "")):
        page.keyboard.press("Enter")
    expect(page.locator(".verdict.wrong[data-judges-answer]")).to_be_visible()


def test_a_teacher_sees_who_is_stuck_and_writes_to_them(classroom, new_page, audit):
    course, student = classroom({"trace.md": TRACE}), new_page()
    teacher = new_page(viewport={"width": 375, "height": 700})
    teacher.clock.install()
    course.log_in(teacher, "teacher")
    teacher.goto(f"{course.server.url}/courses/{course.id}/lab")
    expect(teacher.get_by_label("Actualiser toutes")).to_be_checked()
    expect(teacher.get_by_label("Actualiser toutes")).to_be_visible()
    expect(teacher.get_by_text("Personne ne travaille")).to_be_visible()

    course.open(student, "trace")
    for text in ("12", "13", "14"):
        answer(student, text)
    teacher.clock.run_for(10_000)
    expect(teacher.locator(".stuck-student .katex")).to_be_visible()
    teacher.context.set_offline(True)
    teacher.get_by_role("link", name="Actualiser").click()
    expect(teacher.get_by_text("n’est plus à jour")).to_be_visible()
    teacher.context.set_offline(False)
    audit(teacher)

    teacher.locator(".stuck-student").get_by_role("link", name="Trace").click()
    teacher.get_by_label("Votre message").fill("Additionnez la diagonale.")
    teacher.get_by_role("button", name="Enregistrer le message").click()
    expect(teacher.locator(".mistake:target")).to_contain_text("Additionnez la diagonale.")
    teacher.get_by_text("Modifier le message").click()
    audit(teacher)
    for _ in ("assignment", "course"):
        teacher.locator(".insight .trail a").last.click()
        audit(teacher)

    student.goto(course.server.url)
    student.get_by_role("button", name="Relire ma réponse").click()
    expect(student.locator(".verdict")).to_contain_text("Additionnez la diagonale.")
    audit(student)
