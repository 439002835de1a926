"""Times a program's verdict against one fresh `python -I` for each of its 20 cases."""

import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.sandbox.pool import Sandbox

TARGET = 20
ROUNDS = 15
VERDICTS_PER_ROUND = 5
CASES = ["".join(f"{n}\n" for n in (*range(size, 2 * size), 0)) for size in range(1, 21)]
REFERENCE = f"""\
from ardoise_graders import program

@program(cases={CASES[::2]!r}, secret={CASES[1::2]!r})
def main():
    numbers = []
    while number := int(input("Number: ")):
        numbers.append(number)
    print(f"Count: {{len(numbers)}}\\nSum: {{sum(numbers)}}")
"""
# Not the reference's prompt, so that the outputs must really be compared.
SUBMISSION = """\
count = total_{n} = 0
while True:
    number = int(input("Type a number, or 0 to stop: "))
    if number == 0:
        break
    count += 1
    total_{n} += number
print("Count:", count)
print("Sum:", total_{n} + {error})
"""
_serial = itertools.count()


def submission(error: int = 0) -> str:
    return SUBMISSION.format(n=next(_serial), error=error)


def fresh_pythons(file: Path) -> None:
    file.write_text(submission())
    for case in CASES:
        output = subprocess.check_output([sys.executable, "-I", file], input=case, text=True)
        assert output.endswith(f"Sum: {sum(map(int, case.split()))}\n")


def milliseconds(job: Callable[..., None], *arguments: object) -> float:
    time.sleep(0.02)  # Verdicts come one by one: a spare child is ready.
    started = time.perf_counter()
    job(*arguments)
    return 1000 * (time.perf_counter() - started)


def main() -> bool:
    with tempfile.TemporaryDirectory() as name, Sandbox() as sandbox:
        folder = Path(name)
        (folder / "task.md").write_text("---\ntype: code\ntitle: Sum\n---\nWrite it.\n")
        (folder / "task.py").write_text(REFERENCE)
        question = compile_item(folder / "task.md", sandbox).variants[0].question

        def verdict(error: int) -> None:
            assert grade(question, submission(error), sandbox).score == (error == 0)

        fresh: list[float] = []
        ours: dict[str, list[float]] = {"right": [], "wrong": []}
        for _ in range(ROUNDS):  # In turns, so that a busy moment weighs on both.
            fresh.append(milliseconds(fresh_pythons, folder / "answer.py"))
            for error, times in enumerate(ours.values()):
                times += (milliseconds(verdict, error) for _ in range(VERDICTS_PER_ROUND))
    baseline = statistics.median(fresh)
    print(f"{len(CASES)} fresh `python -I` runs: {baseline:.0f} ms (medians)")
    ratios = []
    for label, times in ours.items():
        ratios.append(baseline / statistics.median(times))
        state = "met   " if ratios[-1] >= TARGET else "MISSED"
        print(
            f"  {state}  a {label} program: {statistics.median(times):.1f} ms, "
            f"{ratios[-1]:.0f}× faster (target {TARGET}×)"
        )
    return min(ratios) >= TARGET


if __name__ == "__main__":
    sys.exit(not main())
