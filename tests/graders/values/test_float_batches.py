import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ardoise_graders.values.codec import encode_result
from ardoise_graders.values.comparison import Comparison, matches
from ardoise_graders.values.float_batches import FloatArrays

entries = st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=4)
errors = st.sampled_from([0, 1e-10, 9e-7, 1.1e-6, 1, np.inf, np.nan])


@given(st.lists(st.tuples(entries, errors, errors), min_size=1, max_size=3))
def test_the_shortcut_agrees_with_the_rule_on_float_arrays(cases):
    expected = [values for values, _, _ in cases]
    got = [[v * (1 + relative) + shift for v in values] for values, relative, shift in cases]
    results = [encode_result(np.array(values)) for values in got]
    by_the_rule = all(matches(Comparison(), *pair) for pair in zip(got, expected, strict=True))
    assert FloatArrays.of(Comparison(), expected).all_match(results) == by_the_rule


def test_the_shortcut_takes_no_other_shape_type_or_count():
    right = np.array([[1.0, 2.0]])
    shortcut = FloatArrays.of(Comparison(), [right.tolist()])
    assert shortcut.all_match([encode_result(right)])
    for results in ([], [right, right], [right.T], [right.view("i8")]):
        assert not shortcut.all_match([encode_result(result) for result in results])
    assert FloatArrays.of(Comparison(), [[1, 2.0]]) is None
