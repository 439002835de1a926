"""Items and courses, compiled from text or from the bundled course."""

import json
import re
import textwrap

import numpy as np
import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_course, compile_item
from ardoise_graders.items.version import Version

HEADER = "import numpy as np; from ardoise_graders import *\n"


def write_all(folder, files):
    """Writes {name: text or bytes}, and returns the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def unindented(text):
    return textwrap.dedent(text).lstrip("\n") if isinstance(text, str) else text


@pytest.fixture
def write_files(tmp_path):
    """Writes indented texts, or bytes, into the test's course folder, and returns that folder."""
    return lambda files: write_all(
        tmp_path / "course", {name: unindented(text) for name, text in files.items()}
    )


@pytest.fixture
def compile_text(write_files, sandbox):
    """The version of `item.md`, with `item.py` if given. Raises `BrokenFiles`."""

    def compile_text(markdown, python=None, *, language="en", files=None):
        sources = {"item.md": markdown, "course.yaml": f"language: {language}", **(files or {})}
        folder = write_files(sources | ({"item.py": python} if python else {}))
        return compile_item(folder / "item.md", sandbox)

    return compile_text


@pytest.fixture
def problems_of(compile_text):
    """The problems of an item that must not compile, each as its author reads it."""

    def problems_of(*sources, **options):
        with pytest.raises(BrokenFiles) as broken:
            compile_text(*sources, **options)
        return [str(problem) for problem in broken.value.problems]

    return problems_of


@pytest.fixture
def question_of(tmp_path, sandbox):
    """Compiles front matter, whose first key is on line 3, and reads it back as if stored."""

    def question_of(kind, keys=""):
        path = tmp_path / "item.md"
        path.write_text(
            f"---\ntype: {kind}\n{textwrap.dedent(keys).strip()}\n---\nStatement.\n", "utf-8"
        )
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


class Exercise:
    def __init__(self, question, sandbox):
        self.question = question
        self._sandbox = sandbox

    def grade(self, code):
        return grade(self.question, unindented(code), self._sandbox)

    def part(self, code):
        return self.grade(code).parts[0]

    def run(self, code, expression=None):
        return self.question.run(unindented(code), self._sandbox, expression)

    def findings(self):
        return list(self.question.audit(self._sandbox))


@pytest.fixture(scope="session")
def exercise(sandbox, tmp_path_factory):
    """Compiles a code exercise from its Python, whose first line is then line 2."""

    def compiled(python, keys="", course=None):
        folder = tmp_path_factory.mktemp("exercise")
        (folder / "item.md").write_text(f"---\ntype: code\ntitle: T\n{keys}---\nWrite it.\n")
        (folder / "item.py").write_text(HEADER + unindented(python))
        (folder / "figure.js").write_text("export default () => {};\n")
        if course:
            (folder / "course.yaml").write_text(course)
        return Exercise(compile_item(folder / "item.md", sandbox).variants[0].question, sandbox)

    return compiled


@pytest.fixture(scope="session")
def total(exercise):
    return exercise("""
        @reference(examples=[([1, 2],)], cases=[([4, 5, 6],)], secret=[([31337, 8],)],
                   cpu_seconds=0.3)
        def total(xs):
            return sum(xs)
    """)


@pytest.fixture(scope="session")
def compiled_course(bundled_course, sandbox):
    return compile_course(bundled_course, sandbox)


@pytest.fixture(scope="session")
def assigned(compiled_course):
    """The ids of the items that students can see."""
    return {item for one in compiled_course.outline.assignments for item in one.items}


@pytest.fixture(scope="session")
def sheet_ids(outside_files):
    """Gives the ids that open a bullet, in bold, under a unit's heading in the fact sheet."""
    sheet = (outside_files / "course" / "facts.md").read_text("utf-8")

    def of_unit(letter):
        section = re.search(rf"(?ms)^## \d+\. Unit {letter}\b(.*?)(?=^## |\Z)", sheet)[1]
        return set(re.findall(r"(?m)^- \*\*([a-z][\w-]+)\*\*", section))

    return of_unit


def typed(key):
    """As a student would: four decimals and a comma. Text and lists are ids of choices."""
    if isinstance(key, dict):
        return {part: typed(value) for part, value in key.items()}
    if isinstance(key, str | list):
        return key
    return json.dumps(np.round(key, 4).tolist(), separators=(" ; ", ":")).replace(".", ",")
