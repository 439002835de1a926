"""`solutions/` holds a second solution of each exercise, by another method than its reference."""

import re
import runpy
import textwrap
from pathlib import Path

import numpy as np
import pytest

from ardoise_graders.grading import grade

SOLUTIONS = {path.stem: path for path in sorted((Path(__file__).parent / "solutions").glob("*.py"))}

EXAMS = np.transpose(
    [[33, 37, 34, 39, 41, 38, 40, 46, 45, 47], [31, 29, 33, 33, 32, 36, 40, 37, 40, 39]]
).tolist()
S = [[21, 12], [12, 14]]
FILMS = [
    [5, 4, 1, None, 2],
    [4, None, 1, 1, None],
    [1, 1, 5, 4, None],
    [None, 2, 4, 5, 3],
    [5, 5, None, 2, 3],
]
WORDS = {
    "roi": [0.8, 0.5, 0.3, 0],
    "reine": [0.7, 0.5, -0.3, 0.1],
    "homme": [0, 0.9, 0.3, 0.1],
    "femme": [0.1, 0.9, -0.3, 0],
    "prince": [0.6, 0.6, 0.3, 0],
    "pomme": [0, 0, 0, 1],
    "palais": [0.7, 0, 0, 0.1],
}
REPAIRS = {
    "mean": ("X.mean()", "X.mean(axis=0)"),
    "divisor": ("len(X)", "(len(X) - 1)"),
    "order": ("valeurs[:k], axes[:k]", "valeurs[::-1][:k], axes[::-1][:k]"),
}


def worked_code(version):
    return textwrap.dedent(re.search(r"(?s)\nsolution:.*?```python\n(.*?)```", version.markdown)[1])


@pytest.fixture(scope="module")
def exercises(compiled_course):
    return {item: one for item, one in compiled_course.versions.items() if one.kind == "code"}


@pytest.fixture(scope="module")
def worked(exercises, tmp_path_factory):
    """The functions of all worked solutions, by name."""
    functions = {}
    for item in sorted(exercises):
        path = tmp_path_factory.mktemp("worked") / "solution.py"
        path.write_text(worked_code(exercises[item]), "utf-8")
        functions = runpy.run_path(path) | functions
    return functions


def test_every_code_exercise_is_assigned_and_has_a_second_solution(exercises, assigned):
    assert set(SOLUTIONS) == set(exercises) <= assigned


@pytest.mark.parametrize("item", SOLUTIONS)
def test_worked_solution_earns_full_marks(exercises, sandbox, item):
    result = grade(exercises[item].variants[0].question, worked_code(exercises[item]), sandbox)
    assert result.score == 1, result


@pytest.mark.parametrize("item", SOLUTIONS)
def test_second_solution_earns_full_marks(exercises, sandbox, item):
    code = SOLUTIONS[item].read_text("utf-8")
    result = grade(exercises[item].variants[0].question, code, sandbox)
    assert result.score == 1, result


@pytest.mark.parametrize("item", SOLUTIONS)
def test_exercise_has_hints_and_each_function_its_mistakes(exercises, item):
    (variant,) = exercises[item].variants
    assert variant.hints
    assert all(len(function.mistakes) >= 3 for function in variant.question.parts)


@pytest.mark.parametrize(
    ("repaired", "mistake"),
    [
        ("", "nothing_repaired"),
        ("mean", "mean_repaired"),
        ("divisor", "divisor_repaired"),
        ("order", "order_repaired"),
        ("divisor order", "mean_left"),
        ("mean order", "divisor_left"),
        ("mean divisor", "order_left"),
        ("mean divisor order", None),
    ],
)
def test_each_stage_of_the_repair_is_recognised(exercises, sandbox, repaired, mistake):
    question = exercises["reparer-une-acp"].variants[0].question
    code = question.starter
    for fault in repaired.split():
        code = code.replace(*REPAIRS[fault])
    (part,) = grade(question, code, sandbox).parts
    assert (part.score, part.mistake) == (0 if mistake else 1, mistake)


@pytest.mark.parametrize(
    ("function", "arguments", "expected"),
    [
        ("covariance", [EXAMS], S),
        ("mise_a_jour", [[[4, None, 2], [0, -1, 3]], [1, 2, -1], 0.5], [0.8, -0.7692]),
        ("cosinus", [[3, 4], [4, 3]], 0.96),
        ("cosinus", [[1, 2, 2], [-2, 0, 0]], -0.3333),
        (
            "projeter",
            [EXAMS[:3], [40, 35], [[0.8, 0.6], [-0.6, 0.8]]],
            [[-8, 1], [-6, -3], [-6, 2]],
        ),
        ("reconstruire", [[[-8], [-6]], [40, 35], [[0.8, 0.6]]], [[33.6, 30.2], [35.2, 31.4]]),
        ("choisir_k", [[2.8437, 1.8439, 0.4211, 0.3278, 0.2965, 0.267], 0.9], 4),
        ("choisir_k", [[4.2, 2.6, 1.4, 0.6, 0.2], 0.9], 3),
        ("centrer_reduire", [[[1, 100], [2, 300], [3, 200]], [[4, 400]]], [[2, 2]]),
        ("parts_de_variance", [S, 1], [0.8571]),
        ("deflation", [S, 30, [0.8, 0.6]], [[1.8, -2.4], [-2.4, 3.2]]),
        (
            "blanchir",
            [[[-1.2345, 1.7418]], [0, 0], np.eye(2), [1.9441, 1.506]],
            [[-0.8854, 1.4193]],
        ),
    ],
)
def test_worked_solution_gives_the_figures_of_the_course(worked, function, arguments, expected):
    np.testing.assert_allclose(worked[function](*arguments), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("matrix", "steps", "expected"),
    [
        (S, 1, [29.985836, 0.785492, 0.618872]),
        (S, 2, [29.999606, 0.797613, 0.603170]),
        (S, 3, [29.999989, 0.799603, 0.600529]),
        (S, 50, [30, 0.8, 0.6]),
        ([[2, -2], [-2, 5]], 50, [6, -0.4472, 0.8944]),
        ([[4, 1, 0], [1, 3, -1], [0, -1, 2]], 3, [4.703134, 0.8511, 0.5107, -0.1216]),
        ([[2.4, -1.6], [-1.6, 2.4]], 5, [0.8, 0.7071, 0.7071]),
    ],
)
def test_power_iteration_gives_the_figures_of_the_course(worked, matrix, steps, expected):
    value, vector = worked["puissance_iteree"](matrix, steps)
    assert [value, *vector] == pytest.approx(expected, abs=5e-5)


def test_alternating_updates_predict_the_six_missing_ratings(worked):
    ratings = np.array(FILMS, dtype=float)
    mean, gaps = np.nanmean(ratings), np.isnan(ratings)
    centred, films = np.where(gaps, None, ratings - mean), [1] * 5
    for _ in range(50):
        users = worked["mise_a_jour"](centred.tolist(), films, 0.1)
        films = worked["mise_a_jour"](centred.T.tolist(), users, 0.1)
    expected = [1.5724, 4.5829, 2.6589, 3.4770, 1.7918, 1.1796]
    assert mean + np.outer(users, films)[gaps] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("roi homme femme", "reine"),
        ("roi prince femme", "reine"),
        ("roi homme prince", "palais"),
        ("pomme roi palais", "reine"),
        ("reine femme homme", "prince"),
    ],
)
def test_analogies_are_those_of_the_course(worked, query, expected):
    assert worked["analogie"](*query.split(), WORDS) == expected
