import pytest
from playwright.sync_api import expect

FILES = {
    "all.md": r"""---
type: parts
parts:
  - {id: one, type: choice, options: [{text: Variance, correct: true}, Moyenne]}
  - id: several
    type: choice
    options: [{text: Symétrique, correct: true}, {text: Carrée, correct: true}, Inversible]
  - {id: menus, type: matching, pairs: [{text: Somme, match: Trace}, {text: Produit, match: Dét}]}
  - {id: maths, type: matching, pairs: [{text: Axe, match: 'Le vecteur $v$'}], distractors: [$t$]}
  - {id: word, type: text, text: Le graphique, answer: éboulis}
  - {id: number, type: number, text: La valeur, answer: 1.5}
---
Tout à la fois.
""",
    "essay.md": "---\ntype: written\nmarked_by: staff\n---\nPourquoi centrer ?",
    "own.md": "---\ntype: written\nsolution: Pour la dispersion.\n---\nPourquoi centrer ?",
    "card.md": "---\ntype: card\nsolution: Pour la dispersion.\n---\nPourquoi centrer ?",
}


@pytest.fixture(params=[True, False], ids=["script", "no-script"])
def open_item(request, classroom, new_page):
    room, page = classroom(FILES), new_page(java_script_enabled=request.param)
    room.admit(page)

    def open_item(item):
        if request.param:
            room.open(page, item)
        else:
            page.goto(room.item_url(item))
        return page

    return open_item


def test_every_kind_of_part_can_be_answered(open_item):
    page = open_item("all")
    for option in ("Variance", "Le vecteur v"):
        page.get_by_role("radio", name=option).check()
    for option in ("Symétrique", "Carrée"):
        page.get_by_role("checkbox", name=option).check()
    page.get_by_label("Somme").select_option(label="Trace")
    page.get_by_label("Produit").select_option(label="Dét")
    page.get_by_role("group", name="Le graphique").get_by_role("textbox").fill("Eboulis")
    page.get_by_role("button", name="Soumettre").click()
    expect(page.locator(".verdict.partial")).to_contain_text("Sans réponse.")
    page.get_by_role("group", name="La valeur").get_by_role("textbox").fill("1,5")
    page.get_by_role("button", name="Soumettre").click()
    expect(page.locator(".verdict.right")).to_be_visible()


def test_written_work_waits_for_staff_or_is_checked_against_the_solution(open_item):
    page = open_item("essay")
    page.get_by_label("Votre réponse").fill("Pour ceci.\nEt pour cela.")
    page.get_by_role("button", name="Soumettre").click()
    expect(page.locator(".verdict.waiting")).to_contain_text("équipe enseignante")
    for item in ("own", "card"):
        open_item(item)
        assert "dispersion" not in page.content()
        expect(page.get_by_role("button", name="Soumettre")).to_have_count(0)
        page.click("button[value=solution]")
        expect(page.locator(".solution")).to_contain_text("Pour la dispersion.")


def test_inputs_are_accessible_and_fit_a_phone(classroom, new_page, violations):
    room, page = classroom(FILES), new_page(viewport={"width": 375, "height": 740})
    for item in ("all", "essay"):
        room.open(page, item)
        assert violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") == 375
