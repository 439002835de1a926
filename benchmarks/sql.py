"""An SQL verdict on 50 databases, against a Python function's on 50 cases. Exits with 1 on a miss.

python -m benchmarks.sql
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.grading.targets import report
from benchmarks.grading.task import compile_task, submission

from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.question import Question
from ardoise_graders.sandbox.pool import Sandbox

TARGET = 2
ROUNDS = 200
ITEM = Path(__file__).parents[1] / "exercises/premiers-pas-en-sql/nuits-par-refuge.md"
# Not the reference's method or order, so results must really be compared.
ANSWER = """\
SELECT nom, (SELECT TOTAL(nuits) FROM sejour WHERE refuge_id = r.id) AS total_{n}
FROM refuge r ORDER BY nom DESC
"""


def _seconds(question: Question, source: str, sandbox: Sandbox) -> float:
    start = time.perf_counter()
    assert grade(question, source, sandbox).score == 1
    return time.perf_counter() - start


def main() -> bool:
    with Sandbox() as sandbox, tempfile.TemporaryDirectory() as folder:
        python = compile_task(Path(folder), sandbox)
        sql = compile_item(ITEM, sandbox).variants[0].question
        timed = [
            (_seconds(sql, ANSWER.format(n=n), sandbox), _seconds(python, submission(), sandbox))
            for n in range(ROUNDS)
        ]
    ours, floor = map(statistics.median, zip(*timed, strict=True))
    text = (
        f"{len(sql.parts[0].cases)} databases: {1000 * ours:.1f} ms, Python {1000 * floor:.1f} ms"
    )
    return report(ours <= TARGET * floor, f"{text}: {ours / floor:.2f} × ({TARGET})")


if __name__ == "__main__":
    sys.exit(not main())
