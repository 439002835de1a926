"""Times the gradebook and each export with no mark cached, against the first release.

Usage: python -m benchmarks.cold_gradebook [--students N] [--rounds N]

Each release builds the same class with its own `large_class.py`, and they answer in turns. Files
that have the same layout in both must be equal. Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.baseline import COMMIT, TODAY, Checkout, baseline
from benchmarks.growth import require

SPEED_UP = 5
FILE = "exports/file?layout="
PATHS = {
    "The gradebook, by total": "grades?sort=total&order=desc",
    "Workbook": f"{FILE}marks.xlsx",
    "French CSV": f"{FILE}excel-fr.csv",
    "French CSV, with items": f"{FILE}excel-fr.csv&items",
    "Workbook, with items": f"{FILE}marks.xlsx&items",
    "English CSV": f"{FILE}excel-en.csv",
    "Plain CSV": f"{FILE}grades.csv",
    "Moodle": f"{FILE}moodle.csv",
    "Moodle, in points": f"{FILE}moodle-points.csv",
    "Canvas": f"{FILE}canvas.csv",
    "Apogée, its report": "exports/apogee",
}
EQUAL = ("French CSV", "French CSV, with items", "English CSV", "Plain CSV", "Canvas")

Fetch = Callable[[str], tuple[float, float, str]]
"""From a path to seconds, seconds of CPU, and a hash of the reply."""


@contextmanager
def serving(checkout: Checkout, students: int) -> Iterator[Fetch]:
    environment = checkout.environment
    environment["PYTHONPATH"] += os.pathsep + str(checkout.root / "benchmarks")
    # -P, or the script's own folder would give it today's `large_class`.
    command = [sys.executable, "-P", Path(__file__).with_name("cold_class.py"), str(students)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as child:

        def fetch(path: str) -> tuple[float, float, str]:
            print(path, file=child.stdin, flush=True)
            require(reply := child.stdout.readline(), f"{checkout.root} failed on {path}.")
            return tuple(json.loads(reply))

        yield fetch


def compare(title: str, old: Fetch, new: Fetch, rounds: int) -> bool:
    path = PATHS[title]
    runs = [(old(path.replace("moodle-points", "moodle")), new(path)) for _ in range(rounds)]
    require(title not in EQUAL or runs[0][0][2] == runs[0][1][2], f"{title}: the files differ.")
    before, before_cpu, now, now_cpu = (
        statistics.median(run[side][clock] for run in runs) for side in (0, 1) for clock in (0, 1)
    )
    is_met = before / now >= SPEED_UP
    figures = f"{before:>9.2f}{now:>8.2f}{before / now:>8.2f}{before_cpu / now_cpu:>8.2f}"
    print(f"{title:<26}{figures}{SPEED_UP:>8}{'' if is_met else '  MISSED'}", flush=True)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=1)
    asked = parser.parse_args()
    with (
        baseline() as first_release,
        serving(first_release, asked.students) as old,
        serving(TODAY, asked.students) as new,
    ):
        # Neither is timed while the other still builds its class.
        old("marks/1"), new("marks/1")
        print(
            f"{'Median seconds':<26}{COMMIT:>9}{'today':>8}{'faster':>8}{'of CPU':>8}{'target':>8}"
        )
        verdicts = [compare(title, old, new, asked.rounds) for title in PATHS]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
