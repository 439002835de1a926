import pytest
from werkzeug.datastructures import MultiDict

from ardoise_graders.base.id_mask import IdMask


@pytest.mark.parametrize(
    ("keys", "scores"),
    [
        ("answer: [0.8, 0.6]", {"4/5 3/5": 1, "-0,8 -0,6": 0, "0,8 0": 0}),
        ("answer: [1.6667, 16666.67]", {"5/3 ; 16 667": 1, "2 ; 16 667": 0}),
        ("answer: [1, 0]", {"1 1e-12": 1, "1 0,0005": 0}),
        ("answer: [1, 6.1e-17]", {"1 0": 1}),
        ("answer: [0.8, 0.6]\ncompare: up_to_sign", {"-0,8 -0,6": 1, "0,8 -0,6": 0, "4 3": 0}),
        (
            "answer: [3, 2]\ncompare: direction\ndecimals: 2",
            {"-6 -4": 1, "0,83 0,55": 1, "3e-20 2e-20": 1, "2 3": 0, "3 -2": 0, "0 0": 0, "1 0": 0},
        ),
        ("answer: [0, 5]\ncompare: direction", {"0 -1": 1, "0,01 1": 0}),
        (
            "answer: [3, 2]\ncompare: unit_vector\ndecimals: 2",
            {"0,83 0,55": 1, "-(3;2)/√13": 1, "3 2": 0.5, "0,55 0,83": 0, "0 0": 0},
        ),
        ("answer: [1, 2, 3, 4]\npartial_credit: true", {"1 2 3 5": 0.75, "4 3 2 1": 0}),
        ("answer: [1, 2]\npartial_credit: true\ncompare: up_to_sign", {"-1 2": 0.5, "-1 -2": 1}),
    ],
)
def test_scores(question_of, result_of, keys, scores):
    question = question_of("vector", keys)
    assert {typed: result_of(question, typed).score for typed in scores} == scores


def test_each_shortfall_of_a_unit_vector_is_named(question_of, result_of):
    question = question_of(
        "vector",
        """
        answer: [3, 2]
        compare: unit_vector
        mistakes: [{id: raw, answer: [3, 2]}, {id: swapped, answer: ['2/√13', '3/√13']}]
        """,
    )
    answers = ("3 2", "6 4", "-(2;3)/√13", "0 0", "0,83 0,55")
    parts = [result_of(question, typed).parts[0] for typed in answers]
    assert [(part.mistake, part.score) for part in parts] == [
        ("raw", 0.5),
        ("not_unit", 0.5),
        ("swapped", 0),
        ("zero_vector", 0),
        ("rounded", 0),
    ]


def test_wrong_answers_along_one_axis_are_grouped(question_of, result_of):
    question = question_of("vector", "answer: [3, 2]\ncompare: direction")
    first, second, other = (result_of(question, a).parts[0] for a in ("0 1", "0 -7", "1 1"))
    assert first.behaviour == second.behaviour != other.behaviour


@pytest.mark.parametrize(
    ("boxes", "refilled", "status"),
    [
        (["0,8", "3/5"], ["0,8", "3/5"], "graded"),
        (["0,8", ""], ["0,8", ""], "invalid"),
        (["", "1 2"], ["", "1 2"], "invalid"),
        (["", ""], ["", ""], "invalid"),
        (["(4/5 ; 0,6)", ""], ["4/5", "0,6"], "graded"),
        (["[4/5, 0.6]", ""], ["4/5", "0.6"], "graded"),
    ],
)
def test_a_form_is_stored_as_text_that_refills_it(question_of, result_of, boxes, refilled, status):
    question = question_of("vector", "answer: [0.8, 0.6]")
    form = MultiDict({"q-0": boxes[0], "q-1": boxes[1]})
    answer = question.from_form(form, "q", IdMask(b""))
    assert question.boxes(answer) == refilled
    assert result_of(question, answer).status == status


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ("answer: 3", "must be a list"),
        ("answer: []", "must be a list"),
        ("answer: [1, null]", "must be a list of numbers"),
        ("answer: [[1, 2], [3, 4]]", "cannot be read"),
        (f"answer: {[1] * 201}", "the limit is 200"),
        ("answer: [1, 2]\nmistakes: [{answer: [1, 2, 3]}]", "2 numbers are expected"),
        ("answer: [0, 0]\ncompare: direction", "no direction"),
        ("answer: [1, 1]\ncompare: unit_vector\ntolerance: 1", "no direction"),
        ("answer: [1, 2]\ncompare: direction\nmistakes: [{answer: [-2, -4]}]", "is inside"),
    ],
    ids=lambda text: text[:40],
)
def test_an_author_is_told_what_is_wrong(errors_of, keys, error):
    [found] = errors_of("vector", keys)
    assert error in found


@pytest.fixture
def checked_by(tmp_path):
    def checked_by(body, more=""):
        source = f"import numpy as np\ndef is_right(arguments, got, expected):\n    {body}\n{more}"
        (tmp_path / "item.py").write_text(source, "utf-8")
        return "answer: [1, 0]\ncheck: is_right\n"

    return checked_by


def test_a_checking_function_decides_but_never_passes_zero(checked_by, question_of, result_of):
    keys = checked_by("return np.isclose(got[1], 0) or (0.25 if got[0] else False)")
    question = question_of("vector", keys + "compare: direction")
    scores = [result_of(question, typed).score for typed in ("7 0", "1 1", "0 1", "0 0")]
    assert scores == [1, 0.25, 0, 0]


def test_a_checking_function_gets_the_variants_parameters(checked_by, question_of, result_of):
    keys = checked_by(
        "return got == expected or (arguments['pair'] == (1, 2) and got == [5, 5])",
        "def draw(rng):\n    return {'pair': (1, 2), 'n': int(rng.integers(99))}",
    )
    question = question_of("vector", keys + "variants: 2")
    assert [result_of(question, typed).score for typed in ("5 5", "5 6")] == [1, 0]


def test_a_checking_function_that_fails_is_our_fault(checked_by, question_of, result_of):
    question = question_of("vector", checked_by("return got[0] / (1 - got[1]) == 1"))
    result = result_of(question, "1 1")
    assert (result.status, result.score) == ("error", None)


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("return False", "refuses the answer"),
        ("return any(got)", "accepts this mistake"),
        ("return 'yes'", "Return True, False"),
        ("return got[1] / got[0] == 0", "ZeroDivisionError"),
    ],
)
def test_a_checking_function_is_tried_when_compiled(checked_by, errors_of, body, error):
    [found] = errors_of("vector", checked_by(body) + "mistakes: [{answer: [1, 1]}]")
    assert error in found
