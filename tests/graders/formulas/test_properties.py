import random

import pytest
import sympy

from ardoise_graders.formulas import limits
from ardoise_graders.formulas.comparison import FormulaComparison, FormulaRules
from ardoise_graders.formulas.latex import latex
from ardoise_graders.formulas.notation import FormulaNotation
from ardoise_graders.formulas.writing import write
from ardoise_graders.question import Unreadable

X, Y = sympy.symbols("x y", real=True)
NOTATION = FormulaNotation(language="en", variables=("x", "y"))
REWRITINGS = (sympy.expand, sympy.together, sympy.factor_terms, sympy.expand_trig, sympy.powsimp)
SEEDS = range(25)


def expression(chance, depth=3):
    """Defined on the whole plane but for poles, so that each rewriting is too."""
    if not depth:
        return chance.choice(
            [X, X, Y, X + chance.randint(-3, 3), sympy.Rational(chance.randint(1, 9), 2)]
        )
    a, b = expression(chance, depth - 1), expression(chance, chance.randrange(depth))
    return chance.choice(
        [
            lambda: a + b,
            lambda: a - 2 * b,
            lambda: a * b,
            lambda: a / (b**2 + 1),
            lambda: (a + 1) ** 2,
            lambda: sympy.sin(a) + b,
            lambda: sympy.cos(2 * b) * a,
            lambda: sympy.exp(b / 3) + a,
            lambda: sympy.atan(a) * b,
            lambda: sympy.tanh(b) + a,
            lambda: sympy.Abs(a - 1, evaluate=False) + b,
            lambda: sympy.sqrt(a**2 + 2),
            lambda: sympy.log(a**2 + 1) - b,
        ]
    )()


def is_equal(key, answer):
    key, answer = (
        NOTATION.read(str(one).replace("log", "ln").replace("E", "e")) for one in (key, answer)
    )
    rules = FormulaRules(notation=NOTATION, domains={})
    return FormulaComparison(key, answer, rules, limits.Budget(limits.VERDICT_WORK)).is_equal()


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_an_expression_equals_its_rewritings(seed):
    f = expression(random.Random(seed))
    for rewrite in REWRITINGS:
        assert is_equal(f, rewrite(f)), (f, rewrite)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_expression_never_equals_itself_plus_a_trillionth(seed):
    f = expression(random.Random(seed))
    assert not is_equal(f, f"{sympy.together(f)} + 1e-12")


@pytest.mark.parametrize("seed", [*SEEDS, 74, 116])
def test_a_kink_far_from_zero_is_seen(seed):
    chance = random.Random(seed)
    f, far = expression(chance), chance.choice([-1, 1]) * 10 ** chance.randint(2, 9) + 7
    smooth = f"({far} - x)" if far > 0 else f"(x - {far})"
    assert not is_equal(f"{f} + {smooth}", f"{f} + |x - {far}|")
    assert not is_equal(f"{f} + |x - {far}|", f"{f} + {smooth}")
    assert not is_equal(f"{f} + |x - {far}|", f"{f} + |x - {far} - 1|")


@pytest.mark.parametrize("seed", SEEDS)
def test_text_and_latex_are_read_back_as_the_same_formula(seed):
    node = NOTATION.read(
        str(expression(random.Random(seed))).replace("log", "ln").replace("E", "e")
    )
    assert is_equal(write(node), write(NOTATION.read(latex(node, "fr"))))


def test_work_that_runs_out_is_a_refusal_and_not_a_verdict():
    key, answer = NOTATION.read("|x^2 - 2|"), NOTATION.read("sqrt((x^2 - 2)^2)")
    comparison = FormulaComparison(
        key, answer, FormulaRules(notation=NOTATION, domains={}), limits.Budget(500)
    )
    with pytest.raises(Unreadable, match="too complex"):
        comparison.is_equal()
