from math import inf, nan

import pytest

from ardoise_graders.values.comparison import Comparison, matches
from ardoise_graders.values.display import as_json, show_both

EXACT = Comparison(kind="exact", absolute=0, relative=0)
ANY_ORDER = Comparison(kind="any_order")
UP_TO_SIGN = Comparison(kind="up_to_sign")
PAIR = Comparison(kind="each", elements=(Comparison(kind="close"), UP_TO_SIGN))


@pytest.mark.parametrize(
    ("got", "expected", "is_right"),
    [
        (1.0000009, 1.0, True),
        (1.0000011, 1.0, False),
        (1e-10, 0.0, True),
        (1e-8, 0.0, False),
        ([1000.0, 0.0009], [1000.0, 0.0], True),
        ((1000.0, [0.0009]), (1000.0, [0.0]), False),
        ({1000: 0.0009}, {1000: 0.0}, False),
        ([inf, 1.1], [inf, 1.0], False),
        (3.0000000001, 3, True),
        (3.000001, 3, False),
        (10**9 + 1, 10**9, False),
        (float(10**23), 10**23, False),
        (1e308, 10**400, False),
        (10**400, 1.0, False),
        (complex(1.7e308, 1.7e308), 1.0, False),
        (2, 2.0, True),
        (2 + 0j, 2, True),
        (True, 1, False),
        (1, True, False),
        ([True], [1], False),
        ({True}, {1}, False),
        ({True: 1}, {1: 1}, False),
        ("1", 1, False),
        (None, 0, False),
        (nan, nan, True),
        (nan, 1.0, False),
        (nan, 1, False),
        (inf, inf, True),
        (-inf, inf, False),
        (1e308, inf, False),
        ((1, 2), [1, 2], True),
        ([[1], [2]], [1, 2], True),
        ([1, 2], [[1], [2]], True),
        ([[1, 2]], [1, 2], False),
        ([1], 1, False),
        (1, [[1]], False),
        ([1, 2, 3], [1, 2], False),
        ([[], []], [], False),
        (["a", "b"], "ab", False),
        ([1, 2], {1, 2}, False),
        ({0.1 + 0.2, "a"}, frozenset({0.3, "a"}), True),
        ({"b": (2,), "a": 0.1 + 0.2}, {"a": 0.3, "b": [2]}, True),
        ({"a": 1, "b": 2}, {"a": 2, "b": 1}, False),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_default_rules(got, expected, is_right):
    assert matches(Comparison(), got, expected) is is_right


@pytest.mark.parametrize(
    ("rule", "got", "expected", "is_right"),
    [
        (EXACT, 0.1 + 0.2, 0.3, False),
        (EXACT, (1, 2.0), [1.0, 2], True),
        (Comparison(kind="close", absolute=0.5), 3.4, 3, True),
        (Comparison(kind="close", relative=0.01), 102.0, 100.0, False),
        (UP_TO_SIGN, [-0.8, -0.6], [0.8, 0.6], True),
        (UP_TO_SIGN, [[-0.8], [-0.6]], [0.8, 0.6], True),
        (UP_TO_SIGN, [0.8, -0.6], [0.8, 0.6], False),
        (ANY_ORDER, [2, 1, 2], [2, 2, 1], True),
        (ANY_ORDER, [1, 1, 2], [2, 2, 1], False),
        (ANY_ORDER, {("b", 0.1 + 0.2), ("a", 1)}, [["a", 1], ["b", 0.3]], True),
        (ANY_ORDER, [[2, 1]], [[1, 2]], False),
        (ANY_ORDER, "ba", ["a", "b"], False),
        (ANY_ORDER, None, None, True),
        (PAIR, [30, [-0.8, -0.6]], (30.0, [0.8, 0.6]), True),
        (PAIR, (-30.0, [-0.8, -0.6]), (30.0, [0.8, 0.6]), False),
        (PAIR, (30.0,), (30.0, [0.8, 0.6]), False),
    ],
)
def test_rules_that_an_author_asks_for(rule, got, expected, is_right):
    assert matches(rule, got, expected) is is_right


def test_entries_that_differ_never_look_alike():
    got, expected = show_both(EXACT, [0.1 + 0.2], [0.3])
    assert got.blocks[0].rows[0][0].text == "0.30000000000000004"
    assert expected.blocks[0].rows[0][0].text == "0.3"


def test_what_json_cannot_hold_becomes_its_repr():
    assert as_json(({1}, {(1,): 2}, nan, b"a", {"k": (1,)})) == [
        {"repr": "{1}"},
        {"repr": "{(1,): 2}"},
        {"repr": "nan"},
        {"repr": "b'a'"},
        {"k": [1]},
    ]
