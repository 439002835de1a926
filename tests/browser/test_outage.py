"""The database goes away under a student who is typing."""

from playwright.sync_api import expect

FILES = {
    "course.yaml": "language: fr\nassignments: [{id: practice, items: [half]}]",
    "half.md": "---\ntype: number\nanswer: 0.5\n---\nUn demi ?",
}


def test_an_answer_stays_in_the_browser_while_the_database_is_lost(page, classroom):
    course = classroom(FILES)
    course.open(page, "half")
    answer = page.get_by_role("textbox")
    database = course.server.data / "ardoise.sqlite3"
    moved = database.rename(database.with_name("moved"))
    try:
        answer.fill("3/6")
        answer.press("Enter")
        expect(page.get_by_text("n’a pas accès à ses données")).to_be_visible()
        expect(answer).to_have_value("3/6")
        page.reload()
        expect(page.get_by_role("heading")).to_contain_text("indisponible")
        expect(page.get_by_text("donnez sa référence")).to_be_visible()
    finally:
        moved.rename(database)
    page.get_by_role("link", name="Recharger la page").click()
    expect(answer).to_have_value("3/6")
    answer.press("Enter")
    expect(page.locator(".verdict")).to_contain_text("Juste")
