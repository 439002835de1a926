import pytest

from ardoise_graders.formulas.latex import latex
from ardoise_graders.formulas.notation import FormulaNotation
from ardoise_graders.formulas.typesetting import typeset
from ardoise_graders.formulas.writing import write
from ardoise_graders.question import Unreadable

VARIABLES = ("x", "y", "n", "a", "λ", "θ", "x_1")
SIZES = {"vector": (2,), "matrix": (2, 2)}


def notation(shape="expression", language="fr"):
    size = SIZES.get(shape, ())
    return FormulaNotation(language=language, variables=VARIABLES, shape=shape, size=size)


def rows(table):
    return [tuple(map(str.strip, line.split("→"))) for line in table.strip().splitlines()]


EXPRESSIONS = r"""
2x cos(x²) → 2*x*cos(x^2)
2xcos(x^2) → 2*x*cos(x^2)
2 ln|x| → 2*ln(abs(x))
x**2 → x^2
0,5x → 0.5*x
.5x → 0.5*x
2.x → 2*x
λ^2 − 15λ + 14 → λ^2 - 15*λ + 14
lambda^2-15lambda → λ^2 - 15*λ
x_1 + x₁ + x1 + x_{1}y → x_1 + x_1 + x_1 + x_1*y
2x(x+1) → 2*x*(x + 1)
(x+1)x(x-1) → (x + 1)*x*(x - 1)
3 × x · y → 3*x*y
xe^x → x*e^x
2e^(-x) → 2*e^(-x)
e^-x^2 → e^(-x^2)
e^x(x+1) → e^x*(x + 1)
e^x sin x → e^x*sin(x)
e^sin(x) → e^sin(x)
e^xe^y → e^x*e^y
x^2y → x^2*y
x²y³ → x^2*y^3
xⁿ⁺¹ → x^(n + 1)
n 2^n → n*2^n
sin x cos x → sin(x)*cos(x)
Sin 2x + cosθ → sin(2*x) + cos(θ)
sin 2πx → sin(2*pi*x)
2pix → 2*pi*x
sin²x + cos^2(x) → sin(x)^2 + cos(x)^2
sin^2 2x → sin(2*x)^2
cos(x^2)2x → cos(x^2)*2*x
ln x/ln 2 → ln(x)/ln(2)
x:2. → x/2
sin(x)^2 → sin(x)^2
sin x / x → sin(x)/x
1/cos x → 1/cos(x)
sin^-1(x) + arctan x + argsh(x) → arcsin(x) + arctan(x) + arcsinh(x)
ch x + sh(x) → cosh(x) + sinh(x)
ln ln x → ln(ln(x))
|ln|x|| → abs(ln(abs(x)))
||x|-1| + |x||y| → abs(abs(x) - 1) + abs(x)*abs(y)
log_2(x) + log10(x) + log₂ x + log(x, 3) → log(x, 2) + log(x, 10) + log(x, 2) + log(x, 3)
√x + √3/2 + 2√2 x + ∛x → sqrt(x) + sqrt(3)/2 + 2*sqrt(2)*x + root(x, 3)
(n+1)!/n! → factorial(n + 1)/factorial(n)
⌊x⌋ → floor(x)
sin(30°) → sin(30*pi/180)
x + 1e-12 → x + 0.000000000001
1 000x → 1000*x
f'(x) = 2x → 2*x
dy/dx = 2x → 2*x
np.sin(x) → sin(x)
𝑥 + 1 → x + 1
\frac{1}{x} → 1/x
\frac12x → 1/2*x
\frac1x+\frac{x}2+\frac\pi2 → 1/x + x/2 + pi/2
2x\cos\left(x^2\right) → 2*x*cos(x^2)
a\sin x+x\pi → a*sin(x) + x*pi
\ln\left|x\right|+\left\vert y\right\vert → ln(abs(x)) + abs(y)
\sqrt2x+\sqrt[3]{x}+\sqrt{x+1} → sqrt(2)*x + root(x, 3) + sqrt(x + 1)
\exponentialE^{\imaginaryI\theta}+\mathrm{e}^{2x} → e^(i*θ) + e^(2*x)
\log_28+\log_{10}\left(x\right)+\log_{\frac12}x → log(8, 2) + log(x, 10) + log(x, 1/2)
\operatorname{\mathrm{arcsinh}}\left(x\right) → arcsinh(x)
\sin^{-1}\left(x\right)\cdot0{,}5 → arcsin(x)*0.5
$\lambda^{2}\times\left\lfloor x\right\rfloor$ → λ^2*floor(x)
"""

STRUCTURES = r"""
inequality → ]0 ; 1] → ]0 ; 1]
inequality → (0,1] → ]0 ; 1]
inequality → [0,5 ; 1,5[ → [0.5 ; 1.5[
inequality → x ∈ ]-∞ ; 0[ U ]1 ; +inf[ → ]-∞ ; 0[ ∪ ]1 ; +∞[
inequality → S = (-oo, 0) ∪ {1} → ]-∞ ; 0[ ∪ {1}
inequality → [0,1) or (2,3] → [0 ; 1[ or ]2 ; 3]
inequality → R\{0} → ]-∞ ; +∞[ ∖ {0}
inequality → R\[0;1] → ]-∞ ; +∞[ ∖ [0 ; 1]
inequality → ℝ \ {0 ; 1} → ]-∞ ; +∞[ ∖ {0 ; 1}
inequality → \mathbb{R}\setminus\left\lbrace0\right\rbrace → ]-∞ ; +∞[ ∖ {0}
inequality → \mathbb{R}_+^* → ]0 ; +∞[
inequality → \left\rbrack0;1\right\rbrack\cup\left\lbrack2,\infty\right) → ]0 ; 1] ∪ [2 ; +∞[
inequality → -2 < x <= 2 → -2 < x ≤ 2
inequality → -2<x\le2 → -2 < x ≤ 2
inequality → x<0 ou (x>1 et x != 2) → x < 0 or (x > 1 and x ≠ 2)
inequality → x<0\text{ or }x\geqslant1 → x < 0 or x ≥ 1
inequality → {x | x > 0} → x > 0
inequality → |x| < 1 → abs(x) < 1
equation → y = 2x + 1 → y = 2*x + 1
equation → x = 1, y = 2 → x = 1 and y = 2
set → {1 ; 2,5} → {1 ; 2.5}
set → {1,2,3} → {1 ; 2 ; 3}
set → S = {-1, 1} → {-1 ; 1}
set → x = 1 ou x = 2 → {1 ; 2}
set → x_1 = 1, x_2 = 2 → {1 ; 2}
set → 1 ± √2 → {1 + sqrt(2) ; 1 - sqrt(2)}
set → \left\{\frac12;3\right\} → {1/2 ; 3}
set → \emptyset → {}
vector → (2x, y) → [2*x ; y]
vector → (1,2) → [1 ; 2]
vector → 2(x ; y)^T → [2*x ; 2*y]
vector → \begin{pmatrix}x\\ y^2\end{pmatrix} → [x ; y^2]
matrix → [[x, 1], [0, y]] → [[x ; 1] ; [0 ; y]]
vector → (x;y)=(1;2) → [1 ; 2]
vector → (u, v) = (1,2) → [1 ; 2]
equation → (y;x)=(2;1) → y = 2 and x = 1
matrix → [x 1; 0 y] → [[x ; 1] ; [0 ; y]]
matrix → [2x -1; 0,5 (y + 1)] → [[2*x ; -1] ; [0.5 ; y + 1]]
matrix → [x, 1; 0, y] → [[x ; 1] ; [0 ; y]]
matrix → \begin{pmatrix}x & 1\\ 0 & y\end{pmatrix} → [[x ; 1] ; [0 ; y]]
"""

REFUSED = r"""
1/2x → `1/(2*x)` or `(1/2)*x`
1/2(x+1) → `1/(2*(x + 1))`
sin 2x^2 → `sin(2*x^2)` or `sin(2*x)^2`
sin xy → `sin(x*y)` or `sin(x)*y`
sin x/2 → `sin(x/2)` or `sin(x)/2`
e^2x → `e^(2*x)` or `e^2*x`
e^-2x → `e^(-2*x)`
e^ix → `e^(i*x)`
x^2n → `x^(2*n)`
x^1/2 → `x^(1/2)`
√2x → `sqrt(2*x)` or `sqrt(2)*x`
x2 → `x*2` or `x^2`
2e-3 → `2*10^(-3)`
log(x) → needs its base
log x → needs its base
sin → in brackets
2 3 → operation is missing
2\frac{1}{2} → between the number and the fraction
z + 1 → `z` is not understood. The variables are
X → `X` is not understood
x_2 → `x_2` is not understood
x + C → `C` is not understood
(x + 1 → no partner
x + → not finished
±x → two answers
\frac{\placeholder{}}{2} → still empty
x + 1 = 2 → final expression
__import__('os') → not
"""


@pytest.mark.parametrize(("typed", "reading"), rows(EXPRESSIONS))
def test_an_expression_is_read_as_it_is_meant(typed, reading):
    assert write(notation().read(typed)) == reading


@pytest.mark.parametrize(("shape", "typed", "reading"), rows(STRUCTURES))
def test_a_structure_is_read_as_it_is_meant(shape, typed, reading):
    assert write(notation(shape).read(typed)) == reading


@pytest.mark.parametrize("language", ["fr", "en"])
def test_a_reading_reads_back_from_its_text_and_from_its_latex(language):
    for shape, typed, _ in [
        *rows(STRUCTURES),
        *(("expression", *row) for row in rows(EXPRESSIONS)),
    ]:
        node, reader = notation(shape).read(typed), notation(shape, language)
        assert write(reader.read(write(node))) == write(node)
        assert write(reader.read(latex(node, language))) == write(node)


@pytest.mark.parametrize(("typed", "reason"), rows(REFUSED))
def test_what_is_ambiguous_or_unknown_is_refused_with_a_way_to_write_it(typed, reason):
    with pytest.raises(Unreadable) as refusal:
        notation().read(typed)
    assert reason in str(refusal.value)


@pytest.mark.parametrize(
    ("variables", "typed", "product", "function"),
    [
        ("ab", "asin(b)", "a*sin(…)", "arcsin(…)"),
        ("ab", "2acos b", "a*cos(…)", "arccos(…)"),
        ("Ab", "Asin(b)", "A*sin(…)", "arcsin(…)"),
        ("hb", "cosh sin b", "cos(h)", r"\cosh(…)"),
        ("lnb", "ln(b+1)", "l*n", r"\ln(…)"),
        ("chb", "ch(b+1)", "c*h", r"\cosh(…)"),
        ("arcb", "arctan(b)", "a*r*c*tan(…)", r"\arctan(…)"),
    ],
)
def test_a_function_that_variables_also_spell_is_refused_with_both_readings(
    variables, typed, product, function
):
    reader = FormulaNotation(language="en", variables=tuple(variables))
    with pytest.raises(Unreadable) as refusal:
        reader.read(typed)
    assert f"`{product}` or `{function}`" in str(refusal.value)
    for remedy in (product, function):
        node = reader.read(remedy.replace("…", "b"))
        assert reader.read(latex(node, "en")) == node


def test_a_placeholder_keeps_its_functions_although_any_letter_is_a_variable():
    assert typeset("ln(x) + sin(x)", "en") == r"\ln\left(x\right) + \sin\left(x\right)"


def test_a_function_that_variables_do_not_spell_is_read():
    reader = FormulaNotation(language="en", variables=("x", "p", "c", "h"))
    assert write(reader.read("asin(x) + exp(p) + ch")) == "arcsin(x) + exp(p) + c*h"


@pytest.mark.parametrize(
    ("shape", "typed"),
    [("vector", "(y;x)=(2;1)"), ("matrix", "[x - 1; 0 y]"), ("matrix", "[2 x 1; 0 y]")],
)
def test_entries_whose_places_are_in_doubt_are_refused(shape, typed):
    with pytest.raises(Unreadable):
        notation(shape).read(typed)


def test_a_bare_comma_in_a_set_depends_on_the_language():
    assert write(notation("set", "en").read("{1,2}")) == "{1 ; 2}"
    with pytest.raises(Unreadable, match="decimal"):
        notation("set", "fr").read("{1,2}")
