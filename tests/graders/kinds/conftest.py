from textwrap import dedent

import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.items.version import Version


@pytest.fixture
def question_of(tmp_path, sandbox):
    """Compiles front matter, whose first key is on line 3, and reads it back as if stored."""

    def question_of(kind, keys=""):
        path = tmp_path / "item.md"
        path.write_text(f"---\ntype: {kind}\n{dedent(keys).strip()}\n---\nStatement.\n", "utf-8")
        return Version.from_bytes(compile_item(path, sandbox).to_bytes()).variants[0].question

    return question_of


@pytest.fixture
def errors_of(question_of):
    def errors_of(kind, keys):
        with pytest.raises(BrokenFiles) as broken:
            question_of(kind, keys)
        return [f"{one.line}: {one.text}" for one in broken.value.problems if not one.is_warning]

    return errors_of


@pytest.fixture
def result_of(sandbox):
    return lambda question, answer: grade(question, answer, sandbox)


@pytest.fixture
def feedback_of(result_of):
    def feedback_of(question, answer, language="en"):
        result = result_of(question, answer)
        message = result.message or result.parts[0].message
        return message.to(language).text if message else ""

    return feedback_of
