import pytest

KEY = "answer: [[1, 2], [3, 4]]\n"


@pytest.mark.parametrize(
    ("keys", "scores"),
    [
        ("", {"1 2; 3 4": 1, "1 3; 2 4": 0, "1 2 3 4": None}),
        ("compare: up_to_sign", {"-1 -2; -3 -4": 1, "-1 2; -3 4": 0}),
        ("compare: columns_up_to_sign", {"-1 2; -3 4": 1, "-1 -2; 3 4": 0}),
        ("compare: direction", {"2 4; 6 8": 1, "2 2; 6 4": 0, "0 0; 0 0": 0}),
        ("partial_credit: true", {"1 3; 2 4": 0.5}),
    ],
)
def test_scores(question_of, result_of, keys, scores):
    question = question_of("matrix", KEY + keys)
    assert {typed: result_of(question, typed).score for typed in scores} == scores


def test_partial_credit_does_not_say_which_entries_are_right(question_of, result_of, feedback_of):
    question = question_of("matrix", KEY + "partial_credit: true")
    assert feedback_of(question, "1 2; 3 9") == "Right entries: 3 of 4."
    assert result_of(question, "1 2; 3 9").reading == [[1, 2], [3, 9]]


def test_the_key_and_the_mistakes_refill_the_grid(question_of):
    question = question_of("matrix", KEY + "mistakes: [{answer: '[1 3; 2 4]'}]")
    [mistake] = question.known_mistakes()
    assert question.boxes(question.right_answer()) == ["1", "2", "3", "4"]
    assert question.boxes(mistake.answer) == ["1", "3", "2", "4"]


@pytest.mark.parametrize(
    ("answer", "error"),
    [("[1, 2]", "must be rows"), ("[[1, 2], [3]]", "Row 2"), ("[[1, 2], [3, x]]", "Entry 2")],
)
def test_an_author_is_told_what_is_wrong(errors_of, answer, error):
    [found] = errors_of("matrix", f"answer: {answer}")
    assert error in found
