import json
import subprocess
import sys

import pytest

from ardoise.authoring.checking import check_path
from ardoise_graders.items.compiler import compile_item

# Under each heading of front matter: the key, what is typed, and the verdict. That is "right",
# "invalid", the mistake's name, or "wrong" for a mistake with no name.
VERDICTS = r"""
# variables: [x, y]
2x+1 → 1+2*x → right
1/2 → 0.5 → right
1/3 → 0.33 → rounded
x+1 → (x^2-1)/(x-1) → right
x → sqrt(x)^2 → undefined
sqrt(x)^2 → x → right
x → sqrt(x^2) → wrong
ln(x^2) → 2 ln(x) → undefined
2 ln(x) → ln(x^2) → right
sqrt(x y) → sqrt(x) sqrt(y) → undefined
cbrt(x) → x^(1/3) → right
1000-x → |x-1000| → wrong
x+10^9 → |x+10^9| → wrong
x+e^(x^2) → e^(x^2)+|x+5000|-5000 → wrong
(x-1000)(x-1000.001) → |x^2-2000.001x+1000001| → wrong
10^6-e^x → |e^x-10^6| → wrong
cos(x/1000) → |cos(x/1000)| → wrong
2000-x-y → |2000-x-y| → wrong
sqrt(x-1000) sqrt(y-2000) → sqrt((x-1000)(y-2000)) → right
sqrt(1-x^2-y^2) → sqrt(1-y^2-x^2)+0 → right
floor(x) → floor(x+0.0001) → wrong
floor(x)+1 → floor(x+1) → right
x → asin(sin(x)) → wrong
x → atan(tan(x)) → wrong
pi/2-atan(x) → atan(1/x) → wrong
acos(x) → pi/2-asin(x) → right
asinh(x) → ln(x+sqrt(x^2+1)) → right
log_2(x) → ln(x)/ln(2) → right
3 → floor(ln(8)/ln(2)) → right
x(x-1)! → x! → right
1-tanh(100|x|) → 2/(1+e^(200|x|)) → right
1 → cosh(50x)^2-sinh(50x)^2 → right
(x-y)^6000 → (y-x)^6000 → right
(x-y)^6000 → (x-y)^5999 → wrong
e^(100x) → e^(100x)+1e-12 → constant
x → x(1+10^(-200)) → factor
x → x+10^(-5000) → constant
1 → tan(pi/2) → undefined
2i → sqrt(-4) → right
2 → -2i^2 → right
2x → -2x → sign
2x → 6x → factor
x^3/3 → 2x → differentiated
2x → x^3/3 → integrated
x → 9^9^9^9 → invalid
x → (x+1)^100000 → wrong
(0,1) → 0 < x < 1 → right
(-1,1) → ]-1 ; 1] → strict_bound
(1,2,3) → (1 ; 2 ; 3) → right
[2,-1] → (2 ; -1) → right
[2,-1] → [5,-3] → wrong
[[1,0],[0,1]] → [[1 ; 0] ; [0 ; 1]] → right
[[1,0],[0,1]] → [[2,0],[0,1]] → wrong
[1,2;3,4] → [[1 ; 2] ; [3 ; 4]] → right
# variables: []; compare: up_to_factor
(1 ; 2) → (-2 ; -4) → right
# variables: [x]; compare: up_to_constant
x^2 → x^2 + C, C ∈ ℝ → right
x^2 → x^2 + k avec k réel → right
x^2 → x^2 + C_2 → right
# variables: [x]; form: factored
2x+1 → (x+1)^2-x^2 → form
x^2+1 → (x+1)^2-2x → form
x^2+2x+2 → (x+1)^2+1 → right
2x/3+4/3 → 2x/3+4/3 → form
2x/3+4/3 → 2(x/3+2/3) → right
(x+1)^2 → |x+1|^2 → form
(x+1)^2 → sqrt((x+1)^4) → form
(x+1)^2 → |x^2+2x+1| → form
x|x|+|x| → |x|(x+1) → right
e^x(x+e^x) → e^(2x)+x exp(x) → form
e^x(x+e^x) → e^x(e^x+x) → right
2x cosh(x) → x(e^x+e^(-x)) → right
# variables: [x]; form: lowest_terms
x/3 → 0.5x/1.5 → form
# variables: {x: positive, n: integer, z: complex, t: '[0 ; pi]'}
x → sqrt(x^2) → right
(-1)^n → cos(n pi) → right
(-1)^n → 1 → wrong
n! → n(n-1)! → right
1 → 2/(1-(-1)^n) → undefined
sin(t) → sqrt(1-cos(t)^2) → right
cos(t) → sqrt(1-sin(t)^2) → wrong
|z|^2 → z conj(z) → right
|z|^2 → z^2 → wrong
z → sqrt(z^2) → wrong
# variables: [x, a]; compare: up_to_constant
x^2 → x^2 + C → right
x^2 → x^2 + a + 3 + k → right
x^2 → x^2 + Cx → wrong
ln|x| → ln(C|2x|) → right
ln|x| → ln(x) → undefined
sin(x)^2 → -cos(2x)/2 → right
x → x + floor(x) → wrong
-cos(x) → cos(x) + C → differentiated
x^3 → -x^3 + 1 → sign
x^3/3 → 2x + C → differentiated
e^(2x)/2 → e^(2x) → factor
# variables: [c, x]; compare: up_to_constant
x^2 → x^3 → wrong
# variables: [x]; compare: up_to_factor
x^2-1 → 3(1-x)(1+x) → right
x^2-1 → 0 → wrong
x → |x| → wrong
(1 ; x) → (2 ; 2x) → right
(1 ; x) → (2 ; 3x) → wrong
# variables: [x]
]0 ; 1] → 0 < x <= 1 → right
]0 ; 1] → [0 ; 1] → strict_bound
]0 ; 1] → ]0 ; 1/2] U [1/2 ; 1] → right
]0 ; 1] → ]0 ; 1.000000001] → wrong
[-2 ; 2] → x^2 <= 4 → invalid
[0 ; sqrt(2)] → [0 ; 2/sqrt(2)] → right
-2 < x <= 2 → (-2, 2] → right
x^2 < 2 → ]-√2 ; √2[ → right
x^2 < 2 → [-√2 ; √2[ → strict_bound
x > 2 → 4 < 2x → right
x > 2 → x < 2 → reversed
x > 0 → 1/x >= 0 → right
e^x >= 3 → x >= ln(3) → right
x^2-2x+1 > 0 → R \ {1} → right
x ≠ 1 → R → extra_solution
x^2+1 > 0 → R → right
{1, 2} → {2 ; 1 ; 2/2} → right
{1, 2} → x = 1 or x = 2 → right
x = 1 or x = 2 → {1 ; 2} → right
{1, 2} → 1 → missing_solution
{1, 2} → {1 ; 2 ; 3} → extra_solution
{1, 2} → {1 ; 3} → wrong
{i, -i} → ±i → right
∅ → {} → right
x^2 = -1 → x^2 = -2 → wrong
# variables: [x, y]
y = 2x+1 → 4x-2y+2 = 0 → right
y = 2x+1 → y = 2x+2 → constant
y = 2x+1 → 2x+1 → invalid
y = e^x → ln(y) = x → right
y = 1/x → xy = 1 → right
y = x → y^2 = x^2 → wrong
x^2+y^2 = 1 → x^2+y^2 = 2 → wrong
x = 1 and y = 2 → y = 2, x = 1 → right
x = 1 and y = 2 → y = 3, x = 1 → wrong
x+y < 1 → y < 1-x → right
x+y < 1 → y <= 1-x → strict_bound
(x-50)^2+(y-50)^2 < 1 → (x-50)^2+(y-50)^2 < 2 → wrong
x > 100 and y > 200 → x >= 100 and y > 200 → strict_bound
[2x, 2y] → 2(x ; y) → right
[2x, 2y] → (2y ; 2x) → wrong
[2x, 2y] → (2x ; 2y ; 0) → invalid
[[x, 1], [0, y]] → [[x ; 0] ; [1 ; y]]^T → right
# variables: [x, a]; form: expanded
(x+1)^2 → 1+2x+x^2 → right
(x+1)^2 → x(x+2)+1 → form
(x+1)^2 → |x+1|^2 → form
(x+1)^2 → sqrt((x+1)^4) → form
(x+1)^2 e^x → |x+1|^2 e^x → form
x(1+|x+1|) → x+x|x+1| → right
(x+a)(x+1) → x^2+(a+1)x+a → form
(x-a)^6000 → (a-x)^6000 → form
# variables: [x, a]; form: factored
x^4-1 → (x^2+1)(x^2-1) → form
x^4+4 → (x^2+2x+2)(x^2-2x+2) → right
x^2-a^2 → -(a-x)(a+x) → right
ax+a → ax+a → form
x^2-4a^2 → x^2-4a^2 → form
x^3-a^3 → (x-a)(x^2+ax+a^2) → right
2x+1 → 2(x+0.5) → right
x e^x+e^x → (x+1)e^x → right
ix-2i → ix-2i → form
(x-a)^6000 → (a-x)^6000 → right
# variables: [x]; form: single_fraction
1/x+1 → (x+1)/x → right
1/x → x^(-1) → form
# variables: [x]; form: lowest_terms
2/4 → 1/2 → right
2/4 → 0.5 → right
4/2 → 2/1 → right
2/4 → 2/4 → form
1/3 → -1/-3 → form
5/6 → 1/2+1/3 → form
x/2 → 2x/4 → form
x+1/3 → x+2/6 → form
x+1 → (x^2-1)/(x-1) → form
1/sqrt(2) → 1/sqrt(2) → form
1/(1+i) → (1-i)/2 → right
# variables: [x]; form: partial_fractions
1/(x^2-1) → (1/2)(1/(x-1)-1/(x+1)) → right
1/(x^2-1) → 1/(x^2-1) → form
x/(x+1)^2 → 1/(x+1)-1/(x^2+2x+1) → right
"""


def verdicts():
    for line in VERDICTS.strip().splitlines():
        if line.startswith("#"):
            keys = line[2:].replace("; compare", "\ncompare").replace("; form", "\nform")
        else:
            yield pytest.param(keys, *line.split(" → "), id=line)


@pytest.mark.parametrize(("keys", "key", "typed", "verdict"), list(verdicts()))
def test_verdict(question_of, result_of, keys, key, typed, verdict):
    question = question_of("formula", f"{keys}\nanswer: {json.dumps(key, ensure_ascii=False)}")
    result = result_of(question, typed)
    if result.status == "graded":
        assert ("right" if result.score == 1 else result.parts[0].mistake or "wrong") == verdict
    else:
        assert result.status == verdict
    if "6000" not in key:
        assert result_of(question, question.right_answer()).score == 1


@pytest.mark.parametrize(
    ("keys", "typed", "english", "french"),
    [
        ("answer: x^2 + 7", "x^3 + 7", "wrong value at `x = -1`", "valeur en `x = -1`"),
        ("answer: ln|x|", "ln(x)", "not defined at `x = -1`", "pas définie en `x = -1`"),
        ("answer: 'x > 0'", "x > 1", "leaves out `x = 0.1`", "exclut `x = 0,1`"),
        ("answer: '{1 ; 2}'", "1 ; 2 ; 3", "but `3` is not", "mais `3`"),
        ("answer: x\ncompare: up_to_constant", "x + A", "constant as `C`", "constante `C`"),
        ("answer: [x, 1]", "(x ; 2)", "Entry 2: ", "2"),
        ("answer: 2x^2-6x\nform: factored", "x(2x-6)", "`2*x - 6` still", "facteur commun"),
    ],
)
def test_feedback_names_the_place(question_of, feedback_of, keys, typed, english, french):
    question = question_of("formula", f"variables: [x]\n{keys}")
    assert english in feedback_of(question, typed)
    assert french in feedback_of(question, typed, "fr")


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("x + 776", "x^2"),
        ("777x", "x"),
        ("'{1 ; 777}'", "1"),
        ("x ≠ 777", "R"),
        ("x > 777", "x > 0"),
    ],
)
def test_a_result_never_holds_a_value_of_the_key(question_of, result_of, key, typed):
    result = result_of(question_of("formula", f"variables: [x]\nanswer: {key}"), typed)
    assert result.score == 0
    assert "77" not in result.model_dump_json(exclude={"parts": {0: {"behaviour"}}})


def test_mistakes_and_alternatives_are_matched_by_value(question_of, result_of):
    question = question_of(
        "formula",
        """
        variables: [x]
        answer: 2x cos(x^2)
        alternatives: [{answer: '0', say: Also.}]
        mistakes: [{id: inner, answer: cos(x^2), score: 0.25, say: Inner.}]
        """,
    )
    [part] = result_of(question, "cos(-x*x)").parts
    assert (part.score, part.mistake, part.message.to("en").text) == (0.25, "inner", "Inner.")
    assert result_of(question, "x - x").score == 1


@pytest.mark.parametrize(
    ("keys", "alike", "other"),
    [
        ("answer: sin(x)", ["(x+1)^2", "x²+2x+1"], "(x+2)^2"),
        ("answer: sin(x)", ["2sin(x)", "sin x + sin x"], "3sin(x)"),
        ("answer: sin(x)\ncompare: up_to_constant", ["x^2", "x^2 + 1 + C"], "x^3"),
        ("answer: '{1 ; 2}'", ["{3 ; 4}", "{8/2 ; 3}"], "{3 ; 5}"),
        ("answer: x > 0", ["]1 ; 2]", "1 < x <= 2"], "[1 ; 2]"),
    ],
)
def test_wrong_answers_are_grouped_by_value(question_of, result_of, keys, alike, other):
    question = question_of("formula", f"variables: [x]\n{keys}")
    first, second, third = (result_of(question, one).parts[0].behaviour for one in (*alike, other))
    assert first == second != third


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ("answer: 2y\nvariables: [x]", "`y` is not understood"),
        ("answer: 1/2x\nvariables: [x]", "two ways"),
        ("answer: 1/0", "defined nowhere"),
        ("answer: x\nvariables: {x: big}", "not a domain"),
        ("answer: 1\nvariables: [sin]", "cannot name a variable"),
        ("answer: 1\ncompare: up_to_constant", "variable of integration"),
        ("answer: 0\ncompare: up_to_factor", "no multiples"),
        ("answer: 2x\nvariables: x\nmistakes: [{answer: x+x}]", "equal to the answer"),
    ],
)
def test_an_unfair_key_is_refused(errors_of, keys, error):
    [found] = errors_of("formula", keys)
    assert error in found


def test_a_formula_can_be_a_part(question_of, result_of):
    question = question_of(
        "parts",
        """
        parts:
          - {id: slope, type: formula, variables: [x], answer: 2x}
          - {id: value, type: number, answer: 2}
        """,
    )
    assert result_of(question, {"slope": "x+x", "value": "3"}).score == 0.5
    assert result_of(question, {"slope": "1/2x", "value": "2"}).status == "invalid"


def test_a_checking_function_evaluates_the_answer(tmp_path, sandbox, result_of):
    path = tmp_path / "item.md"
    path.write_text("---\ntype: formula\nvariables: [x]\nanswer: x-3\ncheck: vanishes\n---\nGo.\n")
    path.with_suffix(".py").write_text(
        "def vanishes(arguments, got, expected):\n    return abs(got(x=3)) < 1e-9 < abs(got(0))\n"
    )
    assert check_path(path, sandbox).problems == ()
    question = compile_item(path, sandbox).variants[0].question
    answers = ["sin(x-3)", "x", "0", "1/(x-3)", "9^9^9^9"]
    assert [result_of(question, one).score for one in answers] == [1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("statement", "shown"),
    [
        ("$<<one>>x^2 + <<minus>>x - <<minus>>$", "$x^2 - 3x + 3$"),
        ("$y = <<less>>x + <<zero>>x^2 + <<one>>$", "$y = -x + 1$"),
        ("$<<zero>>x + <<one>>\\cos x^<<one>> <<minus:+>>$", "$\\cos x -3$"),
        ("$<<minus>>^2 + 2 \\times <<minus>>$", "$(-3)^2 + 2 \\times (-3)$"),
        ("$<<f>>$", "$x^{2} - 3 x$"),
        ("So <<f:formula>>.", "So $x^{2} - 3 x$."),
        ("$<<word>>$", "$\\text{metres}$"),
    ],
)
def test_placeholders_typeset_a_formula(tmp_path, sandbox, statement, shown):
    path = tmp_path / "item.md"
    path.write_text(f"---\ntype: formula\nanswer: 1\n---\n{statement}\n")
    path.with_suffix(".py").write_text(
        "def draw(rng):\n"
        "    return dict(n=int(rng.integers(2)), one=1, less=-1, zero=0, minus=-3,\n"
        "                f='1x^2 + -3x^1 + 0', word='metres')\n"
    )
    assert compile_item(path, sandbox).variants[0].statement.text.strip() == shown


def test_a_number_takes_trigonometric_functions_only_if_allowed(question_of, result_of):
    allowed = question_of("number", "answer: cos(pi/3)\ntrigonometry: true")
    answers = ["sin(π/6)", "sin(30°)", r"\cos(\pi/3)", "3 arcsin(1/2)/π", "tan(π/2)", "sin 1"]
    assert [result_of(allowed, one).score for one in answers] == [1, 1, 1, 1, None, None]
    assert result_of(question_of("number", "answer: 0.5"), "sin(π/6)").status == "invalid"


@pytest.mark.slow
def test_sympy_is_not_imported_until_a_form_needs_it():
    program = (
        "import sys, ardoise.web.question.read_back, ardoise_graders.kinds.formula;"
        "sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
