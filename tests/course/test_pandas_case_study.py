import re

import pytest

from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item

from tests.builders.notebooks import notebook

pytest.importorskip("pandas")
pytest.importorskip("sklearn")


@pytest.mark.slow
def test_the_worked_solution_earns_full_marks_as_a_notebook(bundled_course, sandbox):
    path = bundled_course.with_name("reduction-de-dimension-pandas") / "acp-des-durees.md"
    [variant] = compile_item(path, sandbox).variants
    solution = re.search(r"(?s)```python\n(.*?)```", variant.solution.text)[1]
    setup = "%matplotlib inline\nimport pandas as pd\ndurees = pd.read_csv('mine.csv')\nseuil = 0.9"
    assert grade(variant.question, notebook(setup, solution), sandbox).score == 1
