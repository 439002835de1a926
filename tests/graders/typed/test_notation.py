import json
import math
from functools import cache

import numpy as np
import pytest

from ardoise_graders.question import Unreadable
from ardoise_graders.typed.notation import Notation

ROOT_5 = math.sqrt(5)


@cache
def notation(shape=(), language="fr", unit=""):
    return Notation(language=language, shape=shape, unit=unit)


def read(typed, *arguments, **options):
    known = notation(*arguments, **options)
    return known.nest(known.read(typed))


def refusal(typed, *arguments, **options):
    with pytest.raises(Unreadable) as raised:
        read(typed, *arguments, **options)
    return str(raised.value)


def test_every_outside_form_is_read_or_refused_as_listed(outside_files):
    lines = (outside_files / "typed-answers.jsonl").read_text("utf-8").splitlines()
    assert lines
    for case in map(json.loads, lines):
        try:
            reading = read(case["typed"], tuple(case["shape"]))
        except Unreadable:
            assert case["reading"] is None or case.get("may_refuse"), case
        else:
            assert case["reading"] is not None, case
            np.testing.assert_allclose(reading, case["reading"], rtol=1e-12, strict=False)


@pytest.mark.parametrize(
    ("typed", "reading"),
    [
        ("3,25", 3.25),
        ("S[0][1] = 0,857", 0.857),
        ("(1,5*10)-3", 12),
        ("4,303", 4.303),
        ("4.303", 4.303),
        ("1\u202f234\u00a0567,5", 1234567.5),
        ("1.234.567", 1234567),
        ("0,123 456", 0.123456),
        ("１２，５", 12.5),
        ("\u200b— 7\r\n", -7),
        ("12\\,345{,}6", 12345.6),
        ("σ² ≈ 2,5", 2.5),
        ("$\\lambda_{2} \\approx 0{,}7$", 0.7),
        ("Var(X) = 3", 3),
        ("x = y = 2", 2),
        ("lambda 1 = 14", 14),
        ("x̄ = 40", 40),
        ("6,02 X 10^23", 6.02e23),
        ("2{,}5\\times10^{-3}", 0.0025),
        ("2,5·10⁻³", 0.0025),
        ("2,5.10^3", 2500),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("(-2)³", -8),
        ("8/2/2", 2),
        ("5 -1", 4),
        ("½", 0.5),
        ("\\dfrac12", 0.5),
        ("2\\frac{\\sqrt{2}}{2}", math.sqrt(2)),
        ("\\frac{5-\\sqrt{13}}{2}", (5 - math.sqrt(13)) / 2),
        ("\\left(1+2\\right)(3+4)", 21),
        ("√2/2", math.sqrt(2) / 2),
        ("√2√8", 4),
        ("1/(2√2)", 1 / math.sqrt(8)),
        ("2 Sqrt 3", math.sqrt(12)),
        ("np.sqrt(2)", math.sqrt(2)),
        ("racine carrée de 2", math.sqrt(2)),
        ("3pi/4", 0.75 * math.pi),
        ("2ln(e^2)", 4),
        ("exp(-1)", 1 / math.e),
        ("12,5 %", 0.125),
        (2.5, 2.5),
    ],
)
def test_a_number_is_read_as_people_write_it(typed, reading):
    assert read(typed) == pytest.approx(reading, rel=1e-12)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (" ", "Type a number"),
        (None, "Type a number"),
        (True, "as text"),
        ({"a": 1}, "as text"),
        ([1], "as text"),
        (math.nan, "not a finite"),
        (10**400, "too large"),
        ("-Infinity", "not a finite"),
        ("3 4", "several numbers"),
        ("1,5 × 10−3", "`1,5*10^-3`"),
        ("0 500", "several numbers"),
        ("2 3/4", "several numbers"),
        ("1.2.3", "too many commas"),
        ("12,34.5", "too many commas"),
        ("2½", "between the number and the fraction"),
        ("1/2π", "where the divisor ends"),
        ("6/-2(1+2)", "where the divisor ends"),
        ("√2π", "where the root ends"),
        ("2.10^3", "two ways"),
        ("1,5e^-3", "power of ten"),
        ("1,5e -3", "power of ten"),
        ("\\sqrt[3]{8}", "not expected"),
        ("(1+2)3", "not expected"),
        ("5!", "not expected"),
        ("1\x002", "U+0000"),
        ("x = 3 ou x = 4", "single number"),
        ("3 ; 4", "single number"),
        ("1/2 = 0,5", "final value"),
        ("+/-3", "one sign"),
        ("2O", "letter"),
        ("log(10)", "not understood"),
        ("3 +", "not finished"),
        ("(3", "no partner"),
        ("(3]", "no partner"),
        ("1+10%", "one percentage"),
        ("√(-1)", "not a real"),
        ("(-8)^0,5", "not a real"),
        ("ln(0)", "not a real"),
        ("0^-1", "by zero"),
        ("1e-999", "too small"),
        ("1e" + "9" * 150, "too large"),
        ("10^200*10^200", "too large"),
        ("0.99999999999999999999^1e30", "too small"),
        ("(√2*1e-200)*1e-200", "too small"),
        ("1" * 201, "200 characters"),
        ("(" * 21 + "1" + ")" * 21, "20 deep"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_refusal_names_its_cause(typed, cause):
    assert cause in refusal(typed)


@pytest.mark.parametrize(
    ("typed", "reading"),
    [("0,303", 0.303), ("28,04", 28.04), ("4,303.5", 4303.5), ("1,234,567", 1234567)],
)
def test_english_reads_a_comma_that_has_one_meaning(typed, reading):
    assert read(typed, language="en") == reading


def test_english_refuses_a_comma_that_has_two():
    assert "`4303` or `4.303`" in refusal("4,303", language="en")
    assert "`4303` or `4.303`" in refusal("(1 ; 4,303)", (2,), "en")


@pytest.mark.parametrize(
    ("typed", "reading"),
    [("12345678901234567891", 12345678901234567891), ("3^50", 3**50), ("(0,1+0,2)*10", 3)],
)
def test_whole_numbers_stay_exact(typed, reading):
    assert repr(read(typed)) == repr(reading)


@pytest.mark.parametrize(
    ("unit", "typed", "reading"),
    [
        ("points²", "28,04 points²", 28.04),
        ("points²", "28,04points^2", 28.04),
        ("m·s⁻¹", "3 m*s^-1", 3),
        ("m", "2\\,\\text{m}", 2),
        ("€", "1 200 €", 1200),
        ("$", "12 $", 12),
        ("°", "36,87 degrés", 36.87),
        ("°", "45^\\circ", 45),
        ("%", "85,7", 85.7),
        ("%", "0,5 \\%", 0.5),
        ("%", "0", 0),
    ],
)
def test_the_displayed_unit_may_be_typed(unit, typed, reading):
    assert read(typed, unit=unit) == reading


def test_another_unit_is_refused():
    assert "`cm`" in refusal("2 cm", unit="m")
    assert "`%`" in refusal("2 %", unit="m")


def test_a_bare_share_in_a_percentage_box_is_ambiguous():
    assert "0.857143 % or 85.7143 %" in refusal("6/7", unit="%")


@pytest.mark.parametrize(
    ("typed", "reading"),
    [
        ("1,5 -2", [1.5, -2]),
        ("v = ᵗ(0,33 ; 2)", [0.33, 2]),
        ("\\binom{0,5}{-2}", [0.5, -2]),
        ("0,5 100", [0.5, 100]),
        ("-0,6 - 0,2 3", [-0.8, 3]),
        ("1 + 2, 3 * 4", [3, 12]),
        ("(1/2,-1/2)", [0.5, -0.5]),
        ("(1,2,3)", [1, 2, 3]),
        ("(1, 2, 3,)", [1, 2, 3]),
        ("(1 ; 2 ;)", [1, 2]),
        ("(0.8 ,0.6)", [0.8, 0.6]),
        (",8 ,6", [0.8, 0.6]),
        ("1 200,5\t3", [1200.5, 3]),
        ("1\r\n\r\n2\r\n", [1, 2]),
        ("x = 1 ; y = 2", [1, 2]),
        ("[[1, 2]]", [1, 2]),
        ("[[-0.8]\n [ 0.6]]", [-0.8, 0.6]),
        ("[[0,8] ; [0,6]]", None),
        ("[1.5e-03 2.0e+00\n 3.0e+00]", [0.0015, 2, 3]),
        ("array([1. , 0.5], dtype=float32)", [1, 0.5]),
        ("[np.float64(0.8), np.float64(0.6)]", [0.8, 0.6]),
        ("\\begin{bmatrix} 1 \\\\ \\frac{1}{2} \\\\ \\end{bmatrix}", [1, 0.5]),
        ("(1, 2)^T", [1, 2]),
        ("-(1,2)", [-1, -2]),
        ("(1,2)/sqrt(5)", [1 / ROOT_5, 2 / ROOT_5]),
        ("(1/√5)*(1 ; -2)", [1 / ROOT_5, -2 / ROOT_5]),
        ("\\frac{1}{\\sqrt{5}}\\begin{pmatrix}1\\\\2\\end{pmatrix}", [1 / ROOT_5, 2 / ROOT_5]),
        ("40 % ; 60 %", [0.4, 0.6]),
        ([0.8, "3/5"], [0.8, 0.6]),
        ("1 ,2", None),
        ("2 - 1", None),
        ("(0,05)", None),
        ("0,8", None),
        ("(0,8)", [0, 8]),
        ("x = 1 y = 2", None),
        ("1 000", None),
        ("(1,-2,3)", [1, -2, 3]),
        ("[[1,2],[3,4]]", None),
        ("1 -2; 3 -4", None),
        ("1+2(1;2)", None),
        ("(1;2)/2+1", None),
        ("(1;2)/2√5", None),
        ("±(3;2)", None),
        ("(1;2)(3;4)", None),
    ],
    ids=ascii,
)
def test_a_vector_is_read_in_one_way_or_refused(typed, reading):
    if reading is None:
        assert refusal(typed, (2,))
    else:
        assert read(typed, (len(reading),)) == pytest.approx(reading)


@pytest.mark.parametrize(
    "typed",
    [
        "1\t-2,5\t0\r\n4\t5\t6\r\n",
        "1;-2,5;0\n4;5;6",
        "1,-2.5,0\n4,5,6",
        "[1, -2.5, 0; 4, 5, 6]",
        "[1 -2.5 0;\n 4 5 6;]",
        "S = array([[ 1. , -2.5,  0. ],\n       [ 4. ,  5. ,  6. ]])",
        "[\n\t[1, -2.5, 0],\n\t[4, 5, 6],\n]",
        "{{1,-2.5,0},{4,5,6}}",
        "(1 -5/2 0)(4 5 6)",
        "(1) (-2.5) (0)\n(4) (5) (6)",
        "\\begin{bmatrix}\n1 & -2{,}5 & 0 \\\\\n4 & 5 & 6\n\\end{bmatrix}",
        "\\left(\\begin{array}{ccc}1&-2.5&0\\\\4&5&6\\end{array}\\right)",
        "1/2 [[2,-5,0],[8,10,12]]",
        "[[1, 4], [-2.5, 5], [0, 6]]ᵀ",
        [[1, -2.5, 0], [4, 5, 6]],
    ],
    ids=ascii,
)
def test_a_matrix_is_read_from_wherever_it_was_copied(typed):
    assert read(typed, (2, 3)) == [[1, -2.5, 0], [4, 5, 6]]


def test_a_matrix_may_have_one_column_or_one_row():
    assert read("[[1],[2]]", (2, 1)) == [[1], [2]]
    assert read("[[1, 2]]", (1, 2)) == [[1, 2]]


def test_a_refusal_says_where_in_the_matrix():
    assert refusal("1 2\n3 x", (2, 2)).startswith("Row 2: Entry 2: `x`")
    assert "2 rows of 3" in refusal("[[1,2],[3,4],[5,6]]", (2, 3))
    assert "10000 characters" in refusal("1 " * 5001, (2, 3))
