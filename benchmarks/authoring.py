"""Times `ardoise check` and `ardoise publish` on courses of mixed kinds, start-up included.

Usage: python benchmarks/authoring.py [SIZE]...

Exits with 1 if an item costs over half as much again in the largest course as in the smallest.
"""

import argparse
import itertools
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ardoise.authoring.scaffold import new_item

# In ten items: one function, two pools of 30 variants, and seven plain files.
MIX = (
    ("code", False),
    ("number", True),
    ("parts", True),
    *((kind, False) for kind in "number matrix choice ordering matching text lesson".split()),
)
STEPS = ("check", "first publish", "publish after one edit")
LINEAR_ENOUGH = 1.5
ARDOISE = Path(sys.executable).with_name("ardoise")


def write_course(folder: Path, size: int) -> None:
    for index, (kind, is_randomised) in zip(range(size), itertools.cycle(MIX)):
        name = folder / f"unit-{index // 50}" / f"item-{index}"
        for file in new_item(kind, name, is_randomised=is_randomised):
            append(file, f"\n# Exercise {index}\n")  # No two files are alike.


def append(file: Path, text: str) -> None:
    file.write_text(file.read_text("utf-8") + text, "utf-8")


def seconds(*arguments: str | Path) -> float:
    # The benchmark's course goes to its own data folder, never to a configured database.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("ARDOISE_")}
    started = time.perf_counter()
    subprocess.run([ARDOISE, *arguments], check=True, stdout=subprocess.DEVNULL, env=environment)
    return time.perf_counter() - started


def measure(size: int) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        course, data = Path(scratch, "course"), Path(scratch, "data")
        write_course(course, size)
        times = [seconds("check", course), seconds("publish", course, "--data", data)]
        append(course / "unit-0" / "item-0.md", "One more sentence.\n")
        return [*times, seconds("publish", course, "--data", data)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 1000], metavar="SIZE")
    times = {size: measure(size) for size in sorted(parser.parse_args().sizes)}
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}\n")
    print(f"| Items | {' | '.join(STEPS)} |\n{'|---' * (len(STEPS) + 1)}|")
    for size, row in times.items():
        cells = (f"{one:.1f} s ({1000 * one / size:.1f} ms an item)" for one in row)
        print(f"| {size:,} | {' | '.join(cells)} |")
    small, large = min(times), max(times)
    growth = max((b / large) / (a / small) for a, b in zip(times[small], times[large], strict=True))
    print(f"\nAt worst, an item costs {growth:.2f} times as much at {large:,} as at {small:,}.")
    return int(growth > LINEAR_ENOUGH)


if __name__ == "__main__":
    sys.exit(main())
