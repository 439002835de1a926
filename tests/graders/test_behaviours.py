import pytest

from ardoise_graders.base.behaviours import Cause, cause_of
from ardoise_graders.base.results import verdict
from ardoise_graders.grading import grade

DRAW = "def draw(rng): return {'n': int(rng.integers(11, 999))}\n"
CODE = """
from ardoise_graders import mistake, reference

@reference(cases=[([1, 2, 2],), ([4, 5, 9],){more}], secret=[([{secret}, 8],)])
def distinct(xs): return set(xs)

@mistake(distinct, "{say}")
def skips_the_first(xs): return set(xs[1:])
"""


@pytest.fixture
def variants(compile_text):
    def variants(kind, keys="", python=None):
        markdown = f"---\ntype: {kind}\n{keys}\n---\nAnswer{' <<n>>' * (DRAW in str(python))}.\n"
        return [variant.question for variant in compile_text(markdown, python).variants]

    return variants


@pytest.fixture
def named(sandbox):
    return lambda question, answer, part=0: grade(question, answer, sandbox).parts[part].behaviour


def key_of(question):
    return question.marking.key.values[0]


def test_a_declared_mistake_is_one_in_every_variant_wherever_it_is_listed(variants, named):
    solve = """def solve(p):
    n = p['n']
    listed = [(n + 1, f'You counted {n + 1}.'), (n + 5, 'Too far.')]
    return n, listed if n % 2 else listed[::-1]"""
    drawn = variants("number", python=DRAW + solve)
    assert len({key_of(each) % 2 for each in drawn}) == 2
    [near], [far] = ({named(each, key_of(each) + by) for each in drawn} for by in (1, 5))
    assert near != far
    assert cause_of(near) is Cause.DECLARED


def test_explanations_that_differ_by_a_number_stay_apart(variants, named):
    listed = "[{answer: 7, say: This is λ1.}, {answer: 3, say: This is λ2.}]"
    [question] = variants("number", f"answer: 10\nmistakes: {listed}")
    assert named(question, "7") != named(question, "3")


@pytest.mark.parametrize("kind", ["number", "text"])
def test_a_mistake_inserted_above_another_does_not_take_its_name(variants, named, kind):
    old, new = "{answer: '7', say: Old.}", "{answer: '3', say: New.}"
    [before] = variants(kind, f"answer: '10'\nmistakes: [{old}]")
    [after] = variants(kind, f"answer: '10'\nmistakes: [{new}, {old}]")
    assert named(before, "7") == named(after, "7") != named(after, "3")


def test_a_mistake_with_an_id_outlives_its_wording(variants, named):
    keys = "answer: 10\nmistakes: [{{id: slip, answer: 7, say: {}}}]"
    [before], [after] = (variants("number", keys.format(words)) for words in ("No.", "Not so."))
    assert named(before, "7") == named(after, "7")


def test_across_variants_a_multiple_of_the_key_is_shared_and_a_bare_value_is_not(variants, named):
    drawn = variants("number", python=DRAW + "def solve(p): return p['n']")
    [double] = {named(each, 2 * key_of(each)) for each in drawn}
    assert cause_of(double) is Cause.MULTIPLE
    assert len({named(each, "7.77") for each in drawn}) == len(drawn)


@pytest.mark.parametrize(
    ("precision", "alike", "other"),
    [
        ("", ["2/3", "0.6667", "0.667"], "0.67"),
        ("decimals: 2", ["2/3", "0.67"], "0.68"),
        ("tolerance: 0.01", ["2/3", "0.67"], "0.69"),
        ("tolerance: 0", ["12", "12.0", "24/2"], "12.001"),
        ("integer: true", ["12", "12.0"], "13"),
        ("", ["1e299", "1.0001e299"], "1e-300"),
    ],
)
def test_values_are_alike_to_the_precision_asked_for(variants, named, precision, alike, other):
    [question] = variants("number", f"answer: 500\n{precision}")
    [shared] = {named(question, each) for each in alike}
    assert shared != named(question, other)


@pytest.mark.parametrize(
    ("kind", "keys", "wrong", "other"),
    [
        (
            "choice",
            "options: [{id: a, text: 'A <<n>>', correct: true}, {id: b, text: 'B <<n>>', say: No.},"
            " {id: c, text: 'C <<n>>'}]",
            ["b"],
            ["c"],
        ),
        (
            "ordering",
            "steps: [{id: a, text: 'A <<n>>'}, {id: b, text: B, after: a},"
            " {id: c, text: C, after: b}]",
            ["b", "a", "c"],
            ["a", "c", "b"],
        ),
        (
            "matching",
            "pairs: [{id: a, text: 'A <<n>>', match: {id: x, text: X}},"
            " {id: b, text: B, match: {id: y, text: Y}}]",
            {"a": "y", "b": "x"},
            {"a": "y", "b": "y"},
        ),
    ],
)
def test_picked_answers_are_alike_whatever_numbers_they_show(
    variants, named, kind, keys, wrong, other
):
    drawn = variants(kind, keys, DRAW)
    [shared] = {named(each, wrong) for each in drawn}
    assert len(drawn) > 1
    assert shared != named(drawn[0], other)


def test_a_part_keeps_its_behaviours_when_its_letter_changes(variants, named):
    first, second = (f"{{id: {name}, type: number, answer: 5}}" for name in "xy")
    [before] = variants("parts", f"parts: [{first}, {second}]")
    [after] = variants("parts", f"parts: [{second}, {first}]")
    answer = {"x": "7", "y": "7"}
    assert named(before, answer, 0) == named(after, answer, 1) != named(after, answer, 0)
    assert cause_of(named(before, {"x": "7"}, 1)) is Cause.BLANK


def test_code_keeps_its_behaviours_through_new_words_and_new_secret_cases(variants, named):
    [before] = variants("code", python=CODE.format(more="", secret=100, say="Old."))
    [after] = variants("code", python=CODE.format(more=", ([],)", secret=777, say="New."))
    bodies = {
        "set(xs[1:])": Cause.DECLARED,
        "{x + 1 for x in xs}": Cause.ALIKE,
        "{x + 2 for x in xs}": Cause.ALIKE,
        "len(xs)": Cause.PATTERN,
        "unknown": Cause.FAILURE,
        "1 / 0": Cause.FAILURE,
        "{x for x in xs if x < 99}": Cause.SECRET,
    }
    found = [
        [named(question, f"def distinct(xs): return {body}") for body in bodies]
        for question in (before, after)
    ]
    assert found[0] == found[1]
    assert len(set(found[0])) == len(bodies)
    assert list(map(cause_of, found[0])) == list(bodies.values())


def test_what_code_does_on_secret_cases_never_changes_an_open_failures_behaviour(variants, named):
    [question] = variants("code", python=CODE.format(more="", secret=100, say="No."))
    source = "def distinct(xs): return {{0}} if xs[0] < 99 else {}"
    assert len({named(question, source.format(each)) for each in ("set(xs)", "xs", "1/0")}) == 1


def test_a_verdict_holds_no_behaviour(variants, sandbox):
    [question] = variants("number", "answer: 5")
    result = grade(question, "7", sandbox)
    assert result.parts[0].behaviour not in str(verdict(result, "en"))


def test_names_are_those_that_stored_messages_are_kept_under(variants, named):
    [question] = variants("number", "answer: 5\nmistakes: [{answer: 4, say: One short.}]")
    assert [named(question, each) for each in ("4", "10", "7")] == [
        "declared-74f49c9327857093",
        "multiple-68a90152c04505f5",
        "alike-f0effd83344947b9",
    ]
