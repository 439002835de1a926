"""Times the Insight pages through the real application, on SQLite.

Usage: python benchmarks/insight.py [SMALL LARGE]

Three answers in four are wrong, and the whole class is in the lab at once. Exits with 1 if a target
is missed.
"""

import sys
from functools import partial

from large_class import LAB, Class, judge, measure, two_classes

MAX_SECONDS, ROUNDS = 2, 3
PAGES = {
    "course": "insight",
    "course, one group": "insight?group=G1",
    "assignment": f"insight/{LAB}",
    "exercise": f"insight/{LAB}/q3-2",
    "lab": "lab",
}


def main() -> int:
    with two_classes(__doc__) as both:
        for group in both:
            # A running server has its marks cached, and its exercises' versions in memory.
            for path in PAGES.values():
                group.fetch(path)
        rows = [
            measure(both, title, partial(Class.fetch, path=path), ROUNDS)
            for title, path in PAGES.items()
        ]
    verdicts = [
        judge(f"a page takes under {MAX_SECONDS} s", rows, lambda row: row.seconds < MAX_SECONDS),
        judge("no query count grows", rows, lambda row: row.has_steady_queries),
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
