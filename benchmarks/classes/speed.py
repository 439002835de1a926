"""A class's verdict on 20 scripts, beside a fresh `python -I` for each script."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.sandbox.pool import Sandbox

PAUSE_SECONDS = 0.05
JAR = """\
class Jar:
    def __init__(self, capacity):
        self.capacity, self.size = capacity, 0

    def deposit(self, n):
        if self.size + n > self.capacity:
            raise ValueError("no room")
        self.size += n

    def withdraw(self, n):
        self.size -= n

    def __str__(self):
        return "o" * self.size
"""
SCRIPTS = [
    f"jar = Jar({n + 5})\njar.deposit({n})\njar.withdraw({n // 2})\njar.size\nstr(jar)\n"
    f"jar.deposit({2 * n})"
    for n in range(20)
]


def milliseconds(folder: Path, sandbox: Sandbox, rounds: int) -> tuple[float, float]:
    """The median of ours, then of the fresh interpreters. Their rounds are interleaved."""
    (folder / "jar.md").write_text("---\ntype: code\ntitle: Jar\n---\nWrite it.\n")
    (folder / "jar.py").write_text(
        "from ardoise_graders import reference\n"
        f"@reference(cases={SCRIPTS[:10]}, secret={SCRIPTS[10:]}, raises=ValueError)\n{JAR}"
    )
    question = compile_item(folder / "jar.md", sandbox).variants[0].question
    ours, fresh = [], []
    for _ in range(rounds):
        for _ in range(10):
            time.sleep(PAUSE_SECONDS)
            started = time.perf_counter()
            result = grade(question, f"{JAR}# {len(ours)}", sandbox)
            ours.append(time.perf_counter() - started)
            assert result.score == 1
        started = time.perf_counter()
        for script in SCRIPTS:
            subprocess.run([sys.executable, "-I", "-c", JAR + script], capture_output=True)
        fresh.append(time.perf_counter() - started)
    return 1000 * statistics.median(ours), 1000 * statistics.median(fresh)
