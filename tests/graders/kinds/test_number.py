import pytest

from ardoise_graders.base.results import verdict


@pytest.mark.parametrize(
    ("keys", "right", "wrong"),
    [
        ("answer: 1000", ["999", "1001"], ["998.99", "1001.01", "-1000"]),
        ("answer: 0", ["1.2e-16", "-1e-9"], ["1e-8"]),
        ("answer: 1.6e-19", ["1,6×10^-19"], ["0"]),
        ("answer: 403.2079999999", ["403.208"], ["404"]),
        ("answer: 28.04\ntolerance: 0.01", ["28,03", "28,05"], ["28,0501", "28,0299"]),
        ("answer: '28,04'\ntolerance: '0,01'", ["28.05"], ["28.06"]),
        ("answer: 0.30000000000000004\ntolerance: 0.1", ["0.2", "0.4"], ["0.19"]),
        ("answer: '√2'\ntolerance: 0", ["2/√2", "2^0,5"], ["1,41421356"]),
        ("answer: -50\nrelative_tolerance: '2 %'", ["-49", "-51"], ["-48.9"]),
        ("answer: '6/7'\ndecimals: 2", ["0,86", "0,85", "0,857", "6/7"], ["0,84", "0,87", "0,9"]),
        ("answer: -0.857\ndecimals: 2", ["-0,86", "-0,85"], ["-0,84", "-0,87"]),
        ("answer: 0.851\ndecimals: 2", ["0,85"], ["0,86"]),
        ("answer: 29.999999999999996\ndecimals: 2", ["30"], ["29,99", "30,01"]),
        ("answer: 4\ninteger: true", ["4", "4,0", "√2*√8"], ["4.001", "3"]),
        (f"answer: {2**70}\ninteger: true", ["2^70"], ["2^70+1"]),
        ("answer: 85.71\nunit: '%'\ndecimals: 1", ["85,7", "85,7 %"], ["0,857 %"]),
        ("answer: 0.5\nunit: '%'", ["0,5 %"], ["50"]),
        ("answer: -8\ncompare: up_to_sign", ["8", "-8"], ["0"]),
        ("answer: 163.13\ncompare: axis\ndecimals: 1", ["-16,9°", "-16,8", "343,1"], ["16,9"]),
        ("answer: 0\ncompare: axis\ntolerance: 0.5", ["179,5", "-0,5", "360"], ["90", "179"]),
        ("answer: 2\nalternatives: [{answer: -3, tolerance: 1}]", ["2", "-4"], ["3"]),
    ],
)
def test_what_is_accepted(question_of, result_of, keys, right, wrong):
    question = question_of("number", keys)
    scores = {typed: result_of(question, typed).score for typed in right + wrong}
    assert scores == dict.fromkeys(right, 1) | dict.fromkeys(wrong, 0)
    assert result_of(question, question.right_answer()).score == 1


def test_a_verdict_has_the_reading_and_names_the_mistake(question_of, result_of):
    question = question_of(
        "number", "answer: 15\nmistakes: [{id: det, answer: 14, score: 0.25, say: 'No.'}]"
    )
    part = {"name": "answer", "score": 0.25, "outcome": "wrong", "message": "No.", "mistake": "det"}
    assert verdict(result_of(question, "λ = 28/2"), "en") == {
        "status": "graded",
        "score": 0.25,
        "parts": [part],
        "reading": 14,
    }


def test_an_unreadable_answer_has_no_score(question_of, result_of):
    result = result_of(question_of("number", "answer: 10"), "1O")
    assert (result.status, result.score) == ("invalid", None)


def test_near_misses_are_nested_bands(question_of, result_of):
    question = question_of(
        "number",
        """
        answer: 1822
        tolerance: 0
        mistakes:
          - {answer: 1822, tolerance: 2, score: 0.5}
          - {answer: 1822, tolerance: 5, score: 0.25}
        """,
    )
    assert [result_of(question, n).score for n in (1822, 1820, 1827, 1828)] == [1, 0.5, 0.25, 0]
    caught = [result_of(question, one.answer).parts[0].mistake for one in question.known_mistakes()]
    assert caught == ["mistake_1", "mistake_2"]


def test_feedback_falls_back_on_the_authors(question_of, feedback_of):
    question = question_of("number", "answer: 0.8571\nsay_right: Yes\nsay_wrong: Again")
    assert feedback_of(question, "0.857") == "Yes"
    assert feedback_of(question, "0.86") == "This is rounded too much. Keep more digits."
    assert feedback_of(question, "0.88") == feedback_of(question, "1") == "Again"


def test_wrong_answers_that_agree_are_grouped(question_of, result_of):
    question = question_of("number", "answer: 5")
    first, second, other = (result_of(question, a).parts[0] for a in ("1/3", "0,33333", "0,4"))
    assert first.behaviour == second.behaviour != other.behaviour


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ("", "Précision\u00a0: 0,1\u00a0% (chiffres significatifs à garder\u00a0: 4)."),
        ("tolerance: 0.01", "Précision\u00a0: ±\u00a00,01."),
        ("decimals: 2", "Arrondissez à 2 décimales."),
        ("integer: true", "Nombres entiers uniquement."),
    ],
)
def test_students_are_told_the_precision_whatever_the_key(question_of, keys, told):
    for answer in (0, 15):
        [message] = question_of("number", f"answer: {answer}\n{keys}").instructions()
        assert message.to("fr").text == told


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ("answer: 15\ntolerance: 1\nmistakes:\n  - {answer: 14}", "6: The mistake 14 is inside"),
        ("answer: 15\ntolerance: 2\nmistakes: [{answer: 15, tolerance: 1}]", "is inside"),
        ("answer: 10\ncompare: axis\nmistakes: [{answer: 190}]", "is inside"),
        ("answer: 1\nmistakes: [{id: a, answer: 2}, {id: a, answer: 3}]", 'the id "a"'),
        ("answer: 1\nmistakes: [{answer: deux}]", '4: "answer" cannot be read'),
        ("answer: true", "must be a number"),
        ("answer:", "answer"),
        ("answer: [1, 2]", "must be a number"),
        ("answer: .nan", "finite"),
        ("answer: 1\ntolerance: -1", "4: A tolerance cannot be negative"),
        ("answer: 1\ntolerance: 1%", '"relative_tolerance"'),
        ("answer: 1\nrelative_tolerance: 5", "share"),
        ("answer: 1\ntolerance: 0\ndecimals: 0", "only one"),
        ("answer: 1.5\ninteger: true", "not whole"),
        ("answer: 1\ncompare: direction", "value, up_to_sign, axis"),
        ("answer: 1\ncheck: is_right", ".py file"),
    ],
)
def test_an_author_is_told_what_is_wrong(errors_of, keys, error):
    [found] = errors_of("number", keys)
    assert error in found
