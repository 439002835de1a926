"""A teacher writes a quiz in forms alone."""

from playwright.sync_api import expect

from .clicks import fill, follow, press, sees

FILES = {
    "course.yaml": """\
title: Sums
timezone: Europe/Paris
assignments:
  - id: quiz
    title: Quiz
    items:
      - one  # the easy one
      - two
""",
    "one.md": "---\ntype: number\ntitle: One\nanswer: 1\n---\nOne?\n",
    "two.md": "---\ntype: text\ntitle: Two\nanswer: two\n---\nTwo?\n",
}


def test_a_teacher_writes_a_question_and_pools_it_without_yaml(new_page, classroom, audit):
    room, page = classroom(FILES), new_page(locale="en-GB")
    room.admit(page, "teacher")
    page.goto(editor := f"{room.server.url}/courses/{room.id}/edit")
    follow(page, "Add here (Quiz)")
    fill(page, {"Title": "Three"})
    press(page, "Add it")
    view = page.locator(".student-view")
    expect(view).to_contain_text("The median")
    fill(page, {"Question": "Which is $1 + 2$?"})
    press(page, "Remove")
    sees(page, "tick the right one")
    press(page, "Add a choice")
    page.keyboard.type("It's 3")
    page.get_by_label("Right", exact=True).last.check()
    expect(page.locator("[data-state=saved]")).to_be_visible()
    view.get_by_label("It's 3").check()
    press(page, "Submit")
    expect(view.locator(".verdict.right")).to_be_visible()
    audit(page)

    page.goto(editor)
    follow(page, "Dates, rules and order (Quiz)")
    expect(page.locator("#duration")).to_be_hidden()
    page.get_by_role("radio", name="Homework").check()
    fill(page, {"Due date": "2099-03-12", "Due date: time": "18:00"})
    press(page, "Make a pool")
    row = page.locator("[data-entry]")
    row.filter(has_text="Three").get_by_label("Move down").press("ArrowDown")
    row.filter(has_text="One").locator(".grip").hover()
    page.mouse.down()
    target = row.filter(has_text="Three").bounding_box()
    page.mouse.move(target["x"] + 60, target["y"] + 5, steps=8)
    expect(page.locator(".pool [data-entry]")).to_have_count(2)
    page.mouse.up()
    # With both of their items in the pool, the student loses one whatever they draw.
    expect(page.locator(".sortable-fallback")).to_have_count(0)
    row.filter(has_text="Two").get_by_label("Move down").press("ArrowDown")
    expect(page.locator(".pool [data-entry]")).to_have_count(3)
    page.get_by_label("Shuffle the order").check()
    audit(page)
    press(page, "Save")
    follow(page, "Review and publish")
    for line in ("due: 2099-03-12 18:00", "shuffle: true", "# the easy one", "{draw: 1, from: ["):
        sees(page, line)
    sees(page, "1 student draws fewer of its items")
    press(page, "Accept this and publish")
    sees(page, "Students now see these changes.")
