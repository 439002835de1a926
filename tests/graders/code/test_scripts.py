"""A case may be a script, and a reference may be a class."""

import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.base.results import verdict

JAR = '''
class Full(ValueError):
    """No room is left."""

class Jar:
    """Holds cookies."""

    def __init__(self, capacity=12):
        self._capacity, self._size = capacity, 0

    def deposit(self, n):
        """Adds cookies."""
        if self._size + n > self._capacity:
            raise Full("no room")
        self._size += n

    @property
    def size(self):
        return self._size

    def __add__(self, other):
        jar = Jar(self._capacity + other._capacity)
        jar.deposit(self.size + other.size)
        return jar

    def _check(self):
        return None
'''
OPTIONS = r"""@reference(
    examples=["jar = Jar(2)\njar.deposit(2)\njar.deposit(1)\njar.size"],
    cases=["a = Jar(); a.deposit(12); a.deposit(1)\nb = a + a\nb\nb.size\nb.deposit(1)\nb.size"],
    secret=["jar = Jar(31337)\njar.deposit(31337)\njar.size"],
    raises=Full, cpu_seconds=0.3)
class Jar:"""
MISTAKE = """
@mistake(Jar, "A refused deposit must change nothing.")
class Overflows(Jar):
    def deposit(self, n):
        self._size += n
        if self._size > self._capacity:
            raise Full("no room")
"""


@pytest.fixture(scope="module")
def jar(exercise):
    return exercise(JAR.replace("class Jar:", OPTIONS) + MISTAKE)


def console(call):
    return [(line.source, line.output) for line in call.console]


def test_a_class_written_otherwise_earns_its_points(jar):
    other = JAR.replace("_size", "count").replace("Full(ValueError)", "Full(Exception)")
    assert jar.grade(other.replace("no room", "full") + "print('demo')\njar = 3").score == 1


def test_the_counterexample_is_a_console_cut_after_the_first_difference(jar):
    result = jar.grade(JAR.replace("self.size + other.size", "self.size"))
    assert console(result.parts[0].counterexample)[2:] == [
        ("a.deposit(1)", "Full: no room"),
        ("b = a + a", ""),
        ("b", "<Jar object>"),
        ("b.size", ""),
    ]
    assert verdict(result, "en")["parts"][0]["counterexample"] == {
        "script": "a = Jar()\na.deposit(12)\na.deposit(1)\nb = a + a\nb\nb.size",
        "expected": 24,
        "got": 12,
    }


@pytest.mark.parametrize(
    ("old", "new", "outcome", "mistake", "words"),
    [
        ('raise Full("no room")', "return", "wrong", "missing_exception", "must raise `Full`"),
        ("raise Full", "raise ValueError", "exception", "wrong_exception", "raises `ValueError`"),
        ("_size += n", "_size += m", "exception", None, "Line 14. The name `m`"),
        ("class Jar", "class Pot", "missing", None, "No class is named `Jar`"),
        ("return self._size", "print(self._size)", "wrong", "printed_not_returned", "prints its"),
        ("self._size += n", "while True: pass", "timeout", None, "Line 14."),
        ('raise Full("', 'self._size += n; raise Full("', "wrong", "Overflows", "refused deposit"),
    ],
)
def test_a_wrong_class_is_told_why(jar, old, new, outcome, mistake, words):
    source = JAR.replace("self.size + other.size", "self._size + other._size").replace(old, new)
    part = jar.part(source)
    assert (part.score, part.outcome, part.mistake) == (0, outcome, mistake)
    assert words in part.message.to("en").text
    assert part.message.to("fr") != part.message.to("en") or mistake == "Overflows"


def test_a_timeout_shows_the_step_that_never_ends(jar):
    part = jar.part(JAR.replace("self._size += n", "while True: pass"))
    assert part.counterexample.source == "jar = Jar(2)\njar.deposit(2)"


def test_a_subclass_of_the_exception_will_do(jar):
    source = JAR.replace("raise Full", "raise VeryFull") + "class VeryFull(Full): pass"
    assert jar.grade(source).score == 1


@pytest.mark.parametrize("leak", ["print(n); n = 0", "raise KeyError(n)", "while True: print(n)"])
def test_a_secret_script_leaks_nothing(jar, leak):
    result = jar.grade(JAR.replace('"""Adds cookies."""', f"if n > 99:\n            {leak}"))
    assert result.score == 0
    assert "31337" not in result.model_dump_json()
    assert (result.parts[0].line, result.parts[0].counterexample) == (None, None)


@pytest.mark.parametrize(
    "rows",
    [
        "[]",
        "None",
        "[1, 2]",
        "[b'\\xc0'] * 4",
        "[('', 'returned', b'\\xc1', b'', b'', b'', b'', [], '', None)] * 9",
        "[('', 'raised', b'', b'', b'', b'', b'', ['Full', '\\0'], '\\0', 10**9)] * 9",
        "[('', 'returned', b'\\xc0', b'\\xc1', b'\\xc1', b'', b'', [], '', None)]",
        "[('', 'timeout', b'', b'', b'', b'', b'', [], '', None)]",
    ],
)
def test_forged_steps_earn_nothing_and_are_not_our_fault(jar, rows):
    source = (
        "from ardoise_graders.sandbox.inside.steps import StepRunner\n"
        f"import msgpack\nStepRunner.__call__ = lambda self, case: msgpack.packb({rows})"
    )
    result = jar.grade(source)
    assert (result.status, result.score) == ("graded", 0)
    assert "\\u0000" not in result.model_dump_json()
    assert result.parts[0].line is None
    assert not any(call.passed for call in jar.run(source).calls + jar.run(source, "1").calls)


def test_the_starter_of_a_class_is_its_signatures_and_docstrings(jar):
    assert jar.question.starter == (
        'class Full(ValueError):\n    """No room is left."""\n\n\n'
        'class Jar:\n    """Holds cookies."""\n\n'
        "    def __init__(self, capacity=12):\n        pass\n\n"
        '    def deposit(self, n):\n        """Adds cookies."""\n        pass\n\n'
        "    @property\n    def size(self):\n        pass\n\n"
        "    def __add__(self, other):\n        pass\n"
    )


def test_check_proves_a_class_and_mutates_its_methods(jar, exercise):
    assert jar.findings() == []
    (known,) = jar.question.known_mistakes()
    assert jar.part(known.answer).mistake == "Overflows"
    weak = exercise(JAR.replace("class Jar:", '@reference(cases=["Jar().size"])\nclass Jar:'))
    assert any("self._size -= n" in finding.text for finding in weak.findings())


def test_examples_and_a_students_own_script_read_as_a_console(jar):
    lines = [
        ("jar = Jar(2)", ""),
        ("jar.deposit(2)", ""),
        ("jar.deposit(1)", "Full: no room"),
        ("jar.size", "2"),
    ]
    assert console(jar.question.examples()[0]) == lines
    (example,) = jar.run(JAR).calls
    assert (console(example), example.passed) == (lines, True)
    (own,) = jar.run(JAR, "for n in 1, 2:\n    print(n)\nJar().size").calls
    assert console(own) == [("for n in 1, 2:\n    print(n)", "1\n2"), ("Jar().size", "0")]
    assert own.expected is None
    assert "SyntaxError" in jar.run(JAR, "Jar(").calls[0].raised.summary


def test_marked_methods_are_parts_that_earn_their_own_points(exercise):
    source = """
        class Box:
            def __init__(self, side): self.side = side
            @reference(examples=["Box(3).area()"])
            def area(self): return self.side ** 2
            @reference(examples=["Box(3).volume"])
            @property
            def volume(self): return self.side ** 3
            @classmethod
            @reference(examples=["Box.unit().side"], forbid=["len"])
            def unit(cls): return cls(1)
            @reference(examples=["Box(2) < Box(3)", "Box(2) < Box(2)"])
            def __lt__(self, other): return self.side < other.side
        class Crate(Box): pass
        UNIT = Box(1)
        @mistake(Box.volume, "That is the area.")
        def flat(self): return self.side ** 2
    """
    box = exercise(source)
    right = box.question.right_answer()
    result = box.grade(right.replace("** 3", "** 2"))
    assert result.score == 0.75
    assert [(part.name, part.mistake) for part in result.parts if not part.score] == [
        ("Box.volume", "flat")
    ]
    assert box.grade(next(box.question.known_mistakes()).answer).parts[1].mistake == "flat"
    assert box.grade(right.replace("cls(1)", "cls(len('a'))")).parts[2].mistake == "forbidden"
    assert "reference" not in box.question.starter
    assert box.findings() == []


TOOLS = """
import dataclasses, enum, itertools, typing
LIMIT = 3
calls = []
class Colour(enum.Enum):
    RED = 1
    BLUE = 2
class Point(typing.NamedTuple):
    x: int
@dataclasses.dataclass
class Tag:
    name: str
def evens(start=0):
    calls.append(start)
    yield from itertools.count(start, 2)
def twice(f):
    return lambda x: f(f(x))
"""
SCRIPTS = [
    "evens(start=4)",
    "len(calls)",
    "next(evens())\nlen(calls)",
    "twice(abs)\ntwice(lambda n: n * n)(10**30)",
    "LIMIT\ntype(LIMIT).__name__",
    "Colour(2)\nPoint(5)\n[Tag('a')]\n{Colour.RED: Point}",
    "\n    @twice\n    def up(n):\n        return n + LIMIT\n    [up(n) for n in range(2)]\n",
    "calls = 0\nlist(zip(evens(), 'ab'))",
    "print(LIMIT)\nLIMIT",
]


@pytest.fixture(scope="module")
def tools(exercise):
    return exercise(TOOLS.replace("def evens", f"@reference(cases={SCRIPTS!r})\ndef evens"))


@pytest.mark.parametrize(
    ("old", "new", "score"),
    [
        ("", "", 1),
        ("yield from", "return", 1),
        ("(start, 2)", "(start, 3)", 0),
        ("LIMIT = 3", "LIMIT = 3.0", 0),
        ("RED = 1\n    BLUE = 2", "RED = 2\n    BLUE = 1", 0),
        ("f(f(x))", "f(x)", 0),
        ("class Point(typing.NamedTuple)", "@dataclasses.dataclass\nclass Point", 1),
        ("    name: str", "    label: str", 1),
        ("    name: str", "    name: str\nTag.__name__ = 'Other'", 0),
        ("    return lambda", "    print('debug')\n    return lambda", 1),
        ("LIMIT = 3", "LIMIT = 3\nprint = lambda *a: None", 0),
    ],
)
def test_scripts_see_iterators_callables_constants_and_instances(tools, old, new, score):
    assert tools.grade(TOOLS.replace(old, new)).score == score


def test_the_starter_defines_what_scripts_use(tools):
    starter = tools.question.starter
    for text in (
        "LIMIT = None",
        "    BLUE = 2",
        "@dataclasses.dataclass\nclass Tag:",
        "def twice(f):",
    ):
        assert text in starter
    assert "itertools" not in starter
    assert tools.run(starter).raised is None


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("cases=['x = 0\\nf(x)']", r"at `f\(x\)`, raises ZeroDivisionError.*raises=ZeroDivision"),
        ("cases=[(0,)], raises=ValueError", r"f\(0\) raises ZeroDivisionError"),
        ("cases=['f(']", "SyntaxError"),
        ("cases=['# nothing']", "is empty"),
        ("cases='f(1)'", "in brackets"),
        ("cases=['x = []; x.append(x); x']", "cyclic"),
        ("cases=['print(\"x\" * 40000)']", "prints more than 32,768 bytes"),
        ("cases=[(1,)], raises='ValueError'", "a class of exception"),
        ("cases=[(1,)], same_message=True", "needs `raises=`"),
    ],
)
def test_a_faulty_script_is_refused_with_its_cause(exercise, options, words):
    with pytest.raises(BrokenFiles, match=words):
        exercise(f"@reference({options})\ndef f(x): return 1 / x")


def test_each_script_has_an_empty_folder_and_may_type_its_input(exercise):
    source = (
        "def note():\n with open('log.txt', 'a') as log: log.write(input('Text? '))\n print('ok')"
    )
    script = "import io, sys\nsys.stdin = io.StringIO('{}')\nnote()\nopen('log.txt').read()"
    scripts = [script.format(text) for text in "ab"]
    notes = exercise(f"@reference(examples={scripts!r})\n{source}")
    assert [call.console[-1].output for call in notes.question.examples()] == ["'a'", "'b'"]
    assert notes.grade(source.replace("Text? ", "Say: ")).score == 1
    assert notes.part(source.replace("'Text? ')", ") * 2")).counterexample.got.data == "aa"
    assert notes.part(source.replace("'ok'", "'OK'")).mistake == "letter_case"


def test_a_tuple_calls_a_class_and_its_mistake_leaves_the_reference_alone(exercise):
    age = exercise("""
        @reference(examples=[(-1,), "Age(3).years"], raises=ValueError)
        class Age:
            def __init__(self, years):
                if years < 0: raise ValueError
                self.years = years
        @mistake(Age, "Refuse a negative age.")
        class Lax:
            def __init__(self, years): self.years = years
    """)
    assert age.part("class Age:\n def __init__(s, n): s.years = n").mistake == "Lax"


def test_exact_types_hold_at_each_step(exercise):
    imports = "from fractions import Fraction\nfrom collections import deque\n"
    body = "def half(n): return deque([Fraction(n, 2)])"
    half = exercise(f"{imports}@reference(examples=['half(n=1)'], exact_type=True)\n{body}")
    assert half.grade(imports + body).score == 1
    assert half.grade(imports + body.replace("Fraction(n, 2)", "n / 2")).score == 0
    assert half.grade(imports + body.replace("deque", "list")).score == 0
