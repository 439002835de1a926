"""The one task that every contender grades: a numpy `covariance`, on the same 50 cases."""

import itertools
from pathlib import Path

from ardoise_graders.items.compiler import compile_item
from ardoise_graders.question import Question
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.values.codec import decode

REFERENCE = """\
import numpy as np
from ardoise_graders import reference

def cloud(rng, size):
    return (rng.uniform(-9, 9, (size + 1, 3)).round(2).tolist(),)

@reference(inputs=cloud, draws=50)
def covariance(points):
    return np.cov(points, rowvar=False, bias=True)
"""
# Not the reference's method, so results differ in their last bits and must really be compared.
SUBMISSION = """\
import numpy as np

def covariance(points):
    table_{n} = np.array(points, dtype=float)
    centred = table_{n} - table_{n}.mean(axis=0)
    return centred.T @ centred / (len(points) - {offset})
"""
_serial = itertools.count()


def submission(*, right: bool = True) -> str:
    """A different source each time."""
    return SUBMISSION.format(n=next(_serial), offset=0 if right else 1)


def submissions(count: int) -> list[str]:
    return [submission() for _ in range(count)]


def write_task(folder: Path) -> Path:
    (folder / "task.md").write_text("---\ntype: code\ntitle: Covariance\n---\nWrite it.\n")
    (folder / "task.py").write_text(REFERENCE)
    return folder / "task.md"


def compile_task(folder: Path, sandbox: Sandbox) -> Question:
    return compile_item(write_task(folder), sandbox).variants[0].question


def cases_of(question: Question) -> list[tuple[list, list]]:
    (function,) = question.parts
    return [(decode(case.input)[0], case.expected.value) for case in function.cases]
