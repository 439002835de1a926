import random

import pytest

WORDS = r"""x y x y 0 1 2 3 0,5 1e300 999999 e i pi + - * / ^ ^ ( ) ( ) [ ] { } | ! ; , = < <= >
± ∪ ∞ sin tan ln sqrt log_2 log_ root asin acosh floor exp abs or and ° _ . ² \frac \sqrt[
\left( \right) \begin{pmatrix} \end{pmatrix} \\ & \ R ∅ C ' ∈""".split()
FUNCTIONS = "sin tan ln sqrt exp abs floor asin atanh acosh tanh factorial conj cbrt acot".split()
ATOMS = ["x", "y", "x", "0", "1", "2", "0.5", "i", "pi", "9^9", "1e-300", "1000"]
QUESTIONS = {
    "answer: x^2 + |y|": "{}",
    "answer: ln|x|\ncompare: up_to_constant": "{} + C",
    "answer: [x, y]\ncompare: up_to_factor": "({} ; {})",
    "answer: x^2 - 1\nform: factored": "x^2 - 1 + 0*{}",
    "answer: 1/x\nform: partial_fractions": "1/x + 0/{}",
    "answer: 1/x\nform: lowest_terms": "1/x + 0/{}",
    "answer: y = 2x": "{} = {}",
    "answer: x^2 < 2": "{} < {}",
    "answer: ']0 ; 1]'": "[{} ; {}[",
    "answer: '{1 ; 2}'": "{{{} ; {}}}",
    "answer: [[x, 1], [0, y]]": "[[{} ; 1] ; [0 ; {}]]",
}
HOSTILE = [
    "9^9^9^9",
    "(x+1)^100000",
    "(x+i)^(10^300)",
    "(9^9)!",
    "((9!)!)!",
    "exp(exp(exp(exp(x))))",
    "sin(9^999999)",
    "(" * 900 + "x" + ")" * 900,
    "x" + "^x" * 900,
    "-" * 1900 + "x",
    "|" * 900 + "x" + "|" * 900,
    "sin " * 400 + "x",
    "asin(" * 19 + "x" + ")" * 19,
    "+".join(f"|sin({n}x)-x/{n}|" for n in range(1, 90)),
    "x" * 1900,
    "9" * 1900,
]


def formula(chance, depth=3):
    if not depth or chance.random() < 0.15:
        return chance.choice(ATOMS)
    if chance.random() < 0.4:
        return f"{chance.choice(FUNCTIONS)}({formula(chance, depth - 1)})"
    return f"({formula(chance, depth - 1)}{chance.choice('+-*/^')}{formula(chance, depth - 1)})"


def texts(chance, layout, count):
    for _ in range(count):
        yield chance.choice(["", " "]).join(chance.choices(WORDS, k=chance.randint(1, 8)))
        valid = layout.format(formula(chance), formula(chance))
        yield valid
        at = chance.randrange(len(valid))
        yield valid[:at] + chance.choice(WORDS) + valid[at + chance.randrange(3) :]


@pytest.mark.slow
@pytest.mark.parametrize("keys", QUESTIONS)
def test_no_text_makes_grading_fail(question_of, result_of, keys):
    question = question_of("formula", f"variables: [x, y]\n{keys}")
    for text in texts(random.Random(keys), QUESTIONS[keys], 12):
        assert result_of(question, text).status in ("graded", "invalid"), text


@pytest.mark.parametrize("text", HOSTILE, ids=lambda text: text[:20])
def test_a_huge_or_deep_formula_is_refused_or_wrong(question_of, result_of, text):
    result = result_of(question_of("formula", "variables: [x]\nanswer: x + 1"), text)
    assert result.status == "invalid" or result.score == 0
