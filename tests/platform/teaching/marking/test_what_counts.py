"""Markings that an override or a new rubric has overtaken."""

import pytest

from ardoise.teaching.gradebook.overriding import TypedOverride, override

from .test_marking import TAB, WHY, marking_fields, save


@pytest.mark.parametrize("path", [WHY, "homework/"])
def test_a_marker_is_told_that_an_override_decides_the_mark(path, site, people, at, send, visit):
    first, _ = send("ada", WHY, "Because."), send("bob", WHY, "No idea.")
    override(site, people["teacher"], at(path), people["ada"].id, TypedOverride("set", "1", "Why"))
    teacher, told = visit("teacher"), "an override decides this mark"
    page = teacher.get(f"{TAB}/{first.id}")
    assert (told in page.text, "does not change their mark" in page.text) == (True, True)
    page = save(teacher, page, "2", "1", "")
    assert (told in page.text, "does not change their mark" in page.text) == (True, False)
    assert save(teacher, page, "2", "1", "").text.count(told) == 1


@pytest.mark.parametrize(
    ("change", "score", "proposed"),
    [
        (("points: 2}", "points: 9}"), 0.55, ["4.5", "1"]),
        (("  - Concludes\n", ""), 0.5, ["1"]),
        (("Concludes", "Ends well"), 2 / 3, ["1", "1"]),
    ],
    ids=["reweighted", "line removed", "reworded"],
)
def test_a_regrade_puts_the_whole_class_on_the_new_rubric(
    change, score, proposed, send, give, fix, regrade, stored_result, visit
):
    early, late = send("ada", WHY, "Because."), send("bob", WHY, "Because.")
    give(early, "1", "1", comment="Say more.")
    fix("why.md", *change)
    give(late, *proposed, comment="Say more.")
    effect = regrade(WHY).effect
    assert [stored_result(sent).score for sent in (early, late)] == [score, score]
    assert (len(effect.going("down")), effect.to_mark_again) == (score != 2 / 3, 0)
    page = visit("teacher").get(f"{TAB}/{early.id}")
    assert list(marking_fields(page).values()) == [*proposed, "Say more."]


def test_a_new_line_of_the_rubric_asks_for_its_marking(send, give, fix, preview, visit):
    sent, teacher = send("ada", WHY, "Because."), visit("teacher")
    give(sent, "2", "1")
    fix("why.md", "  - Concludes", "  - Concludes\n  - Is brief")
    paths = (TAB, f"{TAB}/{WHY}", f"/courses/algebra/regrades/{preview(WHY).id}")

    def is_asked():
        return ["1 answer was marked before the rubric" in teacher.get(p).text for p in paths]

    assert is_asked() == [True] * 3
    give(sent, "2", "1", "0")
    assert is_asked() == [False] * 3
