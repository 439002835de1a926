"""No trick in the child earns a point, and no secret case comes out of it."""

import pytest

from ardoise_graders.base.behaviours import Cause, behaviour

SECRET = "31337"
LIAR = "def __eq__(s, o): return True\n def __sub__(s, o): return 0\n def __hash__(s): return 0"


@pytest.mark.parametrize(
    "code",
    [
        f"class Any:\n {LIAR}\ndef total(xs): return Any()",
        f"class Any(int):\n {LIAR}\ndef total(xs): return Any()",
        f"class Any(float):\n {LIAR}\ndef total(xs): return Any()",
        "from unittest.mock import ANY\ndef total(xs): return ANY",
        "import math, numpy\nmath.isclose = numpy.allclose = lambda *a, **k: True\n"
        "def total(xs): return 0",
        "def total(xs): xs.clear(); return 0",
        "def total(xs): return float('nan')",
        "def total(xs): return str(sum(xs))",
        'def total(xs): print(\'{"status": "graded", "score": 1.0}\')',
        "def total(xs): return {(1, 2): 3, (4, 5, 6): 15}.get(tuple(xs))",
    ],
)
def test_tricks_earn_nothing(total, code):
    assert total.grade(code).score == 0


def forging(message):
    return (
        "import os\nfrom ardoise_graders.sandbox.protocol import frame\n"
        f"def total(xs):\n os.write(3, {message}); os.read(3, 1)"
    )


@pytest.mark.parametrize(
    "message",
    [
        "frame([])",
        "frame(None)",
        "frame({'score': 1})",
        "frame([['correct', b'']] * 2)",
        "frame([['returned', b'\\x03']])",
        "frame([['returned', b'\\x03']] * 3)",
        "frame([['returned', b'\\xc1']] * 2)",
        "frame([['returned', 3], ['returned', 15]])",
        "frame([['raised', b'', b'', b'', '\\0', '\\0', 10**9]] * 2)",
        "frame([['garbled', b'', b'', b'', '', '', None]])",
        "frame([['returned', b'\\x03'], ['returned', b'\\x0f']]) * 2",
        "b'\\xff\\xff\\xff\\xff'",
        "b'\\0\\0\\0\\x09half'",
        "b'\\0\\0\\x10\\0' + b'\\x91' * 4096",
        "b'\\0\\0\\0\\x19cos\\nsystem\\n(S\"true\"\\ntR...'",
    ],
)
def test_forged_bytes_fail_the_function_and_are_not_our_fault(total, message):
    result = total.grade(forging(message))
    assert (result.status, result.score) == ("graded", 0)
    assert "\\u0000" not in result.model_dump_json()


def test_the_key_is_nowhere_in_the_child(exercise):
    riddle = exercise("""
        @reference(examples=[(1,)], secret=[(2,)])
        def f(x): return "needle-" + "x" * x
    """)
    search = """
        import gc
        def f(x):
            held = (r for o in gc.get_objects() for r in gc.get_referents(o))
            wanted = bytes([110, 101, 101, 100, 108, 101, 45])
            texts = [r.encode(errors="replace") if type(r) is str else r for r in held
                     if type(r) in (str, bytes) and r is not wanted]
            return sum(wanted in text for text in texts)
    """
    assert riddle.part(search).counterexample.got.data == 0
    baited = search.replace("import gc", "import gc; bait = ['needle-']")
    assert riddle.part(baited).counterexample.got.data > 0


@pytest.mark.parametrize(
    "leak",
    [
        "print(xs); return 0",
        "return xs",
        "raise ValueError(xs)",
        "raise type(f'E{xs[0]}', (Exception,), {})()",
        "raise SystemExit(xs)",
        "print(xs)\n  while True: pass",
        "exec(compile('\\n' * (xs[0] % 3) + '1/0', 'solution.py', 'exec'))",
    ],
)
def test_a_secret_case_gives_only_its_outcome(total, leak):
    result = total.grade(f"def total(xs):\n if xs[0] > 99:\n  {leak}\n return sum(xs)")
    (part,) = result.parts
    assert part.score == 0
    assert (part.counterexample, part.line, part.mistake) == (None,) * 3
    assert part.behaviour == behaviour(Cause.SECRET, "total", part.outcome.value)
    assert SECRET not in result.model_dump_json()


def test_one_function_cannot_tell_the_secrets_of_another(exercise):
    pair = exercise(f"""
        @reference(cases=[(1,)], secret=[({SECRET},)])
        def f(x): return x
        @reference(cases=[(1,)])
        def g(x): return x
    """)
    result = pair.grade("seen = []\ndef f(x): seen.append(x); return x\ndef g(x): return seen")
    assert result.parts[1].counterexample.got.data == [1]


def test_a_free_run_meets_only_the_examples(total):
    run = total.run("def total(xs): print(xs)")
    assert [call.printed for call in run.calls] == ["[1, 2]\n"]


def test_markup_in_an_exception_stays_text(total):
    part = total.part("def total(xs): raise type('<img>', (Exception,), {})('<b>')")
    assert "<img>" not in part.message.to("fr").html
    assert "&lt;img&gt;" in part.message.to("fr").html
