from playwright.sync_api import expect

ITEM = "---\ntype: number\nanswer: 1\n---\nType 1.\n"


def test_the_grid_counts_the_columns_that_it_hides_and_leads_to_them(page, classroom):
    course = classroom({f"q{number:02}.md": ITEM for number in range(14)})
    course.admit(page, "teacher")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{course.server.url}/courses/{course.id}/grades")
    left, right = (page.locator(f".more-columns [data-side={side}]") for side in ("left", "right"))
    expect(right).to_be_visible()
    expect(left).to_be_hidden()
    hidden = right.locator("[data-count]").inner_text()
    right.click()
    expect(right).to_be_hidden()
    expect(left.locator("[data-count]")).to_have_text(hidden)
    last, total = (page.locator("thead th").nth(index).bounding_box() for index in (-2, -1))
    assert last["x"] + last["width"] <= total["x"] + 1
