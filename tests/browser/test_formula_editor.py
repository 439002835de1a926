import html
import re

import pytest
from playwright.sync_api import expect

KEYS = {
    "slope": "type: formula\nvariables: [x]\nanswer: x/2 + ln|x|",
    "phone": "type: formula\nvariables: [λ]\nanswer: (λ^2 + 0,5)/3",
    "typing": "type: formula\nvariables: [x, y, x_1, θ]\nanswer: x",
    "both": "type: parts\nparts:\n"
    "  - {id: a, type: formula, text: A, variables: [x], answer: ']0 ; 1/2]'}\n"
    "  - {id: b, type: formula, text: B, variables: [x], answer: '{1 ; 2}'}\n"
    "  - {id: c, type: number, text: C, answer: 25, unit: m/s, convert: true}",
}
# Keys pressed, where → is the right arrow, and the same formula as plain text.
TYPED = {
    "2xcos(x^2→)": "2x cos(x^2)",
    "(x+1)/(x-1)": "(x+1)/(x-1)",
    "1/2→x": "(1/2)x",
    "x^10→+x^2→y": "x^10 + x^2*y",
    "e^2→x": "e^2*x",
    "x^2→3": "x^(2)3",
    "sqrt2→x": "sqrt(2)x",
    "2ln|x|": "2 ln|x|",
    "x_1→y*0,5": "x_1*y*0,5",
    "sin^2→theta+pi": "sin(θ)^2 + π",
    "log_2→(x)": "log_2(x)",
}
# LaTeX as the keyboard's keys insert it, with the same answer as plain text and its notation.
INSERTED = [
    (r"\sqrt[3]{x}\times\left|x\right|", "root(x;3)*|x|", {}),
    (r"\log_{2}\left(x\right)\arctan\left(x\right)", "log_2(x) atan(x)", {}),
    (r"\frac{1}{2}e^{x}+\sqrt{2}x", "(1/2)e^x + sqrt(2)x", {}),
    (r"x\le0\text{ ou }x>1", "x <= 0 ou x > 1", {"shape": "inequality"}),
    (r"\rbrack-\infty;0\lbrack\cup\lbrack1;2\rbrack", "]-inf;0[ ∪ [1;2]", {"shape": "interval"}),
    (r"\mathbb{R}\setminus\lbrace0\rbrace", "R \\ {0}", {"shape": "interval"}),
    (r"\lbrace1\pm\sqrt{2}\rbrace", "{1 ± √2}", {"shape": "set"}),
    (r"\begin{pmatrix}x\\1\end{pmatrix}", "(x;1)", {"shape": "vector", "size": [2]}),
    (r"\begin{pmatrix}x&1\\0&2\end{pmatrix}", "[[x;1];[0;2]]", {"shape": "matrix", "size": [2, 2]}),
]
INSERT = """async (latex) => {
  const field = document.querySelector("math-field");
  field.value = "";
  field.insert(latex, { format: "latex" });
  await new Promise((done) => setTimeout(done, 20));
  return document.querySelector(".formula input").value;
}"""
READING = """async ([text, shape]) => {
  const { dataset } = document.querySelector(".formula");
  const notation = JSON.stringify({ ...JSON.parse(dataset.notation), ...shape });
  const csrf_token = document.querySelector("[name=csrf_token]").value;
  const body = new URLSearchParams({ csrf_token, notation, field: "a", a: text });
  return (await fetch(dataset.readingUrl, { method: "POST", body })).json();
}"""


@pytest.fixture(scope="module")
def room(classroom):
    course = f"language: fr\nassignments:\n  - {{id: practice, items: [{', '.join(KEYS)}]}}\n"
    items = {f"{name}.md": f"---\n{keys}\n---\nQuestion.\n" for name, keys in KEYS.items()}
    return classroom({"course.yaml": f"title: Analyse\n{course}", **items})


def open_editor(page):
    count = page.locator("math-field").count()
    page.get_by_role("button", name="éditeur de formules").first.click()
    expect(page.locator("math-field").nth(count)).to_be_focused()
    page.wait_for_function("() => document.activeElement.shadowRoot.activeElement")


def press(page, keys):
    for key in keys:
        page.keyboard.press({"→": "ArrowRight", "|": "Shift+Backslash"}.get(key, key))


def test_the_editor_is_loaded_on_demand_and_continues_the_text(room, page, violations):
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    room.open(page, "slope")
    page.get_by_label("Votre réponse").fill("ln(abs(x))")
    assert not any("math-editor" in url for url in loaded)
    open_editor(page)
    assert any("math-editor" in url for url in loaded)
    with page.expect_response(
        lambda reply: (
            "frac" in (reply.request.post_data or "") and "do=save" in reply.request.post_data
        )
    ):
        press(page, "+x/2")
    expect(page.locator(".read-back .mfrac")).to_be_visible()
    expect(page.locator("math-field .ML__mfrac")).to_be_visible()
    top, bottom = (
        page.locator("math-field .ML__mfrac").get_by_text(t).bounding_box() for t in "x2"
    )
    assert top["y"] + 10 < bottom["y"]
    assert violations(page) == []
    page.reload()
    page.get_by_label("Votre réponse").press("Enter")
    expect(page.locator(".verdict.right")).to_be_visible()


def test_what_the_editor_emits_is_read_as_it_looks(room, page):
    room.open(page, "typing")
    open_editor(page)
    for keys, plain in TYPED.items():
        page.evaluate("document.querySelector('math-field').value = ''")
        press(page, keys)
        page.evaluate("new Promise((done) => setTimeout(done, 20))")
        emitted = page.locator(".formula input").input_value()
        wanted = page.evaluate(READING, [plain])
        assert wanted["is_readable"] == (plain != "x^(2)3"), plain
        assert page.evaluate(READING, [emitted]) == wanted, emitted
    for latex, plain, shape in INSERTED:
        wanted = page.evaluate(READING, [plain, shape])
        # The editor also starts from the grader's own LaTeX.
        typeset = html.unescape(re.search(r"\\\((.*)\\\)", wanted["html"])[1])
        for inserted in (latex, typeset):
            emitted = page.evaluate(INSERT, inserted)
            assert page.evaluate(READING, [emitted, shape]) == wanted, emitted


def test_each_part_has_its_own_editor_and_can_go_back_to_text(room, page):
    room.open(page, "both")
    page.get_by_label("Votre réponse").last.fill("90 km·h⁻¹")
    expect(page.locator(".read-back").last).to_have_text("Lu : 90 km·h^-1")
    open_editor(page)
    press(page, "]0;1/2→]")
    open_editor(page)
    press(page, "{2;1}")
    page.get_by_role("button", name="texte simple").last.click()
    expect(page.locator(".formula input").last).to_be_focused()
    page.locator("math-field").click()
    page.keyboard.press("Enter")
    expect(page.locator(".verdict.right")).to_be_visible()


def test_a_phone_has_a_keyboard_with_the_questions_variables(room, new_page):
    page = new_page(viewport={"width": 375, "height": 667}, has_touch=True, is_mobile=True)
    room.open(page, "phone")
    open_editor(page)
    keys = page.locator(".MLK__layer.is-visible .MLK__row")
    # By row and column: fraction, λ, square, +, 0, comma, 5, right, 3.
    for row, column in [(0, 5), (0, 0), (1, 6), (3, 5), (3, 2), (3, 3), (1, 3), (3, 7), (2, 4)]:
        keys.nth(row).locator("> *").nth(column).tap()
    expect(page.locator(".read-back .mfrac")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    keys.last.locator("> *").last.tap()
    page.locator("[data-action=submit]").tap()
    expect(page.locator(".verdict.right")).to_be_visible()


def test_plain_text_needs_no_javascript(room, new_page):
    page = new_page(java_script_enabled=False)
    room.log_in(page)
    page.goto(room.item_url("typing"))
    expect(page.locator(".editor-switch")).to_be_hidden()
    page.get_by_label("Votre réponse").fill("2x - x")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict.right")).to_be_visible()
