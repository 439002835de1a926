import pytest

OWN = "def f(xs): return [min(xs), max(xs)]\n"


@pytest.fixture(scope="module")
def sorting(exercise):
    return exercise("""
        @reference(examples=[([2, 1],)], forbid=["sort", "sorted", "heapq"])
        def f(xs): return [min(xs), max(xs)]

        @reference(cases=[([2, 1],)])
        def g(xs): return sorted(xs)
    """)


@pytest.mark.parametrize(
    "code",
    [
        "def f(xs): return sorted(xs)",
        "def f(xs): xs.sort(); return xs",
        "import numpy as np\ndef f(xs): return np.sort(xs)",
        "from numpy import sort as s\ndef f(xs): return s(xs)",
        "from numpy import *\ndef f(xs): return sort(xs)",
        "from builtins import sorted\ndef f(xs): return sorted(xs)",
        "import heapq as h\ndef f(xs): return h.nsmallest(2, xs)",
        "def f(xs):\n from heapq import nsmallest\n return nsmallest(2, xs)",
        "def helper(xs): return sorted(xs)\ndef f(xs): return helper(xs)",
        "f = sorted",
        "sorted = sorted\ndef f(xs): return sorted(xs)",
        "if False: sorted = None\ndef f(xs): return sorted(xs)",
        "sorted = None\ndel sorted\ndef f(xs): return sorted(xs)",
        "def f(xs, sorted=sorted): return sorted(xs)",
        "def f(xs):\n [sorted for sorted in ()]\n return sorted(xs)",
        "def f(xs):\n def unused(): sorted = 1\n return sorted(xs)",
        "tools = []\ntools.append(sorted)\ndef f(xs): return tools[0](xs)",
        "def setup():\n global s\n s = sorted\nsetup()\ndef f(xs): return s(xs)",
        "class A:\n def sort(self): pass\ndef f(xs): xs.sort(); return xs",
        "def f(xs): return eval('sor' + 'ted')(xs)",
        "def f(xs): getattr(xs, 'so' + 'rt')(); return xs",
    ],
)
def test_a_forbidden_name_fails_however_it_is_reached(sorting, code):
    part = sorting.part(code)
    assert (part.outcome, part.mistake) == ("wrong", "forbidden")
    assert part.line
    assert not sorting.run(code).calls[0].passed


@pytest.mark.parametrize(
    "code",
    [
        "def f(xs):\n sorted = [min(xs), max(xs)]\n return sorted",
        "def f(sort): return [min(sort), max(sort)]",
        "def f(xs): return sort(xs)\ndef sort(xs): return [min(xs), max(xs)]",
        "def f(xs):\n def sort(): return [min(xs), max(xs)]\n return sort()",
        "def f(xs): return [sorted for sorted in (min(xs), max(xs))]",
        "def f(xs):\n sorted = []\n def fill():\n  nonlocal sorted\n  sorted += xs[::-1]\n"
        " fill()\n return sorted",
        "class S:\n def sort(self, xs): return xs[::-1]\ndef f(xs): return S().sort(xs)",
        "# not sorted\ndef f(xs):\n 'no sort'\n return xs[::-1]",
        OWN + "assert f([2, 1]) == sorted([2, 1])",
        OWN + "def g(xs): return sorted(xs)",
    ],
)
def test_a_students_own_name_a_demo_and_another_function_are_free(sorting, code):
    assert sorting.part(code).score == 1
