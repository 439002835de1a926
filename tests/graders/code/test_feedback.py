import sys

import pytest

from ardoise_graders.base.results import verdict

MEAN = """
    def series(rng, size):
        return (rng.integers(-9, 10, size).tolist(),)

    @reference(examples=[([1, 2, 6],)], inputs=series, keeps_arguments=True)
    def mean(values):
        return sum(values) / len(values)

    @mistake(mean, "`//` truncates.")
    def floor_division(values):
        return sum(values) // len(values)
"""


@pytest.fixture(scope="module")
def mean(exercise):
    return exercise(MEAN)


@pytest.fixture(scope="module")
def table(exercise):
    return exercise("""
        @reference(cases=[(1, 2), (2, 3), (3, 3)])
        def table(m, n):
            return [[(3 * i + j + 1) / 7 for j in range(n)] for i in range(m)]
    """)


def test_the_verdict_has_the_public_form(exercise):
    halves = exercise(MEAN.replace("inputs=series", "cases=[([0, 1],), ([1, 2, 4],)]"))
    result = halves.grade("def mean(v): return sum(v) // len(v)")
    assert verdict(result, "fr") == {
        "status": "graded",
        "score": 0.0,
        "parts": [
            {
                "name": "mean",
                "score": 0.0,
                "outcome": "wrong",
                "message": "`//` truncates.",
                "mistake": "floor_division",
                "counterexample": {"arguments": [[0, 1]], "expected": 0.5, "got": 0},
            }
        ],
    }


def test_the_counterexample_is_the_smallest_and_repeats_in_a_free_run(mean):
    code = "def mean(v): return sum(v[:3]) / len(v)"
    call = mean.part(code).counterexample
    assert len(call.arguments[0].value.data) == 4
    assert mean.run(code, call.source).calls[0].got.data == call.got.data


def test_a_mistake_that_fits_only_some_cases_is_not_named(mean):
    part = mean.part("def mean(v): return sum(v) // len(v) if len(v) < 6 else 99")
    assert (part.outcome, part.mistake) == ("wrong", None)


@pytest.mark.parametrize(
    ("body", "pattern", "words"),
    [
        ("return T.T", "transposed", "transposed"),
        ("return T.ravel()", "wrong_shape", "a list of length 2 instead of a 1×2 array"),
        ("return T.sum()", "wrong_shape", "a number instead of"),
        ("return T * 2.5", "constant_factor", "2.5 times"),
        ("return -T", "constant_factor", "wrong sign"),
        ("return T.round(3)", "rounded", "rounded"),
        ("return np.trunc(T * 100) / 100", "rounded", "rounded"),
        ("return T * np.nan", "nan", "`nan`"),
        ("print(T)", "printed_not_returned", "prints its result"),
        ("print('hello')", "nothing_returned", "returns nothing"),
        ("return str(T)", "wrong_type", "a string instead of"),
        ("return (row for row in T)", "wrong_type", "`generator`"),
        ("return T * m", None, "not the expected one"),
        ("return T + 1", None, "not the expected one"),
        ("return T.T if m < 3 else T", "wrong_shape", "2×1 array"),
        ("return T.round(3) if m < 3 else T", None, "not the expected one"),
        ("return T * 2 if m < 3 else T", None, "not the expected one"),
    ],
)
def test_patterns_need_no_author_and_must_fit_every_case(table, body, pattern, words):
    right = "np.array([[(3 * i + j + 1) / 7 for j in range(n)] for i in range(m)])"
    part = table.part(f"import numpy as np\ndef table(m, n):\n T = {right}\n {body}")
    assert part.mistake == pattern
    assert words in part.message.to("en").text


@pytest.mark.parametrize(
    ("result", "pattern"),
    [("[x, 1.0], x / 3", "swapped_pair"), ("x / 6, [x, 1.0]", "constant_factor")],
)
def test_patterns_look_into_a_pair(exercise, result, pattern):
    pair = exercise("""
        @reference(cases=[(1.0,), (2.0,)], compare=(Close(), UpToSign()))
        def f(x): return x / 3, [x, 1.0]
    """)
    assert pair.part(f"def f(x): return {result}").mistake == pattern


def test_changed_arguments_fail_only_where_the_author_says(mean, total):
    assert mean.part("def mean(v): v.sort(); return sum(v) / len(v)").mistake == "changed_arguments"
    assert total.grade("def total(xs): xs.reverse(); return sum(xs)").score == 1


def test_only_the_entries_that_differ_are_marked(table):
    code = "def table(m, n): return [[(3*i + j + 1) / 7 + i*j for j in range(n)] for i in range(m)]"
    call = table.part(code).counterexample
    for shown in (call.got, call.expected):
        marks = [[cell.differs for cell in row] for row in shown.blocks[0].rows]
        assert marks == [[False, False, False], [False, True, True]]


@pytest.mark.parametrize(
    ("statement", "english", "french"),
    [
        ("1 / 0", "divides by zero", "divise par zéro"),
        ("xs[9]", "out of range", "sort des bornes"),
        ("somme", "`somme` is not defined", "`somme` n’est pas défini"),
        ("xs.sort()[0]", "is `None`", "vaut ici `None`"),
        ("np.ones(2) + np.ones(3)", "shapes", "dimensions"),
        ("np.ones(2).sum(axis=1)", "shapes", "dimensions"),
        ("v = np.arange(2); v -= 0.5", "`dtype=float`", "tableau d’entiers"),
        ("np.linalg.inv(np.zeros((2, 2)))", "LinAlgError", "LinAlgError"),
        ("from numpy import nothing", "import fails", "import échoue"),
        ("import pandas", "not available", "pas disponible"),
    ],
)
def test_an_exception_gives_the_students_line_and_none_of_our_paths(
    total, statement, english, french
):
    result = total.grade(f"import numpy as np\ndef total(xs):\n\n {statement}")
    (part,) = result.parts
    assert (part.outcome, part.line) == ("exception", 4)
    assert english in part.message.to("en").text
    assert french in part.message.to("fr").text
    assert part.counterexample.arguments[0].value.data == [1, 2]
    for path in (sys.prefix, sys.base_prefix, "site-packages", "ardoise"):
        assert path not in result.model_dump_json()


def test_a_wrong_signature_points_at_the_definition(total):
    part = total.part("\n# note\ndef total(): return 0")
    assert part.line == 2
    assert "arguments than it takes" in part.message.to("en").text


def test_input_at_the_top_level_fails_a_run_and_a_submission_alike(total):
    code = "def total(xs): return sum(xs)\nn = input()"
    part, run = total.part(code), total.run(code)
    assert (part.outcome, part.line, run.raised.line) == ("exception", 2, 2)
    assert part.message.to("en").text.startswith("Line 2. Nobody can answer `input()`")


def test_a_missing_function_is_named(total):
    part = total.part("def somme(xs): return sum(xs)")
    assert part.outcome == "missing"
    assert "`total`" in part.message.to("en").text


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("x = 1\ny = ’a’", 2, "“’” comes from a word processor"),
        ("x\u00a0= 1", 1, "no-break"),
        ("x = 1 − 2", 1, "Replace it with `-`"),
        ("def f()\n pass", 1, "colon"),
        ("def f():\n\tx = 1\n        y = 2", 3, "tabs and spaces"),
        ("x = (1,\n2", 1, "never closed"),
        ("return 1", 1, "outside any function"),
        ("x = 1\0", None, "invisible character"),
        ("x = " + "-" * 50_000 + "1", None, "nested too deep"),
        ("#" * 100_001, None, "longer than 100000"),
        (" \n", None, "no code"),
    ],
    ids=lambda value: str(value)[:20].encode("unicode_escape").decode(),
)
def test_code_that_does_not_compile_is_invalid(total, code, line, words):
    result = total.grade(code)
    assert (result.status, result.score) == ("invalid", None)
    assert line in (None, result.line)
    assert words in result.message.to("en").text


@pytest.mark.parametrize(
    "code",
    [
        "\ufeffdef total(xs):\r\n\treturn sum(xs)\r\n",
        "def total(xs):\r return sum(xs)\r",
        "# -*- coding: latin-1 -*-\ndef total(xs): return sum(xs) * len('é')",
        "def total(xs): return sum(xs) * len('’\u00a0') // 2",
        "def total(xs): return sum(xs)\nif __name__ == '__main__': input()",
        "import sys\ndef total(xs):\n print('\\0\\ud800'); sys.stdout.buffer.write(b'\\xff')\n"
        " return sum(xs)",
        "import sys\ndef total(xs): sys.stdout.close(); return sum(xs)",
        "total = sum",
    ],
)
def test_right_code_passes_however_it_was_saved_or_prints(total, code):
    assert total.grade(code).score == 1
    assert "\\u0000" not in total.run(code).model_dump_json()


def test_a_free_run_shows_prints_and_no_expected_value_for_own_arguments(total):
    run = total.run("print('top')\ndef total(xs): print(xs); return 7", "total(np.arange(2))")
    (call,) = run.calls
    assert (run.printed, call.printed, call.got.data, call.expected) == (
        "top\n",
        "[0 1]\n",
        7,
        None,
    )


def test_a_mistyped_call_is_explained(total):
    call = total.run("def total(xs): return 7", "total([1, 2)").calls[0]
    assert "not valid Python" in call.raised.explanation.to("en").text


def test_like_wrong_answers_share_a_behaviour(total):
    codes = ["max(xs)", "float(sorted(xs)[-1])", "min(xs)"]
    first, second, third = (total.part(f"def total(xs): return {c}").behaviour for c in codes)
    assert first == second != third


def test_a_drawing_is_computed_from_the_students_own_function(exercise):
    drawn = exercise(MEAN, "drawing: {figure: figure.js, compute: '{\"m\": mean([1, 2])}'}\n")
    assert drawn.question.drawing.expected == {"m": 1.5}
    assert drawn.run("def mean(v): return max(v)").drawing == {"m": 2}
