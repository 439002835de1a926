from itertools import permutations

import pytest
from werkzeug.datastructures import MultiDict

from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.items.compiler import compile_item

PIPELINE = {"H": "split", "M": "stats", "Z": "scale", "E": "eigen", "K": "choose-k", "T": "test"}
WITH_DISTRACTORS = """
    steps: [{id: b, text: Boil}, {id: d, text: Drink, after: b}]
    distractors: [{id: a, text: Add salt, say: Not in tea.}, {id: c, text: Chill}]
"""
TWINS = """
    in_order: true
    steps: [{id: a, text: Stir}, {id: b, text: Bake}, {id: c, text: Stir}, {id: d, text: Serve}]
"""


@pytest.fixture(scope="module")
def pipeline(bundled_course, sandbox):
    path = bundled_course / "a-acp" / "pipeline-sans-fuite.md"
    return compile_item(path, sandbox).variants[0].question


def steps(letters):
    return [PIPELINE[letter] for letter in letters]


def test_four_pipelines_are_right_and_every_leak_earns_nothing(pipeline, result_of):
    scores = {"".join(o): result_of(pipeline, steps(o)).score for o in permutations(PIPELINE)}
    right = {order for order, score in scores.items() if score == 1}
    assert right == {"HMZEKT", "HKMZET", "HMKZET", "HMZKET"}
    assert {score for order, score in scores.items() if order[0] + order[-1] != "HT"} == {0}
    assert scores["HMEZKT"] == pytest.approx(4 / 6)


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ("MHZEKT", "mis de côté"),
        ("MZEKT", "mis de côté"),
        ("HMZETK", "choisir $k$ après"),
        ("HMEZKT", "Les unités diffèrent"),
    ],
)
def test_feedback_gives_the_broken_rule_in_the_authors_words(pipeline, feedback_of, order, words):
    assert words in feedback_of(pipeline, steps(order), "fr")


def test_leaving_out_what_a_fatal_rule_needs_earns_nothing(pipeline, result_of):
    assert result_of(pipeline, steps("MZEKT")).score == 0


def test_each_rule_has_an_order_that_shows_it(pipeline, result_of):
    mistakes = list(pipeline.known_mistakes())
    named = [result_of(pipeline, mistake.answer).parts[0].mistake for mistake in mistakes]
    assert named == [mistake.name for mistake in mistakes]
    assert len(set(named)) == 5


def test_orders_with_the_same_fault_are_grouped(pipeline, result_of):
    first, second, third = (
        result_of(pipeline, steps(order)).parts[0].behaviour
        for order in ("HMEZKT", "HKMEZT", "MHZEKT")
    )
    assert first == second != third


@pytest.mark.parametrize(
    ("answer", "score", "words"),
    [
        ("bd", 1, ""),
        ("bdac", 0, "Not in tea."),
        ("bdc", 0.5, "“Chill” does not belong here."),
        ("b", 0.5, "At least one step is missing."),
        ("db", 0, "“Boil” must come before “Drink”."),
    ],
)
def test_each_fault_costs_and_is_named(question_of, result_of, feedback_of, answer, score, words):
    question = question_of("ordering", WITH_DISTRACTORS)
    assert result_of(question, list(answer)).score == score
    assert feedback_of(question, list(answer)) == words


def test_steps_with_the_same_text_are_interchangeable(question_of, result_of):
    question = question_of("ordering", TWINS)
    assert result_of(question, list("cbad")).score == 1
    for order in map("".join, permutations("abcd")):
        swapped = order.translate(str.maketrans("ac", "ca"))
        assert result_of(question, list(order)) == result_of(question, list(swapped))


def test_a_distractor_that_reads_like_a_step_stands_for_it(question_of, result_of):
    question = question_of("ordering", TWINS + "    distractors: [{id: x, text: Bake}]")
    assert result_of(question, list("axcd")).score == 1
    assert result_of(question, list("axbcd")).score == 0.75


@pytest.mark.parametrize("keys", [WITH_DISTRACTORS, TWINS])
def test_the_starting_order_is_never_right(question_of, result_of, keys):
    question, starts = question_of("ordering", keys), set()
    needed = question.right_answer()
    for student in range(100):
        id_mask = IdMask(bytes([student]))
        start = id_mask.reveal([row.token for row in question.rows(None, id_mask)], "abcd")
        assert result_of(question, [step for step in start if step in needed]).score < 1
        starts.add(tuple(start))
    assert len(starts) > 5


def test_a_shared_position_is_unreadable_and_is_shown_again(question_of, feedback_of):
    question, id_mask = question_of("ordering", WITH_DISTRACTORS), IdMask(b"student")
    ranks = {id_mask.token(step): rank for step, rank in {"b": 1, "d": 1, "c": 2}.items()}
    form = MultiDict({f"q-{token}": str(rank) for token, rank in ranks.items()})
    answer = question.from_form(form, "q", id_mask)
    assert "same position" in feedback_of(question, answer)
    assert {row.token: row.rank for row in question.rows(answer, id_mask) if row.rank} == ranks


@pytest.mark.parametrize("answer", [[], ["b", "b"], ["b", "z"], "bd", [1, 2], None, {"b": 1}])
def test_what_is_not_a_list_of_distinct_steps_is_unreadable(question_of, result_of, answer):
    assert result_of(question_of("ordering", WITH_DISTRACTORS), answer).status == "invalid"


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ("steps: [{id: a, text: A, after: b}, {id: b, text: B, after: a}]", '"a" before "b"'),
        ("steps: [{id: a, text: A, after: a}, B]", "No order is right"),
        ("steps: [A, B]", "Every order of these steps is right"),
        ("in_order: true\nsteps: [A, A]", "Every order of these steps is right"),
        ("steps:\n- {id: boil, text: A}\n- {text: B, after: [boill]}", '5: No step has the id "b'),
        ("in_order: true\nsteps:\n- {id: a, text: A}\n- {id: a, text: B}", '6: The id "a" is used'),
        ("in_order: true\nsteps: [A, A, A, A, A, A, A, B]", "more than 720 ways"),
    ],
)
def test_an_ordering_that_cannot_be_graded_is_refused(errors_of, keys, error):
    assert error in "\n".join(errors_of("ordering", keys))
