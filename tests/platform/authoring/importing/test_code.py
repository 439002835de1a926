from xml.sax.saxutils import escape

import pytest

DOUBLE = "def double(x):\n    return 2 * x"


def case(code, expected, example=0, display="SHOW", stdin=""):
    fields = {"testcode": code, "expected": expected, "display": display, "stdin": stdin}
    inner = "".join(f"<{tag}><text>{escape(text)}</text></{tag}>" for tag, text in fields.items())
    return f'<testcase useasexample="{example}">{inner}</testcase>'


@pytest.fixture
def coderunner(xml):
    def coderunner(solution, *cases, more="", name="Q"):
        body = f"<coderunnertype>python3</coderunnertype><answer>{escape(solution)}</answer>"
        return xml("coderunner", f"{body}<testcases>{''.join(cases)}</testcases>{more}", name=name)

    return coderunner


def test_plain_calls_become_examples_cases_and_secrets(item, coderunner):
    cases = (
        case("print(double(2))", "4\n", example=1),
        case("xs = [1]\nys = double(xs)\nprint(ys)", "[1, 1]"),
        case("print(repr(double('ab')))", "'abab'", display="HIDE"),
    )
    starter = "<answerpreload>def double(x):\n    ...</answerpreload>"
    code = item(coderunner(DOUBLE, *cases, more=starter))
    [function] = code.variant.question.parts
    assert [call.source for call in code.variant.question.examples()] == ["double(2)"]
    assert [secret.expected.value for secret in function.secret] == ["abab"]
    assert code.variant.question.starter == "def double(x):\n    ...\n"
    assert code.score("def double(y):\n    return y + y") == 1
    assert code.score("def double(y):\n    return 4") == 0


SUM = "print(int(input('A? ')) + int(input('B? ')), end=' ')"
EVENS = "def evens(xs):\n    for x in xs:\n        if x % 2 == 0:\n            print(x)"
DOG = "class Dog:\n    def __init__(self, n):\n        self.n = n\n    def __str__(self):\n"
DOG += "        return f'Dog {self.n}'\ndef adopt(n):\n    return Dog(n)"
ASK = "def ask():\n    print(input('Name? ').upper())"
# A right answer, its tests (code, expected, stdin), the last of them hidden, and a wrong answer.
PRINTING = {
    "program": (SUM, [("", "A? B? 3", "1\n2"), ("", "A? B? 77", "70\n7")], "print('A? B? 3')"),
    "printing": (
        f"{EVENS}\n    return 'ignored'",
        [("evens([2, 3])", "2", ""), ("evens([77])", "", "")],
        "def evens(xs):\n    print(xs[0])",
    ),
    "keywords": (
        "def f(a=1, b=2):\n    return [b]",
        [("print(f(b=3))", "[3]", ""), ("x = f(b=77)\nprint(x)", "[77]", "")],
        "def f(b):\n    return [3]",
    ),
    "class": (
        DOG,
        [("dog = Dog(1)\nprint(dog)", "Dog 1", ""), ("print(Dog(77))", "Dog 77", "")],
        DOG.replace("{self.n}", "1"),
    ),
    "instance": (
        DOG,
        [("print(adopt(1))", "Dog 1", ""), ("print(adopt(77))", "Dog 77", "")],
        DOG.replace("Dog(n)", "Dog(1)"),
    ),
    "input": (
        ASK,
        [("ask()", "Name? A", "a"), ("ask()", "Name? 77", "77")],
        "def ask():\n    print('A')",
    ),
    "variables": ("a, b = 1, 77", [("print(a)", "1", ""), ("print(b)", "77", "")], "a = b = 1"),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("form", "has_answer"),
    [(form, True) for form in PRINTING]
    + [(form, False) for form in ("program", "printing", "keywords", "instance")],
)
def test_what_is_printed_is_graded_and_hidden_tests_stay_secret(item, coderunner, form, has_answer):
    right, (shown, hidden), wrong = PRINTING[form]
    cases = case(*shown[:2], 1, "SHOW", shown[2]), case(*hidden[:2], 0, "HIDE", hidden[2])
    code = item(coderunner(right if has_answer else "", *cases))
    question = code.variant.question
    assert code.score(right.replace("return 'ignored'", "")) == 1
    assert code.score(wrong) == 0
    assert [(len(part.showable), len(part.secret)) for part in question.parts] == [(1, 1)]
    assert "77" not in question.starter + code.path.read_text()


def test_a_twig_question_becomes_one_of_its_draws(item, coderunner):
    more = '<twigall>1</twigall><templateparams>{"n": {{ 7 + random([0]) }} }</templateparams>'
    test = case("print(add{{ n }}(1))", "{{ (2 + 2 * n) / 2 }}")
    code = item(coderunner("def add{{n}}(x):\n    return x + {{n}}", test, more=more))
    assert code.score("def add7(x):\n    return 7 + x") == 1
    assert "drawn once" in code.path.read_text()


def test_labels_keywords_and_the_time_limit_are_carried(item, coderunner):
    test = case("print('Got', double(x=2), double(3))", "Got 4 6")
    code = item(coderunner(DOUBLE, test, more="<cputimelimitsecs>10</cputimelimitsecs>"))
    [function] = code.variant.question.parts
    assert [one.expected.value for one in function.cases] == [4, 6]
    assert function.cpu_seconds == 10


@pytest.mark.parametrize(
    ("solution", "test", "more", "reason"),
    [
        (DOUBLE, case("print(double(2))", "5"), "", "expects '5', but its own answer gives '4'"),
        (DOUBLE, case("print(double(open('x')))", ""), "", "raises FileNotFoundError"),
        (DOUBLE, case("print(4)", "4"), "", "starter already earns"),
        ("print(input())", case("", "b", stdin="a"), "", "expects 'b'"),
        (f"{DOUBLE}\nprint(1)", case("print(double(2))", "1\n4"), "", "prints before"),
        ("n = 1\ndef f():\n    return n", case("n = 2\nprint(f())", "2"), "", "sets a global"),
        (DOUBLE, case("print(double(None))", ""), "", "raises TypeError"),
        (DOUBLE, case("print double(2)", "4"), "", "not Python 3"),
        (DOUBLE, case("print(double({{n}}))", "4"), "<twigall>1</twigall>", "Twig"),
        (DOUBLE, case("print(double(2))", "4"), "<template>x</template>", "template"),
        ("", case("print(Dog().bark())", "Woof"), "", "no sample answer"),
        ("", case("print(double(2) == 4)", "True"), "", "no sample answer"),
    ],
)
def test_other_questions_are_left_out(refusal, coderunner, solution, test, more, reason):
    assert reason in refusal(coderunner(solution, test, more=more))


def test_the_banks_code_is_confined(refusal, coderunner, tmp_path):
    solution = f"open({str(tmp_path / 'trace')!r}, 'w')\n{DOUBLE}"
    assert "PermissionError" in refusal(coderunner(solution, case("print(double(2))", "4")))
    assert not (tmp_path / "trace").exists()


def test_no_name_makes_the_code_a_module_that_pytest_would_load(item, coderunner):
    code = item(coderunner(DOUBLE, case("print(double(2))", "4"), name="conftest"))
    assert code.path.name == "conftest-code.md"
