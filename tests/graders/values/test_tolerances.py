import numpy as np
import pytest

from ardoise_graders.values.codec import encode_result
from ardoise_graders.values.comparison import matches
from ardoise_graders.values.float_batches import FloatArrays
from ardoise_graders.values.plain import plain
from ardoise_graders.values.tolerances import fitted_rule

VARIANCES = np.var([[20000, 1.6], [90000, 1.9], [45000, 1.7]], axis=0)
Q = np.linalg.qr([[1.0, 2.0], [3.0, 5.0]])[0]
ENERGY = 6.626e-34 * 5e14


@pytest.mark.parametrize(
    ("got", "expected", "is_right"),
    [
        (VARIANCES * [1, 2], VARIANCES, False),
        (VARIANCES * [1, 1.01], VARIANCES, False),
        (VARIANCES * (1 + 9e-7), VARIANCES, True),
        (1e6 * Q.T @ Q, [[1e6, 0], [0, 1e6]], True),
        (1e12 * Q.T @ Q, [[1e12, 0], [0, 1e12]], True),
        ([[1e6, 0], [0, 1e6]], 1e6 * Q.T @ Q, True),
        ([[1e6, 1e-3], [0, 1e6]], 1e6 * np.eye(2), False),
        ([1e15, 1], [1e15, 0], False),
        ([1.0, 1e-7], np.array([1, 0], "float32"), True),
        ([1e308, 1.0], [np.inf, 1.0], False),
        (0.0, ENERGY, False),
        (ENERGY * (1 + 1e-9), ENERGY, True),
        ([0.0, 0.0], [ENERGY, 2 * ENERGY], False),
        (0j, ENERGY * 1j, False),
        ((5e14, 0.0), (5e14, ENERGY), False),
        ([5e14, ENERGY * (1 + 1e-9)], (5e14, ENERGY), True),
        ({"nu": 5e14, "e": 0.0}, {"nu": 5e14, "e": ENERGY}, False),
        (1e-16, 0.0, True),
        (0.0, 2.0**-52, False),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_each_entry_is_checked_at_its_own_scale(got, expected, is_right):
    assert matches(fitted_rule({}, [expected]), plain(got), plain(expected)) is is_right


def test_results_that_are_only_rounding_are_zeros():
    samples = np.random.default_rng(1).normal(size=(20, 4))
    residues = [float((one - one.mean()).mean()) for one in samples]
    alone, paired = fitted_rule({}, residues), fitted_rule({}, [(2.5, one) for one in residues])
    assert any(residues)
    assert all(matches(alone, 0.0, one) for one in residues)
    assert all(matches(paired, (2.5, 0.0), (2.5, one)) for one in residues)


def test_a_zero_among_ordinary_results_allows_rounding():
    assert matches(fitted_rule({}, [2.5, 1.234e-17]), -3e-16, 1.234e-17)


@pytest.mark.parametrize("kind", ["close", "up_to_sign", "any_order"])
def test_every_comparator_follows_the_scale_unless_given_an_absolute_tolerance(kind):
    for expected, got in (([8e8, 0.02], [8e8, 0.04]), ([ENERGY], [0.0])):
        assert not matches(fitted_rule({"kind": kind, "absolute": None}, [expected]), got, expected)
        assert matches(fitted_rule({"kind": kind, "absolute": 0.1}, [expected]), got, expected)


@pytest.mark.parametrize(("factor", "is_right"), [(1 + 9e-7, True), (1.01, False)])
def test_the_shortcut_checks_each_entry_at_its_own_scale(factor, is_right):
    shortcut = FloatArrays.of(fitted_rule({}, [VARIANCES]), [VARIANCES.tolist()])
    assert shortcut.all_match([encode_result(VARIANCES * [1, factor])]) is is_right


def test_code_that_returns_zero_for_tiny_results_earns_nothing(compile_text, sandbox):
    python = """
        from ardoise_graders import Close, reference

        @reference(cases=[(1e9,), (5e14,)], compare=Close())
        def energy(hertz):
            return 6.626e-34 * hertz
    """
    question = compile_text("---\ntype: code\n---\nWrite it.", python).variants[0].question
    for body, score in (("0.0", 0), ("hertz * 6.626 / 1e34", 1)):
        assert question.grade(f"def energy(hertz): return {body}", sandbox).score == score


@pytest.mark.parametrize(
    ("key", "typed", "score"),
    [
        ("[6.6e-34, 0]", "6.6e-34; 0", 1),
        ("[6.6e-34, 0]", "6.6e-34; 6.6e-34", 0),
        ("[8.0e8, 0.02]", "8e8; 0.04", 0),
        ("[1, 0]", "1; 1.2e-16", 1),
    ],
)
def test_a_typed_entry_is_checked_at_its_own_scale(compile_text, sandbox, key, typed, score):
    question = compile_text(f"---\ntype: vector\nanswer: {key}\n---\nWhich?").variants[0].question
    assert question.grade(question.read(typed), sandbox).score == score
