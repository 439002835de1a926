import re

from playwright.sync_api import expect

FILES = {
    "card.md": "---\ntype: card\ntitle: Carte\nsolution: Verso, $x^2$.\n---\nRecto.\n",
    "double.md": "---\ntype: number\ntitle: Double\nsolution: On double.\n---\nDoublez <<n>>.\n",
    "double.py": "def draw(rng):\n    return {'n': int(rng.integers(2, 99))}\n"
    "def solve(parameters):\n    return {'answer': 2 * parameters['n']}\n",
}


def test_a_card_and_a_missed_question_come_back_and_a_typed_answer_outlives_the_page(
    classroom, page, new_page, audit
):
    room = classroom(FILES)
    room.open(page, "card")
    page.click("button[value=solution]")
    expect(page.locator(".solution")).to_be_visible()
    room.open(page, "double")
    page.get_by_label("Votre réponse").fill("1")
    page.get_by_role("button", name="Soumettre").click()
    expect(page.locator(".verdict.wrong")).to_be_visible()

    page.get_by_role("link", name="Ardoise").click()
    page.get_by_role("link", name="Révisions").click()
    page.wait_for_selector(".question[data-ready]")
    plain = new_page(java_script_enabled=False, storage_state=page.context.storage_state())
    plain.goto(page.url)
    expect(plain.locator(".flash-card")).to_be_visible()
    expect(
        plain.get_by_label("Votre réponse"), "with no script, rating would empty it"
    ).to_be_hidden()
    page.locator(".flash-card summary").click()
    audit(page)
    number = int(re.search(r"Doublez (\d+)", page.inner_text("main"))[1])
    page.get_by_label("Votre réponse").fill(str(2 * number))
    with page.expect_navigation():
        page.get_by_role("button", name="Sans hésiter").click()
    expect(page.get_by_label("Votre réponse")).to_have_value(str(2 * number))

    page.context.clear_cookies()
    page.get_by_label("Votre réponse").fill(f"{2 * number},0")
    page.get_by_role("button", name="Soumettre").click()
    page.get_by_role("button", name="Se reconnecter").click()
    page.wait_for_selector("#login")
    room.log_in(page)
    expect(page.get_by_label("Votre réponse")).to_have_value(f"{2 * number},0")
    page.get_by_role("button", name="Soumettre").click()
    expect(page.locator(".verdict.right")).to_be_visible()
    page.get_by_role("link", name="reste").click()
    expect(page.locator(".empty")).to_contain_text("Prochaine révision")
