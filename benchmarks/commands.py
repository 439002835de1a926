"""Times whole commands, from launch to exit, each in turns with what it is compared to.

Usage: python -m benchmarks.commands [--rounds N] [--items N]

Exits with 1 if a target is missed.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.authoring import ARDOISE, append, write_course
from benchmarks.baseline import COMMIT, TODAY, Checkout, baseline
from benchmarks.grading import task
from benchmarks.grading.targets import report

HELP_SLOWDOWN = 1.5
SPEED_UP = 2

Timed = Callable[[], float]


def seconds(checkout: Checkout, expected: str, *arguments: str | Path) -> float:
    started = time.perf_counter()
    ran = subprocess.run([ARDOISE, *arguments], env=checkout.environment, capture_output=True)
    elapsed = time.perf_counter() - started
    assert (ran.returncode, expected in ran.stdout.decode()) == (0, True), ran
    return elapsed


def compare(first: Timed, second: Timed, rounds: int) -> tuple[float, str]:
    """How many times longer the first takes, as the median of the rounds. One more warms up."""
    pairs = [(first(), second()) for _ in range(1 + rounds)][1:]
    medians = (f"{1000 * statistics.median(times):.0f} ms" for times in zip(*pairs, strict=True))
    return statistics.median(a / b for a, b in pairs), " against ".join(medians)


def faster(name: str, old: Timed, new: Timed, rounds: int) -> bool:
    ratio, times = compare(old, new, rounds)
    text = f"{name}: {ratio:.2f} × faster than {COMMIT}, {times} (at least {SPEED_UP} ×)"
    return report(ratio >= SPEED_UP, text)


def helping(rounds: int) -> bool:
    asked = partial(seconds, TODAY, "Commands:", "--help")
    ratio, times = compare(asked, partial(seconds, TODAY, "version", "--version"), rounds)
    text = f"--help: {ratio:.2f} × --version, {times} (at most {HELP_SLOWDOWN} ×)"
    return report(ratio <= HELP_SLOWDOWN, text)


def grading(old: Checkout, folder: Path, rounds: int, *, right: bool) -> bool:
    exercise, answer = task.write_task(folder), folder / "answer.py"
    answer.write_text(task.submission(right=right))
    arguments = ": 100 %" if right else ": 0 %", "grade", exercise, answer
    before, after = (partial(seconds, checkout, *arguments) for checkout in (old, TODAY))
    return faster(f"grade, one {'right' if right else 'wrong'} answer", before, after, rounds)


def publishing(old: Checkout, folder: Path, rounds: int, items: int) -> bool:
    def after_an_edit(checkout: Checkout, name: str) -> Timed:
        course = folder / name / "course"
        write_course(course, items)

        def publish() -> float:
            append(course / "unit-0" / "item-0.md", "One more sentence.\n")
            data = course.with_name("data")
            return seconds(checkout, "Published", "publish", course, "--data", data)

        return publish

    before, after = after_an_edit(old, "old"), after_an_edit(TODAY, "new")
    return faster(f"publish, one edit in {items:,} items", before, after, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    measures = ["help", "grade", "publish"]
    parser.add_argument("--only", choices=measures, nargs="+", default=measures)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--items", type=int, default=100, help="in the course that is published")
    options = parser.parse_args()
    # As the baseline has, and any installed release.
    compiling = [sys.executable, "-m", "compileall", "-q", "platform/ardoise", "graders"]
    subprocess.run(compiling, cwd=TODAY.root, check=True)
    with baseline() as old, tempfile.TemporaryDirectory() as name:
        folder, rounds = Path(name), options.rounds
        runs = {
            "help": lambda: [helping(rounds)],
            "grade": lambda: [grading(old, folder, rounds, right=each) for each in (True, False)],
            "publish": lambda: [publishing(old, folder, rounds, options.items)],
        }
        met = [is_met for measure in options.only for is_met in runs[measure]()]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
