"""C functions, called by cases that are C statements."""

import pytest

from ardoise_graders.base.results import verdict

from tests.builders.c_code import c_exercise, needs, said

pytestmark = needs("gcc")
REFERENCE = """
    typedef struct { int low, high; } range;

    static int hidden(int n) { return n; }

    int power(int n) { return n ? 2 * power(hidden(n) - 1) : 1; }

    int width(range r) { return r.high - r.low; }
"""
POWER = "int power(int n) { return n ? 2 * power(n - 1) : 1; }\n"
WIDTH = "typedef struct { int low, high; } range;\nint width(range r) { return r.high - r.low; }\n"


@pytest.fixture(scope="module")
def powers(sandbox, tmp_path_factory):
    python = """
        functions("x.c", examples=['printf("%d", power(3));'], cases=['printf("%d", power(0))'],
                  secret=['range r = {1, 31337}; printf("%d", width(r));'],
                  require=["recursion"], flags=["-Wall", "-Werror", "-ansi", "-pedantic"])
    """
    return c_exercise(sandbox, tmp_path_factory.mktemp("c"), python, REFERENCE)


def test_right_functions_pass_beside_a_main_of_the_student_s(powers):
    assert powers.grade(POWER + WIDTH + 'int main(void) { return puts("mine"); }').score == 1


def test_the_counterexample_is_the_statements(powers):
    (part,) = verdict(powers.grade(POWER.replace(": 1", ": 0") + WIDTH), "en")["parts"]
    wanted = {"statements": 'printf("%d", power(0))', "expected": "1", "got": "0"}
    assert part["counterexample"] == wanted


def test_the_starter_holds_types_and_signatures_and_nothing_static(powers):
    starter = powers.question.starter
    assert "} range;" in starter
    assert "int power(int n) {\n    return 0;\n}" in starter
    assert "hidden" not in starter
    assert powers.grade(starter).score == 0


def test_another_signature_spends_no_attempt(powers):
    result = powers.grade("int power(int n, int k) { return n ? power(0, k) : 1; }")
    assert result.status == "invalid"
    assert "Keep the names" in said(result)


def test_a_secret_case_that_does_not_compile_shows_no_message_of_the_compiler(powers):
    result = powers.grade(POWER)
    assert said(result).startswith("The statements that call the code do not compile")
    assert (result.score, result.parts[0].counterexample) == (0, None)
    assert "width" not in result.model_dump_json()


def test_no_secret_case_is_in_a_program_whose_output_is_shown(powers):
    spy = r"""
        __asm__(".data\ncopy: .incbin \"ardoise-cases.c\"\n.byte 0\n.text");
        extern char copy[];
        int power(int n) { return n ? power(0) : puts(copy); }
    """
    shown = powers.grade(spy).model_dump_json()
    assert "power(3)" in shown
    assert "31337" not in shown


def test_own_statements_are_free_and_their_crash_is_explained(powers):
    assert powers.run(POWER, 'printf("%d", power(5));').calls[0].got.data == "32"
    raised = powers.run("\n" + POWER, "power(-1);").calls[0].raised
    assert "recursion" in raised.explanation.to("en").text


def test_recursion_can_be_required(powers):
    assert "by recursion" in said(powers.grade("int power(int n) { return 1 << n; }"))
