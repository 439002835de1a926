import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.base.results import verdict

from tests.builders.notebooks import notebook

RIGHT = "total = sum(prices)\ncheapest = min(prices)\n"


@pytest.fixture(scope="module")
def basket(exercise):
    return exercise('''
        def series(rng, size):
            return (rng.integers(1, 50, size).tolist(),)

        @variables(examples=[([3, 1, 2],)], secret=[([31337, 8],)], inputs=series, draws=8,
                   cpu_seconds=0.3)
        def summary(prices):
            """`prices` is given."""
            return {"total": sum(prices), "cheapest": min(prices)}

        @mistake(summary, "Not the first.")
        def first(prices):
            return {"cheapest": prices[0]}
    ''')


def scores(result):
    return {part.name: part.score for part in result.parts}


def test_each_returned_name_is_a_part_with_its_own_counterexample(basket):
    result = basket.grade("total = sum(prices)\ncheapest = max(prices)")
    assert scores(result) == {"total": 1, "cheapest": 0}
    shown = verdict(result, "en")["parts"][1]["counterexample"]
    [prices] = shown["arguments"]
    assert (shown["expected"], shown["got"]) == (min(prices), max(prices))


@pytest.mark.parametrize(
    "setup",
    [
        "prices = [5, 6]",
        "prices: list = eval(input())",
        "with open('mine.txt') as file:\n    prices = file.read()",
        "n, prices = 2, [5, 6]",
        "if __name__ == '__main__':\n    prices = [5, 6]",
        "prices.clear()\nprices = [5, 6]",
        "import numpy as np\nnp.sum(prices)\nprices = np.ones(3)",
    ],
)
def test_where_the_code_sets_a_given_name_the_cases_value_holds(basket, setup):
    assert basket.grade(notebook("%matplotlib inline", setup, RIGHT)).score == 1


@pytest.mark.parametrize(
    "change", ["prices = sorted(prices)", "ordered = sorted(prices)\nprices = ordered"]
)
def test_the_code_may_transform_a_given_value(basket, change):
    assert basket.grade(f"{change}\ntotal = sum(prices)\ncheapest = prices[0]").score == 1


def test_given_names_can_be_swapped_and_corrected(exercise):
    item = exercise("""
        @variables(cases=[(1, 2), (3, -4)], compare={"a": Exact()})
        def swap(a, b):
            return {"a": max(b, 0), "b": a}
    """)
    assert item.grade("a = 7\nb = a + 1\nt = a\na = b\nb = t\nif a < 0:\n    a = 0").score == 1


def test_an_exception_costs_only_the_variables_that_were_not_finished(basket):
    result = basket.grade("total = sum(prices)\ncheapest = 0\ncheapest += prices[99]")
    assert scores(result) == {"total": 1, "cheapest": 0}
    assert (result.parts[1].outcome, result.parts[1].line) == ("exception", 3)


@pytest.mark.parametrize(
    ("code", "outcome", "words", "has_case"),
    [
        ("total = ...", "missing", "no value to the variable `total`", False),
        ("if len(prices) > 1: total = sum(prices)", "missing", "Line 1. The code gives no", True),
        ("total = print(sum(prices))", "wrong", "The variable holds `None`", True),
        ("total = str(sum(prices))", "wrong", "holds a string instead of a number", True),
        ("while True: pass", "timeout", "still running", True),
    ],
)
def test_a_failure_is_worded_for_a_variable(basket, code, outcome, words, has_case):
    part = basket.part(code)
    assert (part.outcome, part.counterexample is not None) == (outcome, has_case)
    assert words in part.message.to("en").text


def test_a_mistake_is_recognised_in_the_part_that_it_changes(basket):
    parts = basket.grade("total = sum(prices)\ncheapest = prices[0]").parts
    assert [part.mistake for part in parts] == [None, "first"]


def test_a_secret_case_leaks_nothing(basket):
    result = basket.grade(f"print(prices)\nassert len(str(prices[0])) < 5, prices\n{RIGHT}")
    assert result.score == 0
    assert "31337" not in result.model_dump_json()


def test_examples_and_the_students_own_values_are_free_to_run(basket):
    calls = basket.run(RIGHT).calls
    assert [(call.source, call.passed) for call in calls] == [
        ("prices = [3, 1, 2]; total", True),
        ("prices = [3, 1, 2]; cheapest", True),
    ]
    assert basket.run(RIGHT, "prices = [4, 5]; total").calls[0].got.data == 9
    assert basket.run(RIGHT, "prices = [4]").calls[0].got.data == {"total": 4, "cheapest": 4}


def test_the_starter_names_the_variables_and_check_finds_nothing(basket):
    assert basket.question.starter == "# `prices` is given.\ntotal = ...\ncheapest = ...\n"
    assert basket.findings() == []


def test_check_finds_a_mutant_that_no_part_catches(exercise):
    item = exercise("@variables(cases=[(2,)])\ndef f(x):\n    return {'a': x + 1, 'b': x > 9}")
    assert {finding.text.split("`")[3] for finding in item.findings()} == {"9", "x > 9"}


@pytest.mark.parametrize(
    ("python", "words"),
    [
        ("@variables(cases=[(1,)])\ndef f(x): return x", "must return a dict"),
        ("@variables(cases=[(1,), (2,)])\ndef f(x): return {f'v{x}': 1}", "the same names"),
        ("@variables(cases=[(1,)])\ndef f(x, y=2): return {'v': 1}", "for each parameter"),
        ("@variables(cases=[()], compare={'w': Exact()})\ndef f(): return {'v': 1}", 'names "w"'),
        (
            "@variables(cases=[()])\ndef f(): return {'v': 1, 'w': 2}\n"
            "@mistake(f, 'No.')\ndef g(): return {'v': 1}",
            "No case catches the mistake g",
        ),
    ],
)
def test_a_wrong_declaration_says_what_to_do(exercise, python, words):
    with pytest.raises(BrokenFiles, match=words):
        exercise(python)
