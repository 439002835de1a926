from xml.sax.saxutils import escape

import pytest

DOUBLE = "def double(x):\n    return 2 * x"


def case(code, expected, example=0, display="SHOW"):
    fields = {"testcode": code, "expected": expected, "display": display}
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
        (DOUBLE, case("print(double(2) > 1)", "True"), "", "not a plain call"),
        (DOUBLE, case("print(double(open('x')))", ""), "", "not a plain call"),
        (DOUBLE, case("print(4)", "4"), "", "not a plain call"),
        ("def f(a=1, b=2):\n    return b", case("print(f(b=3))", "3"), "", "not a plain call"),
        (DOUBLE, case("print(double(None))", ""), "", "raises TypeError"),
        (DOUBLE, case("print double(2)", "4"), "", "not Python 3"),
        (DOUBLE, case("print(double({{n}}))", "4"), "<twigall>1</twigall>", "Twig"),
        (DOUBLE, case("print(double(2))", "4"), "<template>x</template>", "template"),
        ("def show(x):\n    print(x)", case("show(2)", "2"), "", "what it prints"),
        ("", case("print(double(2))", "4"), "", "no sample answer"),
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
