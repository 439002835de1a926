"""Programs read their standard input, and are graded on what they print."""

import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.base.results import verdict
from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.items.version import Version

RIGHT = "print('Sum:', int(input()) + int(input()))"
READ = "a, b = int(input()), int(input())\n"


@pytest.fixture(scope="module")
def adding(exercise):
    return exercise("""
        def pairs(rng, size):
            return "\\n".join(map(str, sorted(rng.integers(10, 99, 2))))

        @program(examples=["3\\n7"], cases=["1\\n2\\n"], secret=["31337\\n8"], inputs=pairs,
                 draws=4, forbid=["sorted", "max"], cpu_seconds=0.5)
        def main():
            "Add two numbers."
            print("Sum:", int(input("First? ")) + int(input("Second? ")))

        @mistake(main, "That is the product.")
        def product():
            print("Sum:", int(input()) * int(input()))
    """)


@pytest.mark.parametrize(
    "code",
    [
        "print('Sum:', int(input('a: ')) + int(input('b:\\n')), ' ')\nprint()",
        "import sys\nprint('Sum:', sum(map(int, sys.stdin)))",
        "from sys import stdin\nprint('Sum:', int(input()) + int(stdin.read()))",
        "import sys\nprint('Sum:', int(input()) + int(sys.stdin.buffer.readline()))",
        "print('Sum:', sum(map(int, open(0))))",
        "with open('/dev/stdin', 'rb') as f: print('Sum:', sum(map(int, f.read().split())))",
        "import os\nread = os.read(0, os.fstat(0).st_size)\n"
        "os.write(1, b'Sum: %d' % sum(map(int, read.split())))",
        "import fileinput\nprint('Sum:', sum(map(int, fileinput.input())))",
        "import numpy, sys\nprint('Sum:', numpy.loadtxt(sys.stdin, dtype=int).sum())",
        READ + "import sys\nsys.stdout.write('Sum: ')\nsys.stdout.buffer.write(b'%d' % (a + b))",
        READ + "open(1, 'w').write(f'Sum: {a + b}')",
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\n" + RIGHT,
        "import sys\nsys.stdout.reconfigure(encoding='utf-8')\n" + RIGHT + "\nsys.stdout.close()",
        "import sys\nprint('debug', file=sys.stderr)\n" + RIGHT,
        RIGHT + "\nexit()\nprint('no')",
        RIGHT + "\nimport sys\nsys.exit('bye')",
        RIGHT + "\nimport os\nos._exit(1)",
        READ + "import atexit\natexit.register(print, 'Sum:', a + b)",
        f"def main():\n {RIGHT}\nif __name__ == '__main__':\n main()",
        "t = 0\nwhile True:\n try: t += int(input())\n except EOFError: break\nprint('Sum:', t)",
        READ + "open('n', 'a').write(f'{a + b}')\nprint('Sum:', open('n').read())",
        READ + "if a: max = a + b\nprint('Sum:', max)",
    ],
)
def test_every_way_to_read_write_and_end_earns_the_points(adding, code):
    assert adding.part(code).outcome == "correct"


@pytest.mark.parametrize(
    "code",
    [
        "try: seen\nexcept NameError: seen = 1\nelse: exit()",
        "import math\nassert not hasattr(math, 'seen')\nmath.seen = 1",
        "import builtins\nassert abs(-1) == 1\nbuiltins.abs = None",
        "import decimal\nassert decimal.getcontext().prec == 28\ndecimal.getcontext().prec = 2",
        "import sys\nassert sys.stderr and sys.argv[1:] == []\nsys.stderr = None; sys.argv += 'a'",
        "import sys\nassert sys.getrecursionlimit() < 9999\nsys.setrecursionlimit(9999)",
    ],
)
def test_each_case_starts_afresh(adding, code):
    assert adding.part(f"{code}\n{RIGHT}").outcome == "correct"


def test_the_smallest_failing_case_is_shown_without_its_prompts(adding):
    (part,) = verdict(adding.grade("input('a? '); print('Sum: 3')"), "en")["parts"]
    assert part["counterexample"] == {"input": "3\n7", "expected": "Sum: 10\n", "got": "Sum: 3\n"}


@pytest.mark.parametrize(
    ("code", "name"),
    [
        (READ + "print('Sum:', b * a)", "product"),
        (READ + "print('Sum:', max(a, a + b))", "forbidden"),
        (READ + "print('Sum:', a + b)\ninput('Press Enter')", "too_much_input"),
        ("import sys\nfor _ in 'abc': int(sys.stdin.readline())", "too_much_input"),
        ("while True:\n try: int(input())\n except: pass", "too_much_input"),
        ("while True:\n try: int(input('n? '))\n except: print('Again')", "too_much_input"),
        ("print('a?'); a = input(); print('b?', end=''); print('Sum:', int(a) + int(input()))",
         "prompt_printed"),
        ("print('Sum:', input() + input())", "joined_as_text"),
        (f"def main():\n {RIGHT}", "nothing_printed"),
    ],
)  # fmt: skip
def test_the_verdict_names_the_mistake(adding, code, name):
    part = adding.part(code)
    assert (part.score, part.mistake) == (0, name)


def test_an_exception_comes_with_its_line_and_what_was_printed_before(adding):
    part = adding.part("print('Hi')\nprint(input('a? ') - 1)")
    assert (part.outcome, part.line) == ("exception", 2)
    assert "always gives a text" in part.message.to("en").text
    shown = [(span.role, span.text) for span in part.counterexample.got.terminal]
    assert shown == [("output", "Hi\n"), ("prompt", "a? "), ("typed", "1\n")]


def test_wrong_programs_are_grouped_whatever_their_prompts(adding):
    one, same, other = (
        adding.part(f"print('Sum:', int(input({prompt!r})) + {n})").behaviour
        for prompt, n in (("a", 500), ("b", 500), ("a", 600))
    )
    assert one == same != other


def test_a_student_s_own_input_keeps_its_spaces_and_may_be_empty(adding):
    echo = "import sys\nprint(repr(sys.stdin.read()))"
    assert adding.run(echo, " a\r\n\r\n").calls[0].got.data == "' a\\n\\n'\n"
    (call,) = adding.run(echo, "").calls
    assert (call.got.data, call.expected) == ("''\n", None)
    assert [call.passed for call in adding.run(RIGHT).calls] == [True]


def forging(value):
    return (
        "import os\nfrom ardoise_graders.sandbox.protocol import frame\n"
        "from ardoise_graders.values.codec import encode\n"
        f"os.write(3, frame([['returned', encode({value})]] * 4)); os.read(3, 1)"
    )


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        ("while True: print('x' * 99)", "wrong"),
        ("while True:\n try: print('x' * 99)\n except: pass", "wrong"),
        ("print('x' * 10**7)", "wrong"),
        ("while True: pass", "timeout"),
        ("import builtins\nbuiltins.print = lambda *a: None\n" + RIGHT, "wrong"),
        ("import builtins\nbuiltins.len = builtins.vars = builtins.type = None", "exception"),
        ("import ardoise_graders.values.text_comparison as t\nt.matches = lambda *a: 1", None),
        *((forging(v), "wrong") for v in ("True", "['output', 1]", "[[], '']", "'\\ud800\\0'")),
    ],
)
def test_a_bad_program_earns_nothing_and_harms_nothing(adding, code, outcome):
    result = adding.grade(code)
    assert (result.status, result.score) == ("graded", 0)
    assert outcome in (None, result.parts[0].outcome)
    assert len(result.model_dump_json()) < 20_000
    assert adding.grade(RIGHT).score == 1


@pytest.mark.parametrize("leak", ["print(a)", "input(a)", "raise ValueError(a)", "exit(str(a))"])
def test_a_secret_case_leaks_nothing(adding, leak):
    result = adding.grade(f"{READ}if a > 999: {leak}\nprint('Sum:', a + b)")
    assert (result.score, result.parts[0].counterexample) == (0, None)
    assert "31337" not in result.model_dump_json()


def test_the_reference_and_its_mistakes_stand_alone(adding):
    question = adding.question
    assert (question.starter, adding.findings()) == ("# Add two numbers.\n", [])
    assert "31337" not in question.right_answer()
    assert [adding.part(each.answer).mistake for each in question.known_mistakes()] == ["product"]


@pytest.mark.parametrize(
    ("compare", "right", "wrong"),
    [
        ("Exact()", "print('n? ' + input(), 'is 0.50')", "print(input(), 'is 0.50')"),
        ("Close(absolute=0.01)", "print('2 is 0.51')", "print('2 is 0.52')"),
        ("Text(ignore_case=True)", "print('2 IS 0.50')", "print('2 is 0.5')"),
        ("lambda text, got, expected: got[0] == text", "print(22)", "print(3)"),
    ],
)
def test_an_author_chooses_the_comparison(exercise, compare, right, wrong):
    item = exercise(f"""
        @program(examples=["2"], compare={compare})
        def main(): print(input("n? "), "is 0.50")
    """)
    assert (item.grade(right).score, item.grade(wrong).score) == (1, 0)


def test_check_refuses_a_reference_that_depends_on_chance(exercise):
    item = exercise("import random\n@program\ndef main(): print(random.random())")
    assert ["not repeatable" in finding.text for finding in item.findings()] == [True]


@pytest.mark.parametrize(
    ("python", "told"),
    [
        ("@program(examples=[(1,)])\ndef main(): pass", "the text that is typed"),
        ("@program(examples='12')\ndef main(): pass", "list of texts"),
        ("@program(inputs=lambda rng, size: 1)\ndef main(): pass", "must return the text"),
        ("@program(examples=['1'])\ndef main(): return input()", "prints nothing"),
        ("@program(examples=['1'])\ndef main():\n input()\n input()", r":5: On the input '1'"),
        ("@program\ndef a(): print(1)\n@program\ndef b(): print(2)", "whole of its item"),
        ("program('x.java')", "not a program"),
        ("program('gone.py')", "does not exist"),
    ],
)
def test_an_author_s_slip_is_named(exercise, python, told):
    with pytest.raises(BrokenFiles, match=told):
        exercise(python)


def test_the_reference_may_be_a_file(tmp_path, sandbox):
    (tmp_path / "item.md").write_text("---\ntype: code\n---\nWrite it.\n")
    (tmp_path / "item.py").write_text(
        "from ardoise_graders import *\nit = program('key.py', examples=['5'])\n"
        "@mistake(it, 'No.')\ndef never(): print(False)\n"
    )
    (tmp_path / "key.py").write_bytes(b"\xef\xbb\xbfn = int(input())\r\nprint(n > 0)\r\n")
    version = Version.from_bytes(compile_item(tmp_path / "item.md", sandbox).to_bytes())
    question = version.variants[0].question
    assert (question.starter, version.assets) == ("", {})
    assert grade(question, "print(True)", sandbox).score == 1
    assert grade(question, "print(False)", sandbox).parts[0].mistake == "never"
    assert {finding.text[:9] for finding in question.audit(sandbox)} == {"key.py:2:"}
    (tmp_path / "key.py").write_text("input()\n1 / 0")
    with pytest.raises(BrokenFiles, match=r"key\.py:2: .* ZeroDivisionError"):
        compile_item(tmp_path / "item.md", sandbox)


def test_each_case_finds_the_item_s_files_as_they_were_given(tmp_path, sandbox):
    (tmp_path / "item.md").write_text("---\ntype: code\n---\nWrite it.\n")
    (tmp_path / "item.py").write_text(
        "from ardoise_graders import *\n"
        "@program(cases=['0', '1'], files=['words.txt', 'seen.py'])\n"
        "def main(): print(open('words.txt').read().split()[int(input())])\n"
    )
    (tmp_path / "words.txt").write_text("a b")
    (tmp_path / "seen.py").write_text("words = []")
    question = compile_item(tmp_path / "item.md", sandbox).variants[0].question
    spoiling = (
        "from seen import words\nwords += open('words.txt').read().split()\n"
        "print(words[int(input())] * (len(words) - 1))\nopen('words.txt', 'w').write('x')"
    )
    assert grade(question, spoiling, sandbox).score == 1
