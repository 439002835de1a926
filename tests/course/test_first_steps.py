"""In "First steps in Python", the worked solutions are right, and beginners' slips are named."""

import re
from functools import cache

import pytest
from ruamel.yaml import YAML

from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.values.codec import decode_trusted

from tests.builders import ROOT

ITEMS = {
    path.stem: path
    for path in sorted(ROOT.glob("exercises/first-steps-in-python*/**/*.md"))
    if path.with_suffix(".py").exists()
}
CARD = "class Card:\n    def __init__(self, balance): self.balance = balance\n"


def drawn(variant):
    return decode_trusted(variant.parameters)


@pytest.fixture(scope="module")
def variant(sandbox):
    return cache(lambda name: compile_item(ITEMS[name], sandbox).variants[0])


@pytest.mark.slow
@pytest.mark.parametrize("name", ITEMS)
def test_the_worked_solution_earns_full_marks(name, variant, sandbox):
    solution = YAML().load(ITEMS[name].read_text("utf-8").split("---\n")[1])["solution"]
    code = re.search(r"(?s)```python\n(.*?)```", solution)[1]
    code = re.sub(r"<<(\w+)>>", lambda found: str(drawn(variant(name))[found[1]]), code)
    assert grade(variant(name).question, code, sandbox).score == 1


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("travel-card", "class Card:\n    def init(self, balance): ...", "`__init__`"),
        ("travel-card", f"{CARD}    def is_empty(self): ...", "`@property`"),
        ("durations", "class Duration:\n    def __init__(seconds): ...", "`self` first"),
        ("staircase", "def staircase(n):\n  for i in range(n): print('#' * (i + 1))", "`brick`"),
        ("every-few-days", "def watering_days(day, gap, skip): return [day]", "`yield`"),
        ("save-a-list", "def save_list(path, items): ...", "must have written it"),
        ("step-counts", "sum = 0\naverage = sum(steps)", "called like a function"),
        ("step-counts", "average = input()", "already in variables"),
        ("step-counts", "exit()\naverage = 1", "Remove `exit()`"),
        ("name-badge", "import threading\nthreading.Thread().start()", "Threads cannot"),
        (
            "name-badge",
            "import ctypes\nname = input()\nif name == 'Zoë': ctypes.string_at(0)\n"
            "print(f'Hello, {name}!')",
            "A secret case fails. The code stops abruptly",
        ),
    ],
)
def test_a_beginners_slip_is_explained(name, code, said, variant, sandbox):
    part = grade(variant(name).question, code, sandbox).parts[0]
    assert said in part.message.to("en").text
