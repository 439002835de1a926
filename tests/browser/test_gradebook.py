from playwright.sync_api import expect

FILES = {
    "course.yaml": "title: Sample course\nscale: 20\nassignments:\n  - {id: tp, items: [one]}\n",
    "one.md": "---\ntype: number\ntitle: One\nanswer: 1\npoints: 4\n---\nType one.\n",
}
APOGEE = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"Code_etudiant;Note;Bareme\n1;;\n"}


def test_a_teacher_overrides_a_mark_and_exports_it(classroom, page, audit):
    room = classroom(FILES)
    room.log_in(page, "teacher")
    page.goto(f"{room.server.url}/courses/{room.id}/grades/tp")
    page.locator("tbody td a").first.click()
    page.get_by_label("Points, sur 4").fill("2,5")
    page.get_by_label("Motif").fill("Rendu sur papier")
    page.get_by_role("button", name="Enregistrer").click()
    expect(page.locator(".headline")).to_contain_text("2,5 / 4")
    audit(page)
    page.get_by_role("link", name="Sample student").click()
    expect(page.locator(".headline")).to_contain_text("12,5 / 20")
    audit(page)
    page.get_by_role("link", name="Notes", exact=True).click()
    expect(page.locator("td.total")).to_have_text("12,5")
    audit(page)
    page.get_by_role("link", name="Exporter").click()
    page.get_by_label("CSV pour Excel en français").check()
    audit(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Télécharger").click()
    assert ";2,5;12,5;" in download.value.path().read_text(encoding="utf-8")
    page.get_by_label("Fichier CSV").set_input_files(APOGEE)
    page.get_by_role("button", name="Remplir le fichier").click()
    expect(page.get_by_text("Aucun de vos étudiants")).to_be_visible()
