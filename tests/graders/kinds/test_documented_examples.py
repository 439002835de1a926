import io
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ardoise.authoring.checking import check_path
from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item

from tests.builders.files import pdf

PAGE = Path(__file__).parents[3] / "docs/author/kinds.md"
EXAMPLES = dict(re.findall(r'(?ms)^```markdown title="(.+?)"\n(.*?)^```', PAGE.read_text("utf-8")))


@pytest.fixture(scope="module", params=EXAMPLES)
def path(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("example") / request.param
    path.write_text(EXAMPLES[request.param], "utf-8")
    return path


@pytest.fixture(scope="module")
def question(path, sandbox):
    return compile_item(path, sandbox).variants[0].question


def test_an_example_passes_the_check_with_no_warning(path, sandbox):
    assert check_path(path, sandbox).problems == ()


def test_the_key_earns_full_marks_and_each_mistake_is_told_apart(question, result_of):
    if question.kind == "file":
        answer, _ = question.with_files(None, [("report.pdf", io.BytesIO(pdf()))])
        assert result_of(question, answer).status == "pending"
        return
    if getattr(question, "is_marked_by_staff", False):
        assert result_of(question, "An essay.").status == "pending"
        return
    assert result_of(question, question.right_answer()).score == (question.earns_points or None)
    for mistake in question.known_mistakes():
        result = result_of(question, mistake.answer)
        assert result.score < 1
        assert mistake.name in [part.mistake for part in result.parts]


@pytest.mark.slow
@settings(max_examples=25)
@given(data=st.data())
def test_no_answer_makes_grading_fail(question, sandbox, data):
    key = question.right_answer()
    words = st.sampled_from([*key, ""] if key else [""])
    answers = st.recursive(
        st.none() | st.booleans() | st.integers() | words,
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=3),
        max_leaves=5,
    )
    assert grade(question, data.draw(answers), sandbox).status in ("graded", "invalid")
