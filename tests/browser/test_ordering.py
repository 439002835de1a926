import pytest
from playwright.sync_api import expect

STEPS = ["Centrer", "Réduire", "Projeter"]
KEYS = f"type: ordering\nin_order: true\nsteps: {STEPS}"
PLAIN = f"---\n{KEYS}\n---\nOrdre ?"
WITH_DISTRACTOR = f"---\n{KEYS}\ndistractors: ['Doubler $x$']\n---\nOrdre ?"
FILES = {f"{name}.md": PLAIN for name in ("mouse", "step-rank", "entry", "taps")} | {
    f"{name}.md": WITH_DISTRACTOR for name in ("keyboard", "menus")
}
PHONE = {"has_touch": True, "is_mobile": True, "viewport": {"width": 375, "height": 740}}


@pytest.fixture(scope="module")
def room(classroom):
    return classroom(FILES)


def step(page, text):
    return page.locator(".step", has_text=text)


def misplaced(page):
    """Yields each step that has to move up, and its place, as the list is sorted from the top."""
    for place, text in enumerate(STEPS):
        if page.locator(".step .entry").nth(place).inner_text() != text:
            yield text, place


def path(page, text, place, grip):
    """Points from a step to the top of the one at a place."""
    start = step(page, text).locator(f".{grip}").bounding_box()
    end = page.locator(".step").nth(place).bounding_box()["y"] + 4
    x, y = start["x"] + 15, start["y"] + start["height"] / 2
    return [(x, y + (end - y) * share / 8) for share in range(9)]


def expect_announced(page, text, place):
    expect(page.locator(".ordering [role=status]")).to_have_text(
        f"{text} : position {place + 1} sur 3."
    )


def expect_right(page):
    page.get_by_role("button", name="Soumettre").press("Enter")
    expect(page.locator(".verdict.right")).to_be_visible()


def wait_for_ghost(page, place):
    expect(page.locator(".step").nth(place)).to_contain_class("sortable-ghost")


def test_steps_are_dragged_by_mouse_and_the_draft_saves(room, page):
    room.open(page, "mouse")
    for text, place in misplaced(page):
        start, *points = path(page, text, place, "entry")
        page.mouse.move(*start)
        page.mouse.down()
        for point in points:
            page.mouse.move(*point)
        wait_for_ghost(page, place)
        page.mouse.up()
        expect_announced(page, text, place)
        page.wait_for_function("() => !document.getAnimations().length")
    expect(page.locator("[data-when=saved]")).to_be_visible()
    room.open(page, "mouse")
    expect(page.locator(".step .entry")).to_have_text(STEPS)
    expect_right(page)


@pytest.mark.parametrize("grip", ["step-rank", "entry"])
def test_steps_are_dragged_by_touch(room, new_page, grip):
    page = new_page(**PHONE, reduced_motion="reduce")
    room.open(page, grip)
    screen = page.context.new_cdp_session(page)

    def touch(phase, *points):
        fingers = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": fingers})

    for text, place in misplaced(page):
        start, *points = path(page, text, place, grip)
        touch("touchStart", start)
        expect(step(page, text)).to_contain_class("sortable-chosen")
        for point in points:
            touch("touchMove", point)
        wait_for_ghost(page, place)
        touch("touchEnd")
        expect_announced(page, text, place)
    expect_right(page)


def test_steps_are_moved_by_tapping_their_arrows(room, new_page):
    page = new_page(**PHONE)
    room.open(page, "taps")
    for text in reversed(STEPS):
        arrow = page.get_by_role("button", name=f"Monter {text}")
        while arrow.is_enabled():
            arrow.tap()
    expect_right(page)


def test_steps_are_moved_and_left_out_by_keyboard(room, page, violations):
    room.open(page, "keyboard")
    leave_out = page.get_by_role("button", name="Écarter Doubler")
    leave_out.press("Space")
    expect(leave_out).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".ordering [role=status]")).to_have_text("Doubler x : étape écartée.")
    for text in STEPS:
        arrow = page.get_by_role("button", name=f"Descendre {text}")
        arrow.focus()
        for key in ("Enter", "ArrowDown", "ArrowDown"):
            page.keyboard.press(key)
        expect(arrow).to_be_focused()
        expect_announced(page, text, 2)
    assert violations(page) == []
    expect_right(page)


def test_steps_are_numbered_without_javascript(room, new_page):
    page = new_page(java_script_enabled=False)
    room.admit(page)
    page.goto(room.item_url("menus"))
    page.get_by_role("combobox", name="Position Doubler").select_option(label="Écartée")
    for text, rank in zip(STEPS, "113", strict=True):
        page.get_by_role("combobox", name=f"Position {text}").select_option(rank)
    page.get_by_role("button", name="Soumettre").click()
    expect(page.locator(".verdict.unread")).to_contain_text("même position")
    page.get_by_role("combobox", name="Position Projeter").select_option("3")
    page.get_by_role("combobox", name="Position Réduire").select_option("2")
    expect_right(page)
