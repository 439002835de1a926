import textwrap

import pytest

from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item

HEADER = "import numpy as np; from ardoise_graders import *\n"


class Exercise:
    def __init__(self, question, sandbox):
        self.question = question
        self._sandbox = sandbox

    def grade(self, code):
        return grade(self.question, textwrap.dedent(code).lstrip("\n"), self._sandbox)

    def part(self, code):
        return self.grade(code).parts[0]

    def run(self, code, expression=None):
        return self.question.run(textwrap.dedent(code).lstrip("\n"), self._sandbox, expression)

    def findings(self):
        return list(self.question.audit(self._sandbox))


@pytest.fixture(scope="session")
def exercise(sandbox, tmp_path_factory):
    """Compiles a code exercise from its Python, whose first line is then line 2."""

    def compiled(python, keys="", course=None):
        folder = tmp_path_factory.mktemp("exercise")
        (folder / "item.md").write_text(f"---\ntype: code\ntitle: T\n{keys}---\nWrite it.\n")
        (folder / "item.py").write_text(HEADER + textwrap.dedent(python).lstrip("\n"))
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
