import pytest

from ardoise_graders.base.problems import BrokenFiles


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


def test_a_rubric_lists_criteria_that_are_worth_one_point_by_default(question_of):
    keys = "marked_by: staff\nrubric:\n  - {text: Names the *mean*, points: 1.5}\n  - Concludes"
    rubric = question_of("written", keys).rubric
    assert [(each.text.html, each.points) for each in rubric] == [
        ("Names the <em>mean</em>", 1.5),
        ("Concludes", 1),
    ]


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ("rubric: [Concludes]", "marked_by: staff"),
        ("marked_by: staff\nrubric: [{text: Concludes, points: 0}]", "points"),
        (f"marked_by: staff\nrubric: {list('abcdefghijklmnopqrstu')}", "20"),
    ],
    ids=["for nobody", "worthless", "too long"],
)
def test_a_rubric_that_cannot_be_used_is_an_error(question_of, keys, told):
    with pytest.raises(BrokenFiles, match=told):
        question_of("written", keys)
