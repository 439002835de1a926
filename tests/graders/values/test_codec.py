import contextlib
import pickle
from collections import OrderedDict, deque, namedtuple
from decimal import Decimal
from fractions import Fraction

import msgpack
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from ardoise_graders.values.codec import (
    MAX_DEPTH,
    Malformed,
    Opaque,
    decode,
    decode_arguments,
    encode,
    encode_result,
)
from ardoise_graders.values.comparison import Comparison, matches
from ardoise_graders.values.display import show, show_both
from ardoise_graders.values.plain import plain
from ardoise_graders.values.python_text import python_text

RULES = [Comparison(kind=kind) for kind in ("default", "close", "exact", "up_to_sign", "any_order")]
atoms = st.one_of(
    st.none(), st.booleans(), st.integers(), st.floats(), st.text(max_size=5), st.binary(max_size=5)
) | st.complex_numbers(allow_nan=False)
keys = st.recursive(atoms.filter(lambda a: a == a), lambda k: st.tuples(k, k), max_leaves=3)
values = st.recursive(
    atoms | arrays.arrays(st.sampled_from(["i1", "u8", "f4", "f8", "?", "U2"]), (2, 1)),
    lambda v: st.lists(v) | st.lists(v).map(tuple) | st.sets(keys) | st.dictionaries(keys, v),
    max_leaves=8,
)


def tag(code):
    return msgpack.ExtType(code, b"")


tagged_noise = st.recursive(
    st.integers(-1, 3) | st.floats() | st.binary(max_size=8) | st.sampled_from(["<f8", "O", "U"]),
    lambda v: (
        st.lists(v, max_size=3)
        | st.builds(
            lambda code, rest: [tag(code), *rest], st.integers(0, 9), st.lists(v, max_size=3)
        )
    ),
    max_leaves=8,
).map(msgpack.packb)
damaged = st.builds(
    lambda data, at, byte: data[: at % len(data)] + byte + data[at % len(data) + 1 :],
    values.map(encode),
    st.integers(0, 999),
    st.binary(max_size=2),
)


@pytest.mark.slow
@given(values)
def test_a_value_comes_back_with_its_types(value):
    back = decode(encode(value))
    assert type(back) is type(value)
    assert python_text(back, 10**6) == python_text(value, 10**6)
    assert all(matches(rule, plain(back), plain(value)) for rule in RULES)


@pytest.mark.slow
@settings(max_examples=400)
@given(st.binary() | tagged_noise | damaged, values)
def test_any_bytes_are_refused_or_can_be_compared_and_shown(data, expected):
    with contextlib.suppress(Malformed):
        got = plain(decode(data))
        assert show(got).model_dump_json()
        for rule in RULES:
            assert matches(rule, got, plain(expected)) in (True, False)
            assert show_both(rule, got, plain(expected))[0].model_dump_json()


@pytest.mark.parametrize(
    "data",
    [
        b"",
        encode(1) + b"x",
        pickle.dumps([1]),
        b"\x91" * (MAX_DEPTH + 1) + b"\x00",
        b"\x91" * 100_000,
        b"\xdd\x00\x0f\xff\xff" * 1000 + bytes(1 << 20),
        msgpack.packb([1, tag(0)]),
        msgpack.packb(msgpack.Timestamp(1)),
        msgpack.packb([tag(5), "O", [1], bytes(8)]),
        msgpack.packb([tag(5), "<f8", [10**9, 0], b""]),
        msgpack.packb([tag(5), "<f8", [-1], bytes(8)]),
        msgpack.packb([tag(6), "U", [5001], ["x" * 5000, *[""] * 5000]]),
        msgpack.packb([tag(1), *([tag(3), (n * (2**61 - 1)).to_bytes(12)] for n in range(5000))]),
    ],
    ids=range(13),
)
def test_bytes_made_to_hurt_are_refused(data):
    with pytest.raises(Malformed):
        decode(data)


@pytest.mark.parametrize(
    ("returned", "read"),
    [
        (Fraction(1, 4), 0.25),
        (Fraction(10**30), 10**30),
        (Decimal("0.5"), 0.5),
        (np.True_, True),
        (np.float32(1.5), 1.5),
        (np.str_("a"), "a"),
        (namedtuple("Pair", "a b")(1, 2), (1, 2)),
        (OrderedDict(a=1), {"a": 1}),
        (deque([1]), [1]),
        (range(2), [0, 1]),
        (np.ma.array([1, 2], mask=[0, 1]), [1, None]),
    ],
)
def test_a_result_is_read_by_value(returned, read):
    value = plain(decode(encode_result(returned)))
    assert (type(value), value) == (type(read), read)


def test_what_is_not_plain_data_equals_nothing():
    value = decode(encode_result(object()))
    assert isinstance(value, Opaque)
    assert not matches(Comparison(), value, decode(encode_result(object())))


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ([[1.5, 2], []], {1: "é\ud800", None: [b"x"]}),
        ([(1, 2)], {3}),
        (b"\xc7\x00\x01",),
        tuple(range(20)),
        [(1, 2)],
    ],
)
def test_a_function_gets_its_arguments_as_they_were(arguments):
    assert repr(decode_arguments(encode(arguments))) == repr(arguments)
