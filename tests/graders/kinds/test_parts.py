import pytest

THREE = """
    parts:
      - {id: trace, type: number, answer: 15, mistakes: [{answer: 14, say: The determinant.}]}
      - {id: axis, type: vector, label: v₁, weight: 2, answer: [3, 2], compare: direction}
      - {id: name, type: text, answer: 007}
"""
RIGHT = {"trace": "15", "axis": "(3 ; 2)", "name": "007"}


@pytest.fixture
def three(question_of):
    return question_of("parts", THREE)


def test_parts_are_weighted_and_named_by_their_labels(three, result_of):
    result = result_of(three, RIGHT | {"trace": "14"})
    assert result.score == 0.75
    assert [(part.name, part.score) for part in result.parts] == [("a", 0), ("v₁", 1), ("c", 1)]
    assert result.parts[0].message.to("en").text == "The determinant."
    assert result.reading == {"a": 14, "v₁": [3, 2]}


@pytest.mark.parametrize("blank", [{}, {"axis": " "}, {"axis": None}])
def test_a_blank_part_costs_only_its_own_points(three, result_of, blank):
    result = result_of(three, {"trace": "15", "name": "007"} | blank)
    assert (result.score, result.parts[1].outcome) == (0.5, "missing")


def test_an_unreadable_part_is_named_and_holds_back_the_rest(three, result_of):
    result = result_of(three, RIGHT | {"axis": "(3 ; "})
    assert result.status == "invalid"
    assert result.message.to("en").text.startswith("Part v₁: ")


@pytest.mark.parametrize("answer", [{}, {"trace": ""}, RIGHT | {"other": "1"}, ["15"], "15"])
def test_an_empty_or_foreign_answer_is_unreadable(three, result_of, answer):
    assert result_of(three, answer).status == "invalid"


def test_a_part_for_staff_leaves_the_whole_pending(question_of, result_of):
    question = question_of("parts", THREE + "      - {id: why, type: written, marked_by: staff}")
    result = result_of(question, RIGHT | {"why": "Because."})
    assert (result.status, result.score, len(result.parts)) == ("pending", None, 3)
    assert result_of(question, RIGHT).score == 0.8
    assert question.right_answer() is None


def test_a_self_checked_part_has_no_weight(question_of, result_of):
    question = question_of("parts", THREE + "      - {id: why, type: written}")
    assert result_of(question, RIGHT | {"why": "Because."}).score == 1
    assert not question_of("parts", "parts: [{id: why, type: written}]").earns_points


@pytest.mark.parametrize(
    ("part", "error"),
    [
        ("id: b\n  type: number\n  answer: 1\n  tolerence: 1", '8: "tolerence": a number part'),
        ("id: b\n  type: number\n  answer: 1\n  tolerence: 1", 'did you mean "tolerance"?'),
        ("id: b\n  type: number", '5: "answer" is missing'),
        ("id: b\n  type: choice\n  options:\n  - A\n  - {text: B, weight: 3}", '9: "weight"'),
        ("id: b\n  type: choice\n  options: [A, B]", "7: No option is right"),
        ("id: b\n  type: code", '6: "type" should be'),
        ("id: a\n  type: text\n  answer: x", '5: The id "a" is used twice'),
    ],
)
def test_a_fault_in_a_part_is_reported_at_its_own_line(errors_of, part, error):
    keys = f"parts:\n- {{id: a, type: text, answer: x}}\n- {part}"
    assert error in "\n".join(errors_of("parts", keys))


def test_the_faults_of_all_parts_are_reported_at_once(errors_of):
    broken = "type: choice, options: [A, B]"
    assert len(errors_of("parts", f"parts:\n- {{id: a, {broken}}}\n- {{id: b, {broken}}}")) == 2
