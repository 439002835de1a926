import re
from datetime import timedelta

import pytest

from ardoise.base.errors import Forbidden, Refused
from ardoise.coursework.actions import (
    change_variant,
    next_hint,
    reveal_solution,
    run_freely,
    save_draft,
)
from ardoise.coursework.history import history, view_submission
from ardoise.coursework.item_state import open_item


@pytest.fixture
def ada(site, people, at):
    """`ada(action, path, ...)` acts as that student."""
    return lambda action, path, *rest: action(site, people["ada"], at(path), *rest)


def double_of(item_state):
    return str(2 * int(re.search(r"\d+", item_state.variant.statement.text)[0]))


def test_a_draft_is_kept_as_typed_for_one_student_and_assignment(site, people, at, ada):
    ada(save_draft, "homework/mean", "1,2 \r\n")
    assert ada(open_item, "homework/mean").draft == "1,2 \r\n"
    assert ada(open_item, "practice/mean").draft is None
    assert open_item(site, people["bob"], at("homework/mean")).draft is None


def test_a_closed_item_can_be_read_but_not_changed(ada, clock):
    clock.now += timedelta(days=30)
    assert ada(open_item, "homework/trace").refusal == "closed"
    with pytest.raises(Refused):
        ada(save_draft, "homework/trace", "15")


def test_a_free_run_stores_and_spends_nothing(ada):
    source = "def mean(values):\n    return 3.0\n"
    assert [call.passed for call in ada(run_freely, "homework/mean", source).calls] == [True]
    assert ada(run_freely, "homework/mean", source, "mean([])").calls[0].got.data == 3
    assert ada(open_item, "homework/mean").attempts_left == 2
    assert ada(history, "homework/mean").submissions == ()


def test_hints_come_one_at_a_time_and_stay(ada):
    assert ada(open_item, "homework/trace").help.hints == ()
    assert [len(ada(next_hint, "homework/trace").help.hints) for _ in range(3)] == [1, 2, 2]
    assert ada(open_item, "homework/trace").help.hints[0].text == "Look at the diagonal."


def test_a_practice_solution_comes_after_a_try(ada, send):
    with pytest.raises(Forbidden):
        ada(reveal_solution, "practice/double")
    send("ada", "practice/double", "1")
    assert ada(open_item, "practice/double").help.solution is None
    assert "Twice" in ada(reveal_solution, "practice/double").help.solution.text


@pytest.mark.parametrize("path", ["homework/mean", "practice/mean"])
def test_a_homework_solution_waits_for_the_close_in_practice_too(ada, send, clock, path):
    send("ada", path, "def mean(values):\n    return sum(values) / len(values)\n")
    assert not ada(open_item, path).help.offers_solution
    clock.now += timedelta(days=30)
    assert ada(reveal_solution, path).help.solution


def test_an_exam_gives_no_hint_solution_or_mark(ada, send, clock):
    send("ada", "exam/determinant", "14")
    clock.now += timedelta(days=30)
    item_state = ada(open_item, "exam/determinant")
    assert (item_state.help.hints_left, item_state.mark.sent, item_state.mark.score) == (0, 1, None)
    assert ada(history, "exam/determinant").submissions[0].result is None
    for action in (next_hint, reveal_solution, change_variant):
        with pytest.raises(Forbidden):
            ada(action, "exam/determinant")


def test_a_new_variant_leaves_past_submissions_their_numbers(site, people, ada, send):
    first = ada(next_hint, "practice/double")
    sent = send("ada", "practice/double", double_of(first), stamp=first.stamp)
    second = ada(change_variant, "practice/double")
    assert double_of(second) != double_of(first)
    assert (second.draft, second.help.hints, second.mark.points) == (None, (), 1)
    assert view_submission(site, people["ada"], sent.id).variant == first.variant


def test_an_answer_to_other_numbers_is_not_graded(ada, send):
    stale = ada(open_item, "practice/double")
    ada(change_variant, "practice/double")
    with pytest.raises(Refused, match="variant_changed"):
        send("ada", "practice/double", double_of(stale), stamp=stale.stamp)


def test_each_student_has_a_id_mask_of_their_own(site, people, at, ada):
    bobs = open_item(site, people["bob"], at("homework/trace")).id_mask
    assert ada(open_item, "homework/trace").id_mask == ada(open_item, "homework/trace").id_mask
    assert ada(open_item, "homework/trace").id_mask != bobs
