"""A verdict, against a bare compiler and the same runs with no sandbox."""

import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.c.course import FLAGS, compile_c
from benchmarks.grading.targets import report

from ardoise_graders.grading import grade
from ardoise_graders.sandbox.pool import Sandbox

TARGET = 1.3
SOURCE = """\
#include <stdio.h>

int main(void) {
    int a, b;
    if (scanf("%d %d", &a, &b) == 2)
        printf("%d\\n", a > b ? a : b);
    return 0;
}
"""


def bare(compiler: Path, inputs: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.c").write_text(SOURCE)
        subprocess.run([compiler, *FLAGS, "a.c", "-lm"], cwd=folder, check=True)
        for text in inputs:
            subprocess.run(
                [f"{folder}/a.out"], input=text.encode(), capture_output=True, check=True
            )


def run(sandbox: Sandbox, rounds: int) -> list[bool]:
    met = []
    for count in (4, 40):
        inputs = [f"{n} {n * 7 % 11}\n" for n in range(count)]
        question = compile_c(sandbox, SOURCE, f"cases={inputs[::2]}, secret={inputs[1::2]}")
        assert grade(question, SOURCE, sandbox).score == 1
        ours = partial(grade, question, SOURCE, sandbox)
        theirs = partial(bare, sandbox.native().toolchain.compiler, inputs)
        timed = [(_seconds(ours), _seconds(theirs)) for _ in range(rounds)]
        verdict, floor = map(statistics.median, zip(*timed, strict=True))
        text = f"{count} cases: {1000 * verdict:.0f} ms, and {1000 * floor:.0f} ms bare"
        met.append(report(verdict <= TARGET * floor, f"{text}: {verdict / floor:.2f} × ({TARGET})"))
    return met


def _seconds(work: partial) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
