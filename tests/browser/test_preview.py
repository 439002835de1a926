from playwright.sync_api import expect

from tests.builders.processes import serving

ITEM = """---
type: number
title: Double
hints: [First hint., Second hint.]
solution: Add it to itself.
---
What is twice <<n>>?
"""
PYTHON = """
def draw(rng):
    return {"n": int(rng.integers(1, 100))}

def solve(parameters):
    return {"answer": 2 * parameters["n"]}
"""


def test_an_author_tries_variants_and_sees_each_save(new_page, violations, tmp_path):
    item = tmp_path / "double.md"
    item.write_text(ITEM)
    item.with_suffix(".py").write_text(PYTHON)
    page = new_page(locale="en-GB")
    statement = page.locator("[data-ready] [data-region=statement]")
    with serving("preview", tmp_path) as url:
        page.goto(url)
        page.get_by_role("link", name="Double").click()
        first = statement.inner_text()
        page.get_by_role("link", name="Next variant").click()
        expect(page.get_by_text("Variant 2 of")).to_be_visible()
        second = statement.inner_text()
        assert second != first

        page.get_by_label("Your answer").fill(str(2 * int(second.split()[-1].rstrip("?"))))
        for name in ("Submit", "Hint 1", "Hint 2", "Show the solution"):
            page.get_by_role("button", name=name).click()
            page.wait_for_selector(".question:not([aria-busy])")
        expect(page.locator(".verdict.right")).to_be_visible()
        expect(page.locator(".aside")).to_contain_text(["First", "Second", "Add it"])

        item.write_text(ITEM.replace("hints", "hits"))
        expect(page.locator(".problems")).to_contain_text("double.md:4")
        assert violations(page) == []
        item.write_text(ITEM.replace("What is", "Work out"))
        expect(statement).to_have_text(second.replace("What is", "Work out"))
        expect(page.locator(".problems")).to_have_count(0)
        assert page.request.get(url, headers={"Host": "a.example"}).status == 400
        page.close()
