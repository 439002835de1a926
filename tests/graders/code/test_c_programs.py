"""C programs, under gcc and under clang."""

import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.base.results import verdict
from ardoise_graders.sandbox.pool import Sandbox

from tests.builders.c_code import SUM, c_exercise, in_main, needs, said

pytestmark = needs("gcc")
ADDING = """
    adds = program("x.c", examples=["3 7"], cases=["1 1"], secret=["31337 8"], files=["all.h"],
                   forbid=["abs", "loops"], cpu_seconds=0.3)

    @mistake(adds, "That is the product.")
    def product():
        return {"a + b": "a * b"}
"""
READ = 'int a, b; scanf("%d %d", &a, &b);'


@pytest.fixture(scope="module", params=["gcc", pytest.param("clang", marks=needs("clang"))])
def either(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, Sandbox() as sandbox:
        patch.setenv("ARDOISE_CC", request.param)
        python = 'program("x.c", examples=["3 7"], files=["all.h"])'
        lenient = c_exercise(sandbox, tmp_path_factory.mktemp("c"), python)
        patch.undo()
        python = python.replace(")", ', flags=["-Wall -Werror", "-ansi", "-pedantic"])')
        yield lenient, c_exercise(sandbox, tmp_path_factory.mktemp("c"), python)


@pytest.fixture(scope="module")
def adding(sandbox, tmp_path_factory):
    return c_exercise(sandbox, tmp_path_factory.mktemp("c"), ADDING)


def test_the_exit_status_does_not_count_and_libm_is_linked(either):
    code = in_main(f'{READ} printf("%g", sqrt(a + b + 90)); exit(3);', "double sqrt(double);")
    assert either[0].grade(code).score == 1


def test_a_wrong_program_gets_its_smallest_case_and_a_known_mistake_its_message(adding):
    (part,) = verdict(adding.grade(SUM.replace("a + b", "b * a")), "en")["parts"]
    assert part["counterexample"] == {"input": "1 1", "expected": "2\n", "got": "1\n"}
    assert (part["mistake"], part["message"]) == ("product", "That is the product.")


def test_programs_that_print_alike_are_grouped(adding):
    one, same, other = (
        adding.part(SUM.replace("a + b", wrong)).behaviour for wrong in ("a*a", "a*a*1", "b*b*b")
    )
    assert one == same != other


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('puts("a") puts("b");', "`;` is missing"),
        ("exit(\u00a00);", "no-break space"),
        ("total = 1;", "`total` is not declared"),
        ('int n; scanf("%d", n);', "write `&`"),
        ('printf("%s", 3);', "format does not fit"),
        ("int spare;", "`spare` is declared but never used"),
        ('pritnf("a");', "`pritnf` is not known"),
        ("puts(“a”);", "word processor"),
        ('puts("a"); int late = 0; exit(late);', "start of a block"),
    ],
)
def test_a_compiler_error_is_explained_on_its_line_and_is_not_graded(either, body, words):
    result = either[1].grade(in_main(body))
    assert (result.status, result.line) == ("invalid", 3)
    assert words in said(result)
    assert "The compiler says" in said(result)
    assert "Ligne 3" in said(result, "fr")


def test_the_linker_s_errors_are_explained(adding):
    assert "no `main`" in said(adding.grade("int mian(void) { return 0; }"))
    assert adding.grade(in_main("nowhere();")).line == 3


@pytest.mark.parametrize(
    ("before", "body", "words"),
    [
        ("", "int t[3], i = 300000000; t[i] = 1;", "index is out of bounds"),
        ("", "char *p = malloc(4); memset(p, 0, 900000);", "index is out of bounds"),
        ("", "int *p = NULL; *p = 1;", "null pointer"),
        ("", "int **p = malloc(8); *p = malloc(4); free(p); **p = 1;", "after `free`"),
        ("", 'int zero = atoi("0"); printf("%d", 7 / zero);', "divides by zero"),
        ("int f(int n) {\n return f(n + 1) + 1; }", "f(0);", "recursion goes too deep"),
        ("", 'int n; scanf("%d", n);', "write `&`"),
        ("", "assert(1 > 2);", "`assert`"),
    ],
)
def test_a_crash_is_explained_on_its_line(either, before, body, words):
    result = either[0].grade(in_main(body, before))
    (part,) = result.parts
    assert words in said(result)
    assert (part.outcome, part.line, part.counterexample.source) == ("crash", 3, "3 7")


def test_a_secret_case_gives_its_outcome_and_nothing_else(adding):
    leaks = 'if (a > 99) { printf("%d", a); fprintf(stderr, "%d", a); fflush(0); *(int *)0 = 1; }'
    result = adding.grade(in_main(f'{READ} {leaks} printf("%d", a + b);'))
    assert said(result) == "A secret case fails. The program crashes."
    assert (result.parts[0].line, result.parts[0].counterexample) == (None, None)
    assert "31337" not in result.model_dump_json()


def test_uninitialised_memory_addresses_and_the_clock_give_the_same_output_each_time(either):
    code = in_main("""
        long unset[4], *heap = malloc(64), sum = 0; free(malloc(64));
        for (int i = 0; i < 60; i++) sum = sum * 31 + unset[i];
        srand(time(0));
        printf("%lx %lx %lx %p %d %ld", unset[1], heap[1], sum, unset, rand(), clock());
    """)
    first, second = (either[0].run(code, "").calls[0] for _ in range(2))
    assert first.raised is None
    assert first.got == second.got


def test_own_input_is_free_and_standard_error_is_shown(adding):
    (call,) = adding.run(in_main(f'{READ} fputs("here", stderr); printf("%d", a);'), "5 6").calls
    assert (call.got.data, call.printed, call.expected) == ("5", "here", None)


def test_forbidden_words_count_in_code_and_not_in_comments_or_strings(adding):
    assert adding.grade(SUM + '// abs\nchar *s = "while";').score == 1
    assert adding.part(SUM.replace("a + b", "abs(a + b)")).line == 6
    assert "without a loop" in said(adding.grade(in_main("while (0) {}")))


def test_check_proves_the_reference_and_reports_the_mutants_that_survive(sandbox, tmp_path):
    reference = SUM.replace("a + b", "a > b ? a : b").replace("int a, b", "int a = 0, b")
    reference = reference.replace("0, b;", "0, b; // equivalent: it is read")
    exercise = c_exercise(sandbox, tmp_path, 'program("x.c", cases=["1 2", "4 3"])', reference)
    (finding,) = exercise.findings()
    assert finding.text.startswith("x.c:6: ")
    assert "a >= b" in finding.text
    assert "// equivalent:" in finding.text
    assert "scanf" not in exercise.question.starter


@pytest.mark.parametrize(
    ("python", "reference", "words"),
    [
        ('program("x.c")', "int main(void) { x; }", "x.c does not compile. Line 1. `x` is not"),
        ('program("x.c")', "int main(void) { *(int *)0 = 1; }", "null pointer"),
        ('program("x.c")', "int main(void) {}", "Nothing is printed"),
        ('program("x.c", files=["x.c"])', SUM, "is a reference"),
        (ADDING.replace('"a + b"', '"a - b"'), SUM, "is 0 times in x.c"),
    ],
)
def test_an_author_s_fault_is_named(sandbox, tmp_path, python, reference, words):
    with pytest.raises(BrokenFiles) as broken:
        c_exercise(sandbox, tmp_path, python, reference)
    assert words in str(broken.value.problems[0])


def test_with_no_compiler_authors_are_told_what_to_install_and_nobody_gets_a_zero(
    adding, total, tmp_path, monkeypatch
):
    monkeypatch.setenv("PATH", str(tmp_path))
    with Sandbox() as bare:
        with pytest.raises(BrokenFiles) as broken:
            c_exercise(bare, tmp_path, ADDING)
        assert "Install gcc or clang" in str(broken.value.problems[0])
        assert type(adding)(adding.question, bare).grade(SUM).status == "error"
        assert type(total)(total.question, bare).grade("total = sum").score == 1
