"""Times the verdict of a Python function, in turns with the first release.

Usage: python -m benchmarks.verdict [--rounds N]

Exits with 1 if it has become slower.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.baseline import COMMIT, TODAY, Checkout, baseline
from benchmarks.grading import task
from benchmarks.grading.targets import report

PAUSE_SECONDS = 0.03
"""Lets the last child exit, and the next one get ready."""
BATCH = 40
# It uses only what both releases have.
GRADER = """\
import json, sys, time
from pathlib import Path
from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.items.parallel import in_parallel
from ardoise_graders.sandbox.pool import Sandbox

with Sandbox() as sandbox:
    question = compile_item(Path(sys.argv[1]), sandbox).variants[0].question
    for line in sys.stdin:
        pause, sources = json.loads(line)
        time.sleep(pause)
        each = map if len(sources) == 1 else in_parallel
        started = time.perf_counter()
        scores = list(each(lambda source: grade(question, source, sandbox).score, sources))
        print(json.dumps([time.perf_counter() - started, scores]), flush=True)
"""

Grader = Callable[[int, bool], float]
"""Given a number of answers and whether they are right, the seconds that each took."""


@contextmanager
def grader(checkout: Checkout, exercise: Path) -> Iterator[Grader]:
    command, pipe = [sys.executable, "-c", GRADER, str(exercise)], subprocess.PIPE
    environment = checkout.environment | {"OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as process:

        def seconds(count: int, right: bool) -> float:
            sources = [task.submission(right=right) for _ in range(count)]
            print(json.dumps([PAUSE_SECONDS, sources]), file=process.stdin, flush=True)
            elapsed, scores = json.loads(process.stdout.readline())
            assert scores == [int(right)] * count
            return elapsed / count

        seconds(BATCH, True)
        seconds(BATCH, False)
        yield seconds


def compare(name: str, old: Grader, new: Grader, rounds: int, count: int, right: bool) -> bool:
    pairs = [(new(count, right), old(count, right)) for _ in range(rounds)]
    ratio = statistics.median(a / b for a, b in pairs)
    now, before = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
    text = f"{name}: {ratio:.2f} × the time of {COMMIT}, {now:.2f} ms against {before:.2f} ms"
    return report(ratio <= 1, f"{text} (at most 1 ×)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    rounds = parser.parse_args().rounds
    with baseline() as first, tempfile.TemporaryDirectory() as folder:
        exercise = task.write_task(Path(folder))
        with grader(first, exercise) as old, grader(TODAY, exercise) as new:
            met = [
                compare("a right answer, alone", old, new, rounds, 1, True),
                compare("a wrong answer, alone", old, new, rounds, 1, False),
                compare(f"right answers, {BATCH} at once", old, new, 1 + rounds // 8, BATCH, True),
            ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
