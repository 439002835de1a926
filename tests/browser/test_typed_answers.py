import pytest
from playwright.sync_api import expect


def item(keys):
    return f"---\n{keys}\n---\nQuestion.\n"


@pytest.fixture(scope="module")
def room(classroom):
    return classroom(
        {
            "course.yaml": "title: Algèbre\nlanguage: fr\nassignments:\n"
            "  - {id: practice, items: [variance, axe, table, draft, plain, wide, slope]}\n",
            "variance.md": item("type: number\nanswer: 28.04\ntolerance: 0.01\nunit: points²"),
            "axe.md": item("type: vector\nanswer: [1, 2]\ncompare: unit_vector\ndecimals: 2"),
            "table.md": item("type: matrix\nanswer: [[21, 12], [11, 14]]"),
            "draft.md": item("type: vector\nanswer: [1, 2]"),
            "plain.md": item("type: matrix\nanswer: [[21, 12], [11, 14]]"),
            "slope.md": item("type: formula\nvariables: [x]\nanswer: x/2 + ln|x|"),
            "wide.md": item(f"type: matrix\nanswer: {[[1] * 8] * 2}"),
        }
    )


@pytest.fixture
def page(new_page):
    return new_page(permissions=["clipboard-read", "clipboard-write"])


def paste(page, box, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator(".typed input").nth(box).press("ControlOrMeta+v")


def expect_boxes(page, *texts):
    for box, text in zip(page.locator(".typed input").all(), texts, strict=True):
        expect(box).to_have_value(text)


def test_a_number_is_read_back_as_it_is_typed(room, page, violations):
    room.open(page, "variance")
    assert "28" not in page.locator(".typed").evaluate(
        "typed => typed.innerText + typed.dataset.notation"
    )
    expect(page.locator(".typed")).to_contain_text("Précision : ± 0,01.")
    page.get_by_label("Votre réponse").fill("2O")
    expect(page.locator(".read-back")).to_contain_text("est une lettre")
    assert violations(page) == []
    page.get_by_label("Votre réponse").fill("701/25")
    expect(page.locator(".read-back")).to_have_text("Lu : 28,04 points²")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict.right")).to_be_visible()


def test_a_formula_is_typeset_as_it_is_typed(room, page, violations):
    room.open(page, "slope")
    page.get_by_label("Votre réponse").fill("1/2x")
    expect(page.locator(".read-back")).to_contain_text("deux façons")
    page.get_by_label("Votre réponse").fill("ln(x²)/2 + 0,5x")
    expect(page.locator(".read-back .katex .mfrac")).to_be_visible()
    assert violations(page) == []
    page.keyboard.press("Enter")
    expect(page.locator(".verdict.right")).to_be_visible()


def test_a_pasted_formula_fills_a_vector(room, page):
    room.open(page, "axe")
    paste(page, 0, "0,8")
    paste(page, 1, "1 200")
    expect(page.locator(".read-back")).to_have_text("Lu : (0,8 ; 1200)")
    paste(page, 1, "(1/√5, 2/√5)")
    expect_boxes(page, "1/√5", "2/√5")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict.right")).to_be_visible()


def test_a_matrix_takes_numpy_and_a_spreadsheets_row(room, page, violations):
    room.open(page, "table")
    paste(page, 0, "[[21 12]\n [ 0  0]]")
    expect_boxes(page, "21", "12", "0", "0")
    paste(page, 2, "11\t14,0\r\n")
    expect_boxes(page, "21", "12", "11", "14,0")
    expect(page.locator(".read-back")).to_have_text("Lu : (21 ; 12) (11 ; 14)")
    page.keyboard.press("ArrowUp")
    expect(page.get_by_label("Ligne 1, colonne 1")).to_be_focused()
    assert violations(page) == []


def test_a_half_filled_grid_is_kept_as_typed(room, page):
    room.open(page, "draft")
    page.get_by_label("Case 1").fill("1,2")
    expect(page.locator("[data-when=saved]")).to_be_visible()
    page.reload()
    expect_boxes(page, "1,2", "")


def test_a_grid_works_without_javascript(room, new_page):
    page = new_page(java_script_enabled=False)
    room.log_in(page)
    page.goto(room.item_url("plain"))
    page.get_by_label("Ligne 1, colonne 1").fill("[[21, 12], [11, 28/2]]")
    page.keyboard.press("Enter")
    expect(page.locator(".read-back")).to_have_text("Lu : (21 ; 12) (11 ; 14)")
    expect_boxes(page, "21", "12", "11", "28/2")


def test_a_wide_matrix_does_not_widen_a_phones_page(room, new_page):
    page = new_page(viewport={"width": 375, "height": 700})
    room.open(page, "wide")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
