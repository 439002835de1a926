"""A teacher marks with the keyboard alone, then regrades a wrong key."""

from playwright.sync_api import expect

FILES = {
    "why.md": "---\ntype: written\nmarked_by: staff\nrubric: [Le fond, La forme]\n---\nPourquoi ?",
    "trace.md": "---\ntype: number\nanswer: 14\n---\nLa trace ?",
}


def test_marking_by_keyboard_then_a_regrade(classroom, new_page, audit):
    room, student, teacher = classroom(FILES), new_page(), new_page()
    for item, answer in (("why", "Parce que."), ("trace", "14")):
        room.open(student, item)
        student.get_by_role("textbox").fill(answer)
        student.get_by_role("button", name="Soumettre").click()
        student.wait_for_selector(".verdict:not([data-poll])")

    room.log_in(teacher, "teacher")
    teacher.get_by_role("link", name="Corriger 1 réponse rédigée").click()
    teacher.get_by_role("link", name="Corriger 1 réponse").click()
    expect(teacher.get_by_label("Le fond")).to_be_focused()
    audit(teacher)
    for text, key in (("1", "Tab"), ("0,5", "Tab"), ("Trop court.", "Control+Enter")):
        teacher.keyboard.type(text)
        teacher.keyboard.press(key)
    expect(teacher.locator(".rows .figure")).to_have_text("75 %")

    (room.folder / "trace.md").write_text(FILES["trace.md"].replace("14", "15"), encoding="utf-8")
    assert room.server.command("publish", room.folder, "--yes").returncode == 0
    teacher.get_by_role("link", name="Renoter").click()
    teacher.get_by_role("button", name="Simuler une renotation").first.click()
    expect(teacher.locator(".trends strong")).to_have_text(["0", "1", "0"])
    audit(teacher)
    teacher.get_by_label("Personne ne perd de points").check()
    expect(teacher.locator(".trends strong")).to_have_text(["0", "0", "1"])
    teacher.get_by_role("button", name="Confirmer la renotation").click()
    expect(teacher.get_by_text("1 étudiant a gardé des points")).to_be_visible()
    student.goto(room.server.url)
    expect(student.get_by_text("Votre note n’a pas changé")).to_be_visible()
