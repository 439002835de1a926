import json
import math
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ardoise_graders.base.translations import LANGUAGES
from ardoise_graders.question import Unreadable
from ardoise_graders.typed.grid import boxes_of, text_in_form
from ardoise_graders.typed.notation import Notation

PIECES = [
    *"0129.,;+-*/^()[]{} \t\n√π%e=²⁻½x'±ᵀ",
    *["10", "000", "1e300", "1e-300", "ln(", "exp(", "\\frac", "sqrt", ", "],
]
nearly_maths = st.lists(st.sampled_from(PIECES), max_size=16).map("".join)
shapes = st.sampled_from([(), (1,), (2,), (3,), (2, 1), (1, 2), (2, 2), (2, 3)])
notations = st.builds(
    Notation,
    language=st.sampled_from(LANGUAGES),
    shape=shapes,
    unit=st.sampled_from(["", "%", "m²"]),
)
numbers = (
    st.integers(-(10**30), 10**30) | st.floats(1e-200, 1e200) | st.floats(-1e6, -1e-6) | st.just(0)
)
sums_and_products = st.recursive(
    st.integers(0, 99).map(str),
    lambda inner: (
        st.tuples(inner, st.sampled_from(["+", " - ", "*", "*-"]), inner).map("".join)
        | inner.map("({})".format)
        | inner.map("({})**2".format)
    ),
    max_leaves=8,
)


def sized(notation, elements):
    return st.lists(elements, min_size=notation.size, max_size=notation.size)


def as_form(notation, boxes):
    return {f"f-{index}": box for index, box in enumerate(boxes)} | {"f": boxes[0]}


@pytest.mark.slow
@settings(max_examples=500)
@given(notations, nearly_maths | st.text(max_size=20))
def test_any_text_is_read_as_finite_numbers_or_refused(notation, text):
    assert len(boxes_of(notation, text)) == notation.size
    with suppress(Unreadable):
        values = notation.read(text)
        assert len(values) == notation.size
        assert all(map(math.isfinite, values))


@given(notations, st.data())
def test_what_is_written_reads_back_the_same(notation, data):
    values = tuple(data.draw(sized(notation, numbers)))
    for answer in (notation.write(values), notation.nest(values)):
        assert list(map(float, notation.read(answer))) == list(map(float, values))


@given(sums_and_products)
def test_precedence_is_pythons(text):
    assert float(Notation(language="en").read(text)[0]) == float(eval(text))


@given(
    st.sampled_from(LANGUAGES),
    arrays(float, st.sampled_from([(3,), (30,), (2, 2), (3, 9)]), elements=st.floats(-1e6, 1e6)),
)
@settings(max_examples=30)
def test_what_numpy_and_json_print_can_be_pasted(language, array):
    array = array.round(4)
    notation = Notation(language=language, shape=array.shape)
    for text in (str(array), repr(array), json.dumps(array.tolist())):
        assert notation.read(text) == pytest.approx(tuple(array.flat), rel=1e-7)


@given(notations, st.data())
def test_boxes_come_back_as_they_were_left(notation, data):
    box = st.text("01,.-/(√x ", max_size=6).map(lambda text: " ".join(text.split()))
    boxes = data.draw(sized(notation, box))
    assert boxes_of(notation, text_in_form(notation, as_form(notation, boxes), "f")) == boxes


@settings(max_examples=200)
@given(notations, st.data())
def test_a_grid_reads_as_its_boxes_do_or_not_at_all(notation, data):
    box = st.sampled_from(["", "0,8", "1,2", "-3", "1 000", "1 2", "2 - 1", "(1+2)/3", "√2", "4,"])
    boxes = data.draw(sized(notation, box))
    alone = Notation(language=notation.language, unit="m")
    with suppress(Unreadable):
        values = notation.read(text_in_form(notation, as_form(notation, boxes), "f"))
        assert "" not in boxes
        assert "1 2" not in boxes
        assert values == tuple(alone.read(box)[0] for box in boxes)
