"""Typing code, and never losing it."""

import pytest
from playwright.sync_api import expect

from tests.builders.notebooks import notebook

PYTHON = '''from ardoise_graders import reference

@reference(examples=[(1,)], cpu_seconds=1.5)
def double(x):
    """Le double."""
    return 2 * x
'''
# Work belongs to an assignment, so each test gets a blank exercise from one publication.
SHEETS = [f"sheet{number}" for number in range(13)]
UNUSED_SHEETS = iter(SHEETS)
OUTLINE = "".join(f"\n  - {{id: {sheet}, items: [double]}}" for sheet in SHEETS)
FILES = {
    "course.yaml": f"assignments:{OUTLINE}",
    "double.md": "---\ntype: code\ntitle: Double\n---\nDoublez.\n",
    "double.py": PYTHON,
}
ALT, CTRL = 1, 2


@pytest.fixture(scope="module")
def course(classroom):
    return classroom(FILES)


@pytest.fixture
def sheet():
    return next(UNUSED_SHEETS)


@pytest.fixture
def page(page, course, sheet):
    course.open(page, "double", sheet)
    return page


def editor(page):
    return page.locator("[data-ready] .cm-content")


def source(page):
    return page.locator("textarea")


def sign(page):
    return page.locator(".draft-state > :visible")


def test_keys_indent_leave_and_type_azerty_brackets(page):
    editor(page).fill("if x:")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.type("y")
    page.keyboard.press("Shift+Tab")
    expect(source(page)).to_have_value("if x:\n    y")

    keyboard = page.context.new_cdp_session(page)
    # As Windows reports AltGr. A key that the editor took for a shortcut would be cancelled.
    page.evaluate("window.taken = []")
    page.evaluate("addEventListener('keydown', e => e.defaultPrevented && taken.push(e.key))")
    for key, digit in zip("#{[|`\\^@]}", "3456789011", strict=True):
        event = {"key": key, "windowsVirtualKeyCode": ord(digit), "modifiers": ALT | CTRL}
        keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **event})
    assert page.evaluate("taken") == []

    page.keyboard.press("Control+a")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Remplacer ce code")).to_be_focused()


def test_a_draft_saves_itself_and_starting_over_can_be_undone(page):
    starter = source(page).input_value()
    editor(page).fill("\n# mine")
    expect(sign(page)).to_have_text("Enregistré")
    page.reload()
    editor(page).wait_for()
    expect(source(page)).to_have_value("\n# mine")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="code de départ").click()
    expect(source(page)).to_have_value(starter)
    page.keyboard.press("Control+z")
    expect(source(page)).to_have_value("\n# mine")


def test_a_draft_waits_out_a_lost_connection(page, new_page, course, sheet):
    page.context.set_offline(True)
    editor(page).fill("# offline")
    expect(page.get_by_text("injoignable")).to_be_visible()
    expect(sign(page)).to_have_text("Non enregistré")
    page.context.set_offline(False)
    expect(sign(page)).to_have_text("Enregistré")
    elsewhere = new_page()
    course.open(elsewhere, "double", sheet)
    expect(source(elsewhere)).to_have_value("# offline")


def test_code_outlives_its_login(page, course):
    page.context.clear_cookies()
    editor(page).fill("# kept")
    page.get_by_role("button", name="Soumettre").click()
    page.get_by_role("button", name="Se reconnecter").click()
    page.wait_for_selector("#login")
    course.log_in(page)
    expect(editor(page)).to_have_text("# kept")
    expect(sign(page)).to_have_text("Enregistré")


def test_an_unsaved_draft_never_silently_replaces_a_newer_one(page, new_page, course, sheet):
    page.context.clear_cookies()
    editor(page).fill("# older")
    elsewhere = new_page()
    course.open(elsewhere, "double", sheet)
    editor(elsewhere).fill("# newer")
    expect(sign(elsewhere)).to_have_text("Enregistré")
    course.open(page, "double", sheet)
    expect(editor(page)).to_have_text("# newer")
    page.locator(".kept-drafts a").click()
    page.get_by_role("button", name="Remplacer mon brouillon").click()
    page.wait_for_url("**/items/double")
    expect(editor(page)).to_have_text("# older")


def test_a_slow_verdict_arrives_by_itself_and_a_second_click_counts_once(page):
    editor(page).fill("def double(x):\n    while True: pass")
    submit = page.get_by_role("button", name="Soumettre")
    submit.dblclick()
    expect(page.locator(".verdict")).to_contain_text("Correction en cours")
    expect(page.locator(".verdict")).to_contain_text("Temps dépassé")
    with page.expect_response(lambda reply: "do=submit" in (reply.request.post_data or "")):
        submit.click()
    page.reload()
    expect(page.locator(".history summary")).to_have_text("1 soumission")


def test_enter_runs_a_students_own_call_and_submits_nothing(page):
    editor(page).fill("def double(x):\n    print('reçu', x)\n    return [x, x]")
    page.get_by_label("propre appel").fill("double(21)")
    page.keyboard.press("Enter")
    expect(page.locator(".run pre")).to_have_text("reçu 21")
    expect(page.locator(".run td")).to_have_text(["21", "21"])
    expect(page.locator(".history")).to_have_count(0)


def test_code_is_run_and_submitted_with_no_javascript(new_page, course, sheet):
    page = new_page(java_script_enabled=False)
    page.goto(course.item_url("double", sheet))
    course.log_in(page)
    source(page).fill("def double(x):\n    return x + x")
    page.get_by_role("button", name="Exécuter les exemples").click()
    expect(page.locator(".run")).to_contain_text("1 sur 1")
    page.get_by_role("button", name="Soumettre").click()
    expect(page.locator(".verdict.right")).to_be_visible()


def test_a_notebook_opens_in_the_editor_and_can_be_undone(page):
    def choose(content):
        file = {"name": "tp.ipynb", "mimeType": "text/plain", "buffer": content.encode()}
        page.locator("input[type=file]").set_input_files(file)

    expect(editor(page)).to_contain_text("double")
    choose("{")
    expect(page.locator("[data-upload-refused]")).to_contain_text(".ipynb")
    choose(notebook("%ls\nanswer = 42", output="x" * 3_000_000))
    expect(source(page)).to_have_value("answer = 42\n")
    expect(page.locator("[data-upload-refused]")).to_be_hidden()
    page.keyboard.press("Control+z")
    expect(editor(page)).to_contain_text("double")
