"""Any pure function over plain data can be a reference, with every option."""

import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.base.results import Result
from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.items.version import Version


@pytest.mark.parametrize(
    "value",
    [
        "None",
        "'é\\0\\ud800'",
        "b'\\xff'",
        "-(10 ** 5000)",
        "{(1, 2): {3}, None: frozenset({(4,)})}",
        "((), ((1,), [2]), 1j)",
        "[float('inf'), float('nan'), -0.0]",
        "np.arange(6, dtype='uint8').reshape(2, 3)",
        "np.array([['a', 'bc']])",
        "np.zeros((0, 3))",
        "[np.float32(1.5), np.True_, np.int8(3)]",
        "__import__('functools').reduce(lambda a, b: (b, a), range(150), None)",
    ],
)
def test_any_plain_value_goes_in_and_comes_back_intact(exercise, value):
    echo = exercise(f"""
        @reference(examples=[({value},)], keeps_arguments=True)
        def f(x): return x
    """)
    same_type = f"import numpy as np\ndef f(x): assert repr(x) == repr({value}); return x"
    assert echo.grade(same_type).score == 1
    wrong = echo.grade("def f(x): return [x, x, x]")
    assert wrong.score == 0
    assert Result.model_validate_json(wrong.model_dump_json()) == wrong


def test_a_reference_may_recurse_import_print_and_change_its_arguments(exercise):
    drain = exercise("""
        from functools import lru_cache
        import math

        @lru_cache
        def helper(n): return math.factorial(n)

        @reference(cases=[([3, 30],), ([],)])
        def f(xs):
            print("noise")
            return helper(xs.pop()) + f(xs) if xs else 0
    """)
    assert drain.grade("import math\ndef f(xs): return sum(map(math.factorial, xs))").score == 1
    assert drain.grade("def f(xs): xs.clear(); return 0").score == 0


def test_a_checking_function_decides_and_a_result_that_trips_it_is_wrong(exercise):
    root = exercise("""
        def squares_back(arguments, got, expected):
            return abs(got * got - arguments[0]) < 1e-9

        @reference(cases=[(4,), (9,)], compare=(Exact(), squares_back))
        def f(x): return "root", x ** 0.5
    """)
    scores = {
        result: root.grade(f"def f(x): return {result}").score
        for result in ("'root', -x**.5", "'root', x", "'root', None", "'root', print", "'x', x**.5")
    }
    assert list(scores.values()) == [1, 0, 0, 0, 0]


def test_cases_are_the_same_at_each_compilation_and_half_are_secret(exercise):
    source = """
        @reference(inputs=lambda rng, size: (rng.random(size).tolist(),))
        def f(xs): return xs
    """
    (first,), (second,) = exercise(source).question.parts, exercise(source).question.parts
    assert first == second
    assert (len(first.showable), len(first.secret)) == (20, 20)
    sizes = [len(case.expected.value) for case in first.showable]
    assert sizes == sorted(sizes)
    assert (sizes[0], sizes[-1]) == (1, 10)


def test_the_starter_has_signatures_and_docstrings_and_nothing_of_the_solution(exercise):
    typed = exercise('''
        from typing import List
        SECRET, _ = 5, 0
        STEP = 2

        @reference(cases=[([1],)])
        def f(xs: List[int], step=STEP) -> int:
            """Do it.

            Well."""
            return SECRET
    ''')
    assert typed.question.starter == (
        "from typing import List\nSTEP = 2\n\n\ndef f(xs: List[int], step=STEP) -> int:\n"
        '    """Do it.\n\n    Well."""\n    pass\n'
    )
    assert typed.part(typed.question.starter).mistake == "nothing_returned"


@pytest.mark.parametrize(
    ("python", "message"),
    [
        ("x = 1", "No function is marked @reference"),
        ("def f(:", "item.py:2: SyntaxError"),
        ("@reference()\ndef f(x): pass", "needs `examples=`"),
        ("@reference\ndef f(x): pass", "needs `examples=`"),
        ("@reference(cases=[[1]])\ndef f(x): pass", "add a comma"),
        ("@reference(inputs=lambda r, s: [1])\ndef f(x): pass", "must return a tuple"),
        ("@reference(cases=[(1,)], compare=Close)\ndef f(x): pass", "with its parentheses"),
        ("@reference(cases=[(1,)], compare=Close(0.1))\ndef f(x): pass", "absolute=0.01"),
        ("@reference(cases=[(1,)], compare=UpToSign(rel=0.1))\ndef f(x): pass", "`relative=`"),
        ("@reference(cases=[(0,)])\ndef f(x):\n return 1 / x", "item.py:4: f(0) raises ZeroDiv"),
        (
            "@reference(cases=[(7,)], cpu_seconds=.1)\ndef f(x):\n while x: pass",
            "f(7) does not end",
        ),
        ("@reference(cases=[(1,)])\ndef f(x): return map(str, [x])", "a map, which is not plain"),
        ("@reference(cases=[(len,)])\ndef f(x): pass", "not plain data"),
        ("@reference(cases=[([1],)], keeps_arguments=True)\ndef f(x): x.pop()", "own arguments"),
        ("@reference(cases=[(1,)], compare=lambda *a: None)\ndef f(x): pass", "own result"),
        ("@reference(cases=[(1,)], compare=(Close(), Close()))\ndef f(x): pass", "does not fit"),
        (
            "@reference(cases=[(1,)])\ndef f(x): return x\n@mistake(f, 'No.')\ndef g(x): return 1",
            "item.py:4: No case catches the mistake g",
        ),
        ("open(np.__file__ + '/../../pytest/__init__.py')", "item.py:2: The file raises"),
    ],
)
def test_an_authors_fault_names_its_line_and_cause(exercise, python, message):
    with pytest.raises(BrokenFiles) as broken:
        exercise(python)
    assert message in str(broken.value)


@pytest.mark.slow
def test_a_course_can_allow_a_package_without_offering_it_to_others(exercise, total):
    course = "title: T\npackages: [scipy]\nassignments: [{id: a, title: A, items: [item]}]\n"
    code = "from scipy.special import gamma\ndef f(x): return gamma(x)"
    allowed = exercise(code.replace("def f", "@reference(cases=[(4.5,)])\ndef f"), course=course)
    assert allowed.grade(code).score == 1
    assert "not available" in total.part(code).message.to("en").text


@pytest.mark.parametrize("package", ["no-such-package", "ardoise"])
def test_a_package_that_cannot_be_offered_is_an_error(exercise, package):
    course = f"title: T\npackages: [{package}]\nassignments: [{{id: a, title: A, items: [item]}}]\n"
    with pytest.raises(BrokenFiles, match=r"not installed|holds answers"):
        exercise("@reference(cases=[(1,)])\ndef f(x): return x", course=course)


def test_a_stored_version_grades_as_the_compiled_one(bundled_course, sandbox):

    version = compile_item(next(bundled_course.rglob("analogies.md")), sandbox)
    question = Version.from_bytes(version.to_bytes()).variants[0].question
    assert grade(question, question.right_answer(), sandbox).score == 1
    for known in question.known_mistakes():
        assert known.name in [part.mistake for part in grade(question, known.answer, sandbox).parts]


def test_a_drawing_must_be_a_script(exercise):
    python = "@reference(cases=[(1,)])\ndef f(x):\n return x"
    with pytest.raises(BrokenFiles, match=r"item\.md:4: A drawing is a script"):
        exercise(python, "drawing: {figure: item.py, compute: 'f(1)'}\n")
