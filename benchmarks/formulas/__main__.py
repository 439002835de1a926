"""Grades labelled pairs of formulas, and times each verdict against sympy's `simplify`.

Usage: python benchmarks/formulas ROWS.jsonl

Each line has `variables`, `key`, `typed` and `right`, and may have `compare` or `form`. Exits with
1 if a target is missed.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import sympy
from question import question_of
from sympy.core.cache import clear_cache

from ardoise_graders.formulas.numeric.primitives import in_primitives
from ardoise_graders.grading import grade
from ardoise_graders.sandbox.pool import Sandbox

MOST_DISAGREEMENTS, LEAST_RATIO, MOST_SECONDS, ROUNDS = 2, 10, 1, 3
HOSTILE = (
    "9^9^9^9",
    "(x+1)^100000",
    "(" * 900 + "x" + ")" * 900,
    "exp(exp(exp(exp(x))))",
    "x" * 1900,
    "+".join(f"|sin({n}x)-x/{n}|" for n in range(1, 90)),
)


def seconds(work: Callable[[], object], rounds: int = ROUNDS) -> float:
    """CPU time, at best. Neither side remembers an earlier round."""
    times = []
    for _ in range(rounds):
        clear_cache()
        in_primitives.cache_clear()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def simplify(row: dict[str, Any]) -> Callable[[], bool]:
    """Parsing is left out of sympy's time, and counted in ours."""
    names = {"e": sympy.E, "i": sympy.I} | {name: sympy.Symbol(name) for name in row["variables"]}
    a, b = (sympy.sympify(row[side], names) for side in ("key", "typed"))
    return lambda: sympy.simplify(a - b) == 0


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rows = [json.loads(line) for line in Path(sys.argv[1]).read_text("utf-8").splitlines()]
    disagreements, ours, theirs, hostile = 0, [], [], []
    with Sandbox() as sandbox:
        for row in rows:
            keys = {name: row[name] for name in ("variables", "compare", "form") if name in row}
            question = question_of(sandbox, answer=row["key"], **keys)
            verdict = partial(grade, question, row["typed"], sandbox)
            if verdict().score != row["right"]:
                disagreements += 1
                print("Disagrees:", json.dumps(row))
            ours.append(seconds(verdict))
            theirs.append(seconds(simplify(row)))
        for key, layout in (("x + 1", "{}"), ("x < 1", "{} < 1"), ("y = x", "y = {}")):
            question = question_of(sandbox, answer=key, variables=["x", "y"])
            for text in map(layout.format, HOSTILE):
                hostile.append(seconds(partial(grade, question, text, sandbox), 1))
    ratio = statistics.median(theirs) / statistics.median(ours)
    print(f"{len(rows) - disagreements} of {len(rows)} rows agree with their label")
    for name, times in (("Ardoise", ours), ("simplify", theirs)):
        median, most = statistics.median(times) * 1e3, max(times) * 1e3
        print(f"{name}: median {median:.2f} ms, {most:.0f} at most")
    print(f"The median verdict is {ratio:.1f} times faster")
    print(f"The slowest hostile text takes {max(hostile):.2f} s")
    is_met = (
        disagreements <= MOST_DISAGREEMENTS and ratio >= LEAST_RATIO and max(hostile) < MOST_SECONDS
    )
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
