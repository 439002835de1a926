"""A student earns full marks on every auto-graded item of the bundled course."""

from pathlib import Path

import pytest

from ardoise.accounts.people import Account, find_account
from ardoise.coursework.item_state import open_item
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import open_site
from ardoise.web.question.block import field_name

SOLUTIONS = Path(__file__).parents[1] / "course" / "solutions"
# In the page itself: a locator walks every node of a lesson's formulas, each time that it looks.
FIELDS = "[...document.querySelectorAll('.question')].map(q => q.dataset.field)"
ARE_JUDGED = (
    "all => all.every(f => document.querySelector(`#${f}-block .verdict:not([data-poll])`))"
)
SHOWS_RIGHT = "f => document.querySelector(`#${f}-block .verdict.right`)?.checkVisibility()"


def give(page, question, field, id_mask):
    """Enters the right answer with the page's own controls."""
    answer = question.right_answer()
    match question.kind:
        case "parts":
            for part in question.parts:
                if part.question.right_answer() is not None:
                    give(page, part.question, part.field(field, id_mask), part.id_mask(id_mask))
        case "choice":
            for option in answer:
                page.check(f"[name='{field}'][value='{id_mask.token(option)}']")
        case "matching":
            tokens = {match.id: token for token, match in question.shown_matches(id_mask)}
            for prompt, match in answer.items():
                control = f"[name='{field}-{id_mask.token(prompt)}']"
                if question.fits_a_menu:
                    page.select_option(control, tokens[match])
                else:
                    page.check(f"{control}[value='{tokens[match]}']")
        case "ordering":
            order(page, question, field, id_mask)
        case "vector" | "matrix":
            for index, text in enumerate(question.boxes(answer)):
                page.fill(f"#{field}-{index}-input", text)
        case _:
            page.fill(f"#{field}-input", answer)


def order(page, question, field, id_mask):
    wanted = [id_mask.token(step) for step in question.right_answer()]
    shown = [row.token for row in question.rows(None, id_mask)]
    for token in [each for each in shown if each not in wanted]:
        page.press(f"#{field}-{token}-out", "Enter")
        shown.remove(token)
    for rank, token in enumerate(wanted):
        for _ in range(shown.index(token) - rank):
            page.press(f"#{field}-{token}-up", "Enter")
        shown.remove(token)
        shown.insert(rank, token)


def solve(page, item_state):
    field, question = field_name(item_state.id_mask), item_state.variant.question
    if question.kind == "code":
        page.locator(".cm-content").fill(
            (SOLUTIONS / f"{item_state.entry.item.id}.py").read_text("utf-8")
        )
    else:
        give(page, question, field, item_state.id_mask)
    page.press(f"#{field}-block button[value=submit]", "Enter")


@pytest.fixture(scope="module")
def room(classroom, bundled_course):
    return classroom(bundled_course)


@pytest.fixture(scope="module")
def item_states(room, sandbox):
    """The state of each item for the student, in the course's order."""
    with open_site(room.server.data, sandbox) as site:
        with site.database.reading() as session:
            course = site.course_cache.course(session, room.id)
            student = Account.of(find_account(session, f"student-{room.id}"))
        return [
            open_item(site, student, ItemRef(room.id, assignment.id, item))
            for assignment in course.outline.assignments
            for item in assignment.items
        ]


def test_full_marks_are_within_reach(new_page, room, item_states):
    page = new_page(viewport={"width": 700, "height": 400})  # Painting is most of the cost.
    left = {
        field_name(item_state.id_mask): item_state
        for item_state in item_states
        if item_state.entry.item.points
    }
    assert len(left) > 50
    for item_state in item_states:
        if item_state.entry.item.kind == "lesson" or field_name(item_state.id_mask) in left:
            room.open(page, item_state.entry.item.id, item_state.entry.place.assignment_id)
            here = {field: left.pop(field) for field in page.evaluate(FIELDS) if field in left}
            for each in here.values():
                solve(page, each)
            page.wait_for_function(ARE_JUDGED, arg=list(here), polling=30)
            for field, each in here.items():
                assert page.evaluate(SHOWS_RIGHT, field), each.entry.item.id
            assert page.evaluate("document.querySelector('.katex-error')?.title") is None
    assert left == {}
    assert room.server.command("grades", room.id).stdout.split(",")[-1].strip() == "20"
