"""Calls are also graded on what they raise, print and change, and may keep state."""

import pytest

from ardoise_graders.base.results import verdict

ROOT = """
def root(n):
    if n < 0:
        raise ValueError("negative")
    print("root of", n)
    return n ** 0.5
"""


@pytest.fixture(scope="module")
def root(exercise):
    options = "examples=[(4,), (-1,)], secret=[(31337,)], raises=ValueError, same_message=True"
    wrong = '@mistake(root, "No sign.")\ndef unsigned(n): print("root of", n); return abs(n) ** 0.5'
    return exercise(f"@reference({options}, prints=True){ROOT}{wrong}")


@pytest.mark.parametrize(
    ("old", "new", "expected", "got"),
    [
        ('"negative"', '"no"', {"raises": "ValueError", "message": "negative"}, None),
        ("ValueError", "TypeError", {"raises": "ValueError", "message": "negative"}, None),
        ("root of", "Root of", "root of 4\n", "Root of 4\n"),
        ("** 0.5", "** 2", 2.0, 16),
    ],
)
def test_exceptions_and_text_are_compared_beside_the_value(root, old, new, expected, got):
    part = verdict(root.grade(ROOT.replace(old, new)), "en")["parts"][0]
    assert part["score"] == 0
    assert part["counterexample"]["expected"] == expected
    assert part["counterexample"]["arguments"] == ([4] if got else [-1])
    assert got in (None, part["counterexample"]["got"])


def test_spaces_at_the_ends_of_lines_and_standard_error_do_not_count(root):
    source = ROOT.replace("n)\n", "n, ' \\n'); print('debug', file=sys.stderr)\n")
    assert root.grade("import sys" + source).score == 1


def test_a_mistake_may_be_not_to_raise(root):
    assert (
        root.part(ROOT.replace("n < 0", "False").replace("n **", "abs(n) **")).mistake == "unsigned"
    )
    assert [finding for finding in root.findings() if not finding.is_warning] == []


def test_text_printed_on_a_secret_case_is_compared_and_not_shown(root):
    result = root.grade(ROOT.replace('"root of", n', '"root of", n, "!" * (n > 9)'))
    assert result.score == 0
    assert "31337" not in result.model_dump_json()


@pytest.fixture(scope="module")
def double(exercise):
    return exercise("""
        @reference(examples=[([1, 2], 2)], cases=[([], 2)])
        def scale(xs, k):
            xs[:] = [k * x for x in xs]
    """)


@pytest.mark.parametrize(
    ("body", "score", "mistake"),
    [
        ("for i, x in enumerate(xs): xs[i] = k * x; print(x)", 1, None),
        ("xs[:] = [k * x for x in xs]; return xs", 1, None),
        ("return [k * x for x in xs]", 0, "not_in_place"),
        ("pass", 0, "not_in_place"),
        ("xs *= k", 0, None),
    ],
)
def test_a_function_that_returns_nothing_is_graded_on_its_arguments(double, body, score, mistake):
    part = double.part(f"def scale(xs, k):\n {body}")
    assert (part.score, part.mistake) == (score, mistake)
    if not score:
        assert part.counterexample.expected.data == [2, 4]
        assert part.counterexample.source == "xs = [1, 2]\nscale(xs, 2)\nxs"


def test_a_function_that_returns_nothing_is_graded_on_what_it_prints(exercise):
    stars = exercise("""
        @reference(examples=[(2,)], cases=[(0,)])
        def stars(n):
            for row in range(n): print("*" * (row + 1))
    """)
    assert stars.question.examples()[0].console[0].output == "*\n**"
    right = "from sys import stdout\ndef stars(n):\n stdout.write('* \\n**' * (n > 0))"
    assert stars.grade(right).score == 1
    assert stars.grade("def stars(n): print('*\\n**')").score == 0
    assert stars.grade("def stars(n): pass").score == 0
    assert stars.part("def stars(n): return '*\\n**'").mistake == "returned_not_printed"


def test_a_generator_is_graded_on_its_items(exercise):
    upto = exercise("@reference(examples=[(3,)])\ndef upto(n): yield from range(n)")
    assert upto.grade("def upto(n): return iter([0, 1, 2])").score == 1
    assert upto.part("def upto(n): yield n").counterexample.got.data == [3]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def total(xs, acc=[]):\n acc += xs\n return sum(acc)", "default value of `acc`"),
        ("t = 0\ndef total(xs):\n global t\n t += sum(xs)\n return t", "`t` keeps"),
        ("seen = []\ndef total(xs):\n seen.extend(xs)\n return sum(seen)", "`seen` keeps"),
        ("class S: n = 0\ndef total(xs):\n S.n += sum(xs)\n return S.n", "`S.n` keeps"),
    ],
)
def test_state_kept_between_calls_is_named_and_can_be_reproduced(total, source, words):
    part = total.part(source)
    assert part.mistake == "kept_state"
    assert words in part.message.to("en").text
    (again,) = total.run(source, part.counterexample.source).calls
    assert again.got == part.counterexample.got.model_copy(update={"blocks": again.got.blocks})


def test_state_that_is_not_the_cause_is_not_blamed(total):
    source = "log = []\ndef total(xs):\n log.append(xs)\n return sum(xs[:2])"
    assert total.part(source).mistake is None


@pytest.mark.slow
def test_a_timeout_shows_its_case_unless_it_is_secret(total):
    source = "def total(xs):\n while xs[0] == {}: pass\n return sum(xs)"
    assert total.part(source.format(4)).counterexample.source == "total([4, 5, 6])"
    assert total.part(source.format(31337)).counterexample is None
