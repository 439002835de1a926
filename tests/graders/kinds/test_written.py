import pytest


def test_an_answer_for_staff_waits_with_no_score(question_of, result_of):
    question = question_of("written", "marked_by: staff")
    result = result_of(question, "Because the mean is not the spread.")
    assert (result.status, result.score, question.earns_points) == ("pending", None, True)


@pytest.mark.parametrize("answer", [" \n", None, "a" * 50_001], ids=["blank", "null", "long"])
def test_a_blank_or_oversized_answer_is_unreadable(question_of, result_of, answer):
    assert result_of(question_of("written", "marked_by: staff"), answer).status == "invalid"


@pytest.mark.parametrize("kind", ["written", "card", "lesson"])
def test_what_is_not_marked_earns_nothing_and_spends_no_attempt(question_of, result_of, kind):
    question = question_of(kind, "solution: Back.")
    assert not question.earns_points
    assert result_of(question, "An answer.").status == "invalid"
