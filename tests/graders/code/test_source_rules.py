import pytest

from ardoise_graders.base.problems import BrokenFiles

LOOP = "def f(n):\n    f = 0\n    for i in range(n + 1):\n        f += i\n    return f"
WHILE = "def f(n):\n    s = 0\n    while n: s, n = s + n, n - 1\n    return s"
RECURSIVE = "def f(n):\n    return n and n + f(n - 1)"
COMPREHENSION = "def f(n):\n    return sum([i for i in range(n + 1)])"
DIRECT = "def f(n):\n    return n * (n + 1) // 2"


@pytest.mark.parametrize(
    ("rules", "allowed", "refused", "words"),
    [
        (
            "require='recursion'",
            [
                RECURSIVE,
                "def f(n):\n    def go(k): return k and k + go(k - 1)\n    return go(n)",
                "f = lambda n: n and g(n)\ndef g(n): return n + f(n - 1)",
            ],
            [LOOP, f"{DIRECT}\ndef unused(n): return unused(n)\nprint(f(2))"],
            "by recursion",
        ),
        (
            "forbid=['loops']",
            [RECURSIVE, f"{DIRECT}\nfor n in range(2): print(f(n))"],
            [LOOP, WHILE, COMPREHENSION, LOOP.replace("def f", "def g") + "\nf = g"],
            "without a loop",
        ),
        ("forbid='loops', require='comprehension'", [COMPREHENSION], [LOOP, DIRECT], "solved with"),
        ("forbid=['for']", [WHILE], [LOOP], "Line 3. This exercise is to be solved without `for`"),
        ("forbid=['recursion']", [LOOP], [RECURSIVE], "without recursion"),
    ],
)
def test_a_construct_is_required_or_forbidden(exercise, rules, allowed, refused, words):
    item = exercise(f"@reference(cases=[(3,)], {rules})\n{DIRECT}")
    assert [item.grade(code).score for code in allowed] == [1] * len(allowed)
    for code in refused:
        assert (part := item.part(code)).mistake == "forbidden"
        assert words in part.message.to("en").text
    assert item.part("x = 1").outcome == "missing"


@pytest.mark.parametrize(
    ("python", "use"),
    [
        ("@program(cases=['3'], RULE)\ndef main():\n    print(6)", "print(f(3))"),
        ("@variables(cases=[(3,)], RULE)\ndef g(n):\n    return {'s': 6}", "s = f(n)"),
        ("@reference(cases=['A().f(3)'], RULE)\nclass A:\n    def f(self, n): return 6", None),
    ],
    ids=["program", "variables", "class"],
)
def test_rules_hold_in_every_form_and_check_holds_the_reference_to_them(exercise, python, use):
    item = exercise(python.replace("RULE", "require=['recursion']"))
    use = use or "class A:\n    def f(self, n): return f(n)"
    assert item.grade(f"{RECURSIVE}\n{use}").score == 1
    assert item.part(f"{LOOP}\n{use}").mistake == "forbidden"
    assert "breaks its own" in item.findings()[0].text


def test_an_unknown_requirement_is_an_error(exercise):
    with pytest.raises(BrokenFiles, match='takes "recursion" and "comprehension"'):
        exercise(f"@reference(cases=[(3,)], require=['elegance'])\n{DIRECT}")


@pytest.mark.parametrize("case", ["(Fraction(2, 3),)", "'half(Fraction(2, 3))'"])
def test_a_float_does_not_stand_for_a_fraction(exercise, case):
    header = "from fractions import Fraction\n"
    item = exercise(
        f"{header}@reference(cases=[{case}], exact_type=True, keeps_arguments=True)\n"
        "def half(x): return x / 2"
    )
    assert item.grade("def half(x): return x - x / 2").score == 1
    assert item.grade(f"{header}def half(x): return Fraction(x / 2.0)").score == 0
    part = item.part("def half(x): return x * 0.5")
    assert (part.score, part.mistake) == (0, "wrong_type")
    assert "`Fraction` is expected where the code gives `float`" in part.message.to("en").text
    [replayed] = item.run("def half(x): return x / 2", part.counterexample.source).calls
    assert "Fraction(1, 3)" in replayed.model_dump_json()


def test_exact_types_hold_at_any_depth(exercise):
    item = exercise("@reference(cases=[()], exact_type=True)\ndef f(): return [1, {'a': (2.0,)}]")
    assert item.grade("import numpy\nf = lambda: [numpy.int8(1), {'a': (2.0,)}]").score == 1
    for result, got in [
        ("(1, {'a': (2.0,)})", "tuple"),
        ("[1.0, {'a': (2.0,)}]", "float"),
        ("[1, {'a': (2,)}]", "int"),
        ("[1, collections.OrderedDict(a=(2.0,))]", "OrderedDict"),
    ]:
        part = item.part(f"import collections\nf = lambda: {result}")
        assert (part.score, part.message.to("en").text.endswith(f"`{got}`.")) == (0, True)
