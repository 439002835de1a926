"""A failing case is replayed by keyboard, beside an editor that fits its code."""

from playwright.sync_api import expect

FILES = {
    "total.md": "---\ntype: code\ntitle: Total\n---\nAdditionnez.\n",
    "total.py": """from ardoise_graders import reference

@reference(examples=[([4, 5],)])
def total(xs):
    return sum(xs)
""",
}
CODE = f"""def total(xs):
    "Le total\u00a0: {"une longue ligne " * 20}"
    t, tag = 0, "<img src=x>"  # Attention\u00a0!
    for x in xs:
        t = x
        print(tag)
    return t
"""


def test_code_is_written_in_full_screen_then_stepped_through(page, classroom, audit):
    classroom(FILES).open(page, "total")
    editor, marks = page.locator(".cm-content"), page.locator(".no-break-space")
    editor.fill(CODE + "x\u00a0= 1" + "\n" * 40)
    expect(marks).to_have_count(1)
    fits = "box => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight"
    assert page.locator(".cm-scroller").evaluate(fits)
    editor.fill(CODE)
    expect(marks).to_have_count(0)
    page.keyboard.press("Control+Shift+F")
    assert page.locator(".work").bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Plein écran", exact=True)).to_be_visible()

    page.get_by_role("button", name="Soumettre").click()
    opener = page.locator(".counterexample").get_by_role("button", name="Pas à pas")
    opener.press("Enter")
    trace = page.get_by_role("region", name="Exécution pas à pas")
    expect(trace.get_by_role("button", name="Étape suivante")).to_be_focused()
    for key in ["ArrowRight"] * 9 + ["ArrowLeft"]:
        page.keyboard.press(key)
    expect(trace.locator("[aria-current]")).to_have_text("print(tag)")
    expect(trace.locator(".changed")).to_have_text("t5 (a changé) avant : 4")
    expect(trace.get_by_role("status")).to_have_text(
        "t vaut maintenant 5. La ligne 6 va s’exécuter. print(tag)"
    )
    expect(trace.locator("samp")).to_have_text("<img src=x>")
    expect(trace.locator("img")).to_have_count(0)
    audit(page)
    page.keyboard.press("Escape")
    expect(trace).to_have_count(0)
    expect(opener).to_be_focused()
