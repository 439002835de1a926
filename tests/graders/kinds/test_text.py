import pytest

SCREE = """
    wildcards: true
    answer:
      - {text: '*not*', score: 0, say: Say what it is.}
      - '*scree*'
      - {text: bar chart, score: 0.5}
    mistakes:
      - {answer: '*elbow*', say: Look for it there.}
      - {answer: '*', say: Think of a slope.}
"""


@pytest.mark.parametrize(
    ("answer", "score", "words"),
    [
        ("A Scree plot", 1, ""),
        ("the scree with an elbow", 1, ""),
        ("not a scree", 0, "Say what it is."),
        ("bar  chart", 0.5, ""),
        ("elbow plot", 0, "Look for it there."),
        ("pie", 0, "Think of a slope."),
    ],
)
def test_the_first_entry_to_fit_decides(question_of, result_of, feedback_of, answer, score, words):
    question = question_of("text", SCREE)
    assert (result_of(question, answer).score, feedback_of(question, answer)) == (score, words)


def test_patterns_give_examples_that_can_be_checked(question_of, result_of):
    question = question_of("text", SCREE)
    named = [result_of(question, one.answer).parts[0].mistake for one in question.known_mistakes()]
    assert named == ["mistake_1", "mistake_2", "mistake_3"]
    assert result_of(question, question.right_answer()).score == 1


def test_a_key_that_looks_like_a_number_is_kept_as_written(question_of):
    assert question_of("text", "answer: 007").right_answer() == "007"


def test_wrong_answers_are_grouped_by_their_plain_spelling(question_of, result_of):
    question = question_of("text", "answer: scree")
    first, second, third = (result_of(question, text).parts[0] for text in ("Pie ", "pie", "bar"))
    assert first.behaviour == second.behaviour != third.behaviour


@pytest.mark.parametrize("answer", ["", " \u200b", "a" * 1001, 3, None, ["scree"]])
def test_a_blank_or_oversized_answer_is_unreadable(question_of, result_of, answer):
    assert result_of(question_of("text", SCREE), answer).status == "invalid"


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ("answer: où\nmistakes: [{answer: ou, say: Accent.}]", '4: "ou" is never reached'),
        ("answer: [{text: a, score: 0.5}]", "3: No answer earns full marks"),
    ],
)
def test_a_key_that_cannot_work_is_refused(errors_of, keys, error):
    assert error in "\n".join(errors_of("text", keys))


def test_words_that_yaml_would_take_for_values_stay_words(question_of, result_of):
    question = question_of("text", "answer: [NULL, 1.50, true]")
    assert [result_of(question, typed).score for typed in ("null", "1.50", "1.5")] == [1, 1, 0]


def test_a_number_from_solve_is_its_text(question_of, result_of, feedback_of, tmp_path):
    (tmp_path / "item.py").write_text(
        "def draw(rng):\n    return {'n': rng.random()}\n\n"
        "def solve(parameters):\n    return [5 / 2, 7, True], [(2.0, 'Not floored.')]\n"
    )
    question = question_of("text", "variants: 2")
    assert [result_of(question, typed).score for typed in ("2.5", "7", "True")] == [1, 1, 1]
    assert feedback_of(question, "2.0") == "Not floored."
