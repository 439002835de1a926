"""A student's run is recorded line by line, within limits, for every form of exercise."""

import pytest

from ardoise_graders.sandbox import limits

from tests.builders.items import unindented

TOTAL = (
    "def total(xs):\n    t = 0\n    for x in xs:\n        t += x\n        print(t)\n    return t"
)


@pytest.fixture
def trace_of(total, sandbox):
    def trace_of(code, text="", of=total):
        return of.question.trace(unindented(code), sandbox, text)

    return trace_of


@pytest.fixture(scope="module")
def echo(exercise):
    return exercise("""
        @program(examples=["a"], cpu_seconds=0.3)
        def main():
            print(input())
    """)


def events(trace, *kinds):
    return [(s.event, s.line, s.detail) for s in trace.steps if s.event in kinds]


def scopes(trace, step):
    return [(s.name, dict(trace.variables[i] for i in s.variables)) for s in step.scopes]


def output(steps):
    return [piece for step in steps for piece in step.output]


def test_each_line_comes_with_its_variables_and_the_output_so_far(trace_of):
    trace = trace_of(TOTAL, "total([4, 5])")
    assert [s.line for s in trace.steps if not s.is_in_input] == [1, 2, *[3, 4, 5] * 2, 3, 6, 6, 0]
    assert events(trace, "call", "return", "value") == [
        ("call", 1, "total"),
        ("return", 6, "9"),
        ("value", 1, "9"),
    ]
    assert scopes(trace, trace.steps[7]) == [("total", {"xs": "[4, 5]", "t": "4", "x": "5"})]
    assert output(trace.steps[:8]) == [("output", "4\n")]
    assert (trace.is_cut, trace.raised) == (False, None)


def test_with_no_input_it_runs_the_first_example_and_no_other_case(trace_of):
    trace = trace_of(TOTAL)
    assert trace.input_lines == ["total([1, 2])"]
    assert [text for name, text in trace.variables if name == "xs"] == ["[1, 2]"]


def test_an_exception_is_a_step_and_is_explained(trace_of):
    trace = trace_of("def total(xs):\n    return 1 / 0")
    assert events(trace, "raise", "return")[0] == (
        "raise",
        2,
        "ZeroDivisionError: division by zero",
    )
    assert events(trace, "return") == []
    assert "Line 2. The code divides by zero" in trace.raised.explanation.to("en").text


@pytest.mark.parametrize(
    "code",
    [
        "def total(xs):\n while True:\n  try: xs = 1\n  except BaseException: pass",
        "def total(xs):\n return total(xs)",
        "while True:\n n = 1",
    ],
)
def test_endless_code_gives_its_first_steps(trace_of, code):
    trace = trace_of(code)
    assert (len(trace.steps), trace.is_cut, trace.raised) == (limits.TRACE_STEPS, True, None)


def test_large_values_and_endless_output_fill_a_trace_sooner(trace_of):
    trace = trace_of("def total(xs):\n while True:\n  s = str(xs) * 999; print(s); xs[0] += 1")
    assert trace.is_cut
    assert sum(len(text) for _, text in output(trace.steps)) < limits.TRACE_BYTES + 5000
    assert max(len(text) for _, text in trace.variables) == limits.TRACE_VALUE_CHARACTERS + 1


@pytest.mark.slow
def test_a_line_that_never_ends_keeps_the_steps_before_it(trace_of):
    trace = trace_of("import itertools\ndef total(xs):\n return sum(1 for _ in itertools.count())")
    assert trace.steps[-1].line == 3
    assert "still running" in trace.raised.explanation.to("en").text


def test_a_long_top_level_does_not_use_up_the_steps(trace_of):
    trace = trace_of("for n in range(5000):\n    last = n\ndef total(xs):\n    return last")
    assert events(trace, "value") == [("value", 1, "4999")]
    assert scopes(trace, trace.steps[0]) == [("<module>", {"n": "4999", "last": "4999"})]


def test_deep_calls_show_the_innermost(trace_of):
    trace = trace_of("def total(n):\n    return n and total(n - 1)", "total(14)")
    deepest = max(trace.steps, key=lambda step: step.hidden_calls)
    assert deepest.hidden_calls == 15 - limits.TRACE_CALLS
    assert scopes(trace, deepest)[-1] == ("total", {"n": "0"})


def test_a_generator_yields_and_its_loop_ends_with_no_exception(trace_of):
    trace = trace_of("def one():\n yield 1\ndef total(xs):\n for n in one(): pass")
    assert events(trace, "yield", "raise") == [("yield", 2, "1")]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("{'b': (1,), 'a': set()}", "{'b': (1,), 'a': set()}"),
        ("xs.append(xs) or xs", "[1, 2, …]"),
        ("c.Counter('aa')", "Counter({'a': 2})"),
        ("c.namedtuple('P', 'x y')(1, 2)", "P(x=1, y=2)"),
        ("np.eye(2)", "array([[1., 0.],\n       [0., 1.]])"),
        ("[c, iter(xs)]", "[<module collections>, <list_iterator object>]"),
        ("2 ** 99999", "<int of 100000 bits>"),
        ("Loud()", "Loud(n=1)"),
    ],
)
def test_a_value_is_shown_without_running_the_students_code(trace_of, value, text):
    trace = trace_of(f"""
        import collections as c, numpy as np
        class Loud:
            def __init__(self): self.n = 1
            def __repr__(self): print("ran")
        def total(xs): return {value}
    """)
    assert events(trace, "value") == [("value", 1, text)]
    assert output(trace.steps) == []


def test_a_script_shows_its_objects_and_goes_on_after_an_exception(exercise, trace_of):
    tally = """
        class Tally:
            def __init__(self):
                self.n = 0
            def add(self, k):
                self.n += k
    """
    item = exercise('@reference(examples=["t = Tally()\\nt.add(1)\\nt.n"])\n' + unindented(tally))
    trace = trace_of(tally, "t = Tally()\nt.add('a')\nt.add(2)\nt.n", item)
    called = [name for _, _, name in events(trace, "call")]
    assert called == ["Tally.__init__", "Tally.add", "Tally.add"]
    assert events(trace, "value") == [("value", 4, "2")]
    assert scopes(trace, trace.steps[-1]) == [("<input>", {"t": "Tally(n=2)"})]


@pytest.mark.parametrize("typed", ["ha\n", "ha"])
def test_a_program_shows_what_is_typed_where_it_is_read(trace_of, echo, typed):
    trace = trace_of("word = input('Word? ')\nprint(word * 2)\nexit()", typed, echo)
    assert [step.output for step in trace.steps] == [
        [],
        [("prompt", "Word? "), ("typed", "ha\n")],
        [("output", "haha\n")],
        [],
    ]
    assert scopes(trace, trace.steps[-1]) == [("<module>", {"word": "'ha'"})]
    assert trace.raised is None


def test_variables_take_the_inputs_values(exercise, trace_of):
    item = exercise("""
        @variables(examples=[([3, 1],)])
        def main(prices):
            return {"top": max(prices)}
    """)
    trace = trace_of("prices = [9]\ntop = max(prices)", of=item)
    assert scopes(trace, trace.steps[-1]) == [("<module>", {"prices": "[3, 1]", "top": "3"})]


@pytest.mark.slow
def test_the_code_reads_the_items_files_and_a_table_is_shown_as_one(compile_text, sandbox):
    code = "import pandas as pd\ndef load():\n    return pd.read_csv('a.csv')"
    decorated = code.replace("def", "@reference(examples=[()], files=['a.csv'])\ndef")
    version = compile_text(
        "---\ntype: code\n---\nLoad it.",
        f"from ardoise_graders import reference\n{decorated}",
        files={"a.csv": "x,y\n1,2", "course.yaml": "packages: [pandas]"},
    )
    ((_, _, text),) = events(version.variants[0].question.trace(code, sandbox, ""), "value")
    assert text.startswith("   x  y\n0  1  2")


@pytest.mark.parametrize(
    "forged",
    [
        "'steps'",
        "['returned', ['', '', None], [], [['line', 1, False, '', [[2, 'f', [0]]], 0, []]]]",
        "['returned', ['', '', None], [], [['end', 0, False, '', [], 0, []]] * 1001]",
        "['returned', ['', '', None], [['x', 'y' * 10**6]], []]",
    ],
)
def test_a_malformed_trace_is_refused(trace_of, forged):
    trace = trace_of(f"from ardoise_graders.sandbox.inside.worker import _send\n_send({forged})")
    assert trace.steps == ()
    assert "interferes with the grader" in trace.raised.explanation.to("en").text


@pytest.mark.parametrize(
    ("code", "text", "said"),
    [("def total(:", "", "Line 1"), (" ", "", "no code"), (TOTAL, "total(", "not valid Python")],
)
def test_what_cannot_run_is_explained(trace_of, code, text, said):
    assert said in trace_of(code, text).raised.explanation.to("en").text
