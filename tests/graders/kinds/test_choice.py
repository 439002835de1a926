import pytest

SINGLE = """
    options:
      - {id: a, text: Trace, correct: true, say: Well seen.}
      - {id: b, text: Rank, say: That counts axes.}
      - {id: c, text: Sum, weight: 0.5}
      - {id: d, text: Norm, weight: -0.5}
"""
SEVERAL = """
    options:
      - {id: a, text: Two, correct: true}
      - {id: b, text: Three, correct: true, say: The first odd prime.}
      - {id: c, text: Five, correct: true}
      - {id: d, text: Four, say: It is even.}
      - {id: e, text: Nine, say: It is a square.}
"""
WEIGHTED = """
    options:
      - {id: a, text: A, weight: 0.33333}
      - {id: b, text: B, weight: 0.33333}
      - {id: c, text: C, weight: 0.33333}
      - {id: d, text: D, weight: -0.33333}
      - {id: e, text: E, weight: 0}
"""


@pytest.mark.parametrize(
    ("keys", "scores"),
    [
        (SINGLE, {"a": 1, "b": 0, "c": 0.5, "d": 0, "": None, "ab": None, "z": None}),
        (SEVERAL, {"cab": 1, "ab": 2 / 3, "abcd": 0.5, "ad": 0, "abcde": 0, "": None, "aa": None}),
        (WEIGHTED, {"abc": 1, "ab": 2 / 3, "abd": 1 / 3, "ad": 0, "abcde": 0}),
        (SEVERAL + "    partial_credit: false", {"abc": 1, "ab": 0}),
        (SEVERAL + "    multiple: false", {"a": 1, "c": 1, "d": 0, "abc": None}),
    ],
)
def test_scores(question_of, result_of, keys, scores):
    question = question_of("choice", keys)
    assert {ids: result_of(question, list(ids)).score for ids in scores} == pytest.approx(scores)
    assert result_of(question, question.right_answer()).score == 1


def test_feedback_speaks_only_of_what_was_ticked(question_of, feedback_of):
    question = question_of("choice", SEVERAL)
    assert feedback_of(question, ["a", "d"]) == "“Four”: It is even."
    assert feedback_of(question, ["a"]) == "At least one right answer is not ticked."
    assert feedback_of(question, list("abcde")) == "Ticking everything earns nothing."


def test_overall_feedback_follows_the_score(question_of, feedback_of):
    remarks = "    say_right: Good.\n    say_partial: Nearly.\n    say_wrong: Reread."
    question = question_of("choice", SINGLE + remarks)
    said = [feedback_of(question, [option]) for option in "acd"]
    assert said == ["Well seen.\nGood.", "Nearly.", "Reread."]


def test_the_same_ticks_are_grouped_whatever_their_order(question_of, result_of):
    question = question_of("choice", SEVERAL)
    first, second, third = (result_of(question, list(ids)).parts[0] for ids in ("ad", "da", "ae"))
    assert first.behaviour == second.behaviour != third.behaviour


def test_an_answer_keeps_its_meaning_when_options_without_ids_move(question_of, result_of):
    answer = question_of("choice", "options: [{text: A, correct: true}, B]").right_answer()
    moved = question_of("choice", "options: [C, B, {text: A, correct: true}]")
    reworded = question_of("choice", "options: [{text: D, correct: true}, B]")
    assert result_of(moved, answer).score == 1
    assert result_of(reworded, answer).status == "invalid"


def test_numbers_and_booleans_are_shown_as_written(question_of):
    question = question_of("choice", "options: [{text: 1.50, correct: true}, 007, True]")
    assert [option.text.html for option in question.options] == ["1.50", "007", "True"]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("[A, B]", "No option is right"),
        ("[{text: A, weight: 0.5}, {text: B, weight: 0.3}, C]", "add up to 0.8"),
        ("[{text: A, correct: true, weight: -1}, {text: B, correct: true}]", "disagree"),
        ("[{text: A, correct: true}, A]", 'Two options read "A"'),
        ("[{text: A, corect: true}, B]", 'Did you mean "correct"?'),
        ("[{text: A, correct: true}, ' ']", "this text is empty"),
        ("[{text: A, weight: 0.5}, B]\nmultiple: false", "No option earns full marks"),
    ],
)
def test_a_choice_that_cannot_be_graded_fairly_is_refused(errors_of, options, error):
    assert error in "\n".join(errors_of("choice", f"options: {options}"))


def test_an_id_written_as_a_number_can_be_sent_as_one(question_of, result_of):
    question = question_of("choice", "options: [{id: 0, text: 'null', correct: true}, NULL]")
    assert [option.text.text for option in question.options] == ["null", "NULL"]
    assert [result_of(question, [id]).score for id in (0, "0", False)] == [1, 1, None]


def test_a_lone_option_is_counted_in_plain_words(errors_of):
    assert errors_of("choice", "options: [A]") == [
        '3: "options" needs at least 2 entries, but has 1.'
    ]
