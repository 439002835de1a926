"""2,000 answers against 200, and how long another thread can be kept waiting."""

import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.similar.classes import Class, disguised
from benchmarks.similar.disguises import TUNED
from benchmarks.similar.rewrites import UNUSUAL

from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.similar.comparison import SourceCode, compare

SIZES = 200, 2000
RATIO = 15
"""The target."""


def run(group: Class, sandbox: Sandbox) -> Iterator[bool]:
    """No real class is that large: the answers are disguises of those of `group`."""
    generator = random.Random(0)
    texts = [
        disguised(generator.choice(group.programs), group.language, generator, TUNED + UNUSUAL)
        for _ in range(max(SIZES))
    ]
    sources = [SourceCode(text, group.language) for text in texts]
    compare(sources[:2], sandbox, in_background=False)
    for name, measure in (("compare", _function), ("ardoise similar --json", _command)):
        small, large = (measure(sources[:size], sandbox) for size in SIZES)
        print(f"{name}, on {group.name}: {small:.2f} s, then {large:.2f} s: {large / small:.1f}×")
        yield large <= RATIO * small


def _function(sources: list[SourceCode], sandbox: Sandbox) -> float:
    done, waits = threading.Event(), [0.0]

    def tick() -> None:
        while not done.is_set():
            before = time.perf_counter()
            time.sleep(0.001)
            waits.append(time.perf_counter() - before)

    ticker = threading.Thread(target=tick)
    ticker.start()
    start = time.perf_counter()
    try:
        compare(sources, sandbox, in_background=False)
    finally:
        done.set()
        ticker.join()
    print(f"{len(sources)} answers: another thread waited {1000 * max(waits):.0f} ms at most")
    return time.perf_counter() - start


def _command(sources: list[SourceCode], _: Sandbox) -> float:
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{n}.{'c' if each.language == 'c' else 'py'}" for n, each in enumerate(sources)]
        for name, each in zip(names, sources, strict=True):
            Path(folder, name).write_text(each.text, "utf-8")
        command = [Path(sys.executable).with_name("ardoise"), "similar", "--json", *names]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start
