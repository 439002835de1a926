"""Moodle's calculated family, and STACK."""

import re
from xml.sax.saxutils import escape

import pytest

from ardoise.authoring.importing import limits
from ardoise.authoring.importing.computed.php import calculate
from ardoise_graders.grading import grade


def tags(**values):
    return "".join(f"<{tag}>{escape(str(value))}</{tag}>" for tag, value in values.items())


def answer(text, fraction=100, say="", **settings):
    feedback = f"<feedback>{tags(text=say)}</feedback>"
    return f'<answer fraction="{fraction}">{tags(text=text, **settings)}{feedback}</answer>'


def datasets(**wildcards):
    def definition(name, values):
        items = [tags(number=place, value=value) for place, value in enumerate(values, 1)]
        listed = "".join(f"<dataset_item>{item}</dataset_item>" for item in items)
        return f"<name>{tags(text=name)}</name><dataset_items>{listed}</dataset_items>"

    each = (f"<dataset_definition>{definition(*w)}</dataset_definition>" for w in wildcards.items())
    return f"<dataset_definitions>{''.join(each)}</dataset_definitions>"


def stack(variables, key="ta", test="AlgEquiv", more="", box=None, **first):
    node = {"name": 0, "answertest": test, "sans": "ans1", "tans": key, "truescore": 1} | first
    return (
        f"<questionvariables>{tags(text=variables)}</questionvariables>"
        f"<input>{tags(**{'name': 'ans1', 'type': 'algebraic'} | (box or {}))}</input>"
        f"<prt><node>{tags(**node)}</node>{more}</prt>"
    )


def numbers_in(variant):
    text = variant.statement.text.replace("−", "-")
    return tuple(float(one) for one in re.findall(r"-?[0-9]+(?:\.[0-9]+)?", text))


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("-{a}**2 + pow({a}, 2)", 0),
        ("round(2.5) + round({a} / 2) + round(1.005, 2)", 2.01),
        ("-7 % 3 + fmod(7.5, 2)", 0.5),
        ("LOG(8, 2) * rad2deg(pi()) + max(1, {a})", 541),
        ("0.1 + 2e-1", 0.3),
    ],
)
def test_formulas_are_computed_as_in_php(formula, value):
    assert calculate(formula, {"a": -3}) == value


def test_each_set_of_values_is_a_variant(item, xml, sandbox):
    body = answer("{d} / {t}", tolerance=0.01, tolerancetype=1)
    body += answer("{d} / {t}", 50, "Nearly {d}", tolerance=0.1, tolerancetype=1)
    body += answer("{d} * {t}", 0, "Divide by {t}", tolerance=0.01, tolerancetype=2)
    body += datasets(d=[12.5, -30, 7, 9, 99], t=[5, 4, 1, 0])
    speed = item(xml("calculated", body, r"<p>{d} m in \({t}\) s, or {={t}*1000} ms?</p>"))
    variants = {numbers_in(variant): variant for variant in speed.version.variants}
    assert set(variants) == {(12.5, 5, 5000), (-30, 4, 4000), (7, 1, 1000)}
    for (d, t, _), variant in variants.items():
        scores = [grade(variant.question, d / t * k, sandbox).score for k in (1.009, 1.05, 1.2)]
        assert scores == [1, 0.5, 0]
    [part] = grade(variants[-30, 4, 4000].question, "-120", sandbox).parts
    assert part.message.to("en").text == "Divide by 4"
    assert "a formula has no value: 1" in speed.notes


def test_one_set_makes_a_plain_question(item, xml):
    body = answer("{a}/3", tolerance=0.5, tolerancetype=2) + datasets(a=[7.5])
    third = item(xml("calculatedsimple", body, r"{a}, \(2^{a}\), {b}"), language="fr")
    assert third.variant.statement.text == r"7,5, \(2^{7{,}5}\), {b}"
    assert [third.score(typed) for typed in ("3", "3,1")] == [1, 0]


def test_options_are_rounded_as_moodle_shows_them(item, xml):
    body = answer("{={a}/3} m", correctanswerformat=1, correctanswerlength=2)
    body += answer("{={a}*{a}} m", 0, correctanswerformat=2, correctanswerlength=2)
    choice = item(xml("calculatedmulti", body + datasets(a=[6, 11, 0]), "A third of {a}?"))
    shown = {tuple(o.text.text for o in v.question.options) for v in choice.version.variants}
    assert shown == {("2.00 m", "36 m"), ("3.67 m", "120 m")}
    assert (choice.score(["a"]), choice.score(["b"])) == (1, 0)


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("{a}^2", "no power in Moodle"),
        ("{b}", "{b} has no values"),
        ("decbin({a})", '"decbin" is not covered'),
        ("{a} > 1 ? 2 : 3", "is not covered"),
        ("().__class__", "is not covered"),
        ("9**9**9**9", "has no value"),
    ],
)
def test_a_formula_that_is_not_covered_is_named(refusal, xml, formula, reason):
    assert reason in refusal(xml("calculated", answer(formula) + datasets(a=[1, 2]), "{a}"))


@pytest.mark.slow
def test_a_random_stack_question_keeps_its_variants_and_mistakes(item, xml, sandbox):
    variables = "/* drawn */ a: rand([2,3]); n: 3+rand(2)\np: (a*x+1)^n;"
    slip = tags(name=1, answertest="AlgEquiv", sans="ans1", tans="diff(p,x)/a", truescore=0.5)
    slip += f"<truefeedback>{tags(text='Times {@a@}.')}</truefeedback>"
    body = stack(variables, "diff(p,x)", "Diff", f"<node>{slip}</node>", falsenextnode=1)
    text = r"<p>Differentiate \[{@p@}\] [[input:ans1]] [[validation:ans1]]</p>"
    variants = item(xml("stack", body, text)).version.variants
    assert sorted(map(numbers_in, variants)) == [(2, 1, 3), (2, 1, 4), (3, 1, 3), (3, 1, 4)]
    for variant in variants:
        a, _, n = map(int, numbers_in(variant))
        assert grade(variant.question, f"{a * n}(1+{a}x)^{n - 1}", sandbox).score == 1
        [part] = grade(variant.question, f"{n}(1+{a}x)^{n - 1}", sandbox).parts
        assert (part.score, part.message.to("en").text) == (0.5, f"Times {a}.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "right", "wrong"),
    [
        (stack("ta: int(a*cos(t),t)+c", test="Int", testoptions="t"), "a sin(t) + 3", "a cos(t)"),
        (stack("ta: x^2-1", test="FacForm", testoptions="x"), "(x-1)(x+1)", "x^2-1"),
        (stack("ta: %e^(2*lambda)+log(abs(y))"), "exp(2λ) + ln|y|", "exp(2λ)"),
        (stack("ta: y = x/2 + %pi"), "2y - x = 2pi", "y = x"),
        (stack("ta: {1, sqrt(2)}"), "{√2 ; 1}", "{1}"),
        (stack("ta: [1, 2]"), "(1 ; 2)", "(2 ; 1)"),
        (stack("ta: 2*matrix([1,x],[0,1])"), "[[2;2x];[0;2]]", "[[2;0];[2x;2]]"),
    ],
    ids=range(7),
)
def test_a_plain_stack_test_becomes_a_formula(item, xml, body, right, wrong):
    question = item(xml("stack", body))
    assert (question.score(right), question.score(wrong)) == (1, 0)


def test_a_stack_statement_is_not_expanded(item, xml):
    question = item(xml("stack", stack("p: 2*(x+1)", "p"), "See {@p@}"))
    assert question.variant.statement.text == r"See \(2 \left(x + 1\right)\)"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (stack("ta: x") + "<input/>", "2 inputs"),
        (stack("ta: x", box={"type": "matrix"}), '"matrix", not'),
        (stack("ta: x", box={"forbidwords": "diff,*"}), 'forbids "*"'),
        (stack("ta: x", test="EqualComAss"), '"EqualComAss" is not covered'),
        (stack("ta: x", sans="diff(ans1,x)"), "more than one test"),
        (stack("ta: x", falsenextnode=0), "more than one test"),
        (stack("ta: solve(x^2=1,x)"), '"solve" is not covered'),
        (stack("f(x) := x"), "is not covered"),
        (stack("ta: [1,2]+[3,4]"), "is not covered"),
        (stack("ta: 9^9^9^9"), "too large"),
        (stack("ta: 9;" + "ta: ta*ta;" * 20), "too large"),
        (stack("ta: 1/0"), "undefined"),
    ],
    ids=range(12),
)
def test_any_other_stack_question_is_listed_with_the_reason(refusal, xml, body, reason):
    assert reason in refusal(xml("stack", body))


def test_endless_algebra_is_given_up(refusal, xml, monkeypatch):
    monkeypatch.setattr(limits, "ALGEBRA_SECONDS", 0.1)
    assert "takes over" in refusal(xml("stack", stack("ta: expand((x+y+z+1)^30)")))
