from xml.sax.saxutils import escape

import pytest

from tests.builders.c_code import SUM, needs

pytestmark = needs("gcc")
LENGTH = "int length(char *s) { return strlen(s); }"


def case(expected, display="SHOW", **fields):
    fields |= {"expected": expected, "display": display}
    inner = "".join(f"<{tag}><text>{escape(text)}</text></{tag}>" for tag, text in fields.items())
    return f"<testcase>{inner}</testcase>"


@pytest.fixture
def question(xml):
    def question(kind, solution, *cases, more=""):
        body = f"<coderunnertype>{kind}</coderunnertype><answer>{escape(solution)}</answer>"
        return xml("coderunner", f"{body}<testcases>{''.join(cases)}</testcases>{more}")

    return question


@pytest.mark.slow
def test_a_c_program_keeps_its_inputs_and_hidden_tests(item, question):
    cases = case("3", stdin="1 2"), case("9", "HIDE", stdin="4 5")
    code = item(question("c_program", SUM, *cases, more="<grader>NearEqualityGrader</grader>"))
    assert [each.expected.value for each in code.variant.question.parts[0].secret] == ["9\n"]
    assert code.score(SUM) == 1
    assert code.score(SUM.replace("a + b", "3")) == 0


@pytest.mark.slow
def test_a_c_function_needs_neither_includes_nor_a_last_semicolon(item, question):
    code = item(question("c_function", LENGTH, case("2", testcode='printf("%d", length("ab"))')))
    assert code.score(LENGTH) == 1
    assert code.score(LENGTH.replace("strlen(s)", "*s")) == 0
