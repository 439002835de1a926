"""Times the gradebook's pages and exports through the real application, on SQLite.

Usage: python benchmarks/gradebook.py [SMALL LARGE]

Exits with 1 if a target is missed.
"""

import sys
from functools import partial

from large_class import Class, Row, judge, measure, two_classes

from ardoise.coursework.submitting import submit
from ardoise.runtime.course import ItemRef

ROUNDS = 11
MAX_RATIO, MAX_SECONDS, LINEAR_ENOUGH = 2, 0.3, 1.5
BY_MARK = "grades?sort=total&order=desc"
PAGES = {
    "by total": BY_MARK,
    "by total, last page": f"{BY_MARK}&page=1000",
    "by one exercise": "grades/a3?sort=mark.q3-2&order=desc",
    "search in a group": f"{BY_MARK}&search=sample&group=G1",
}
EXPORTS = {
    "export, CSV": "exports/file?layout=excel-fr.csv",
    "export, xlsx": "exports/file?layout=marks.xlsx",
}
OTHER_PAGES = {
    "home": "/",
    "one student": "marks/1",
    "one mark": "marks/1/a3/q3-2",
    "log of overrides": "overrides",
    "choice of exports": "exports",
    "marking queue": "marking",
    "regrades": "regrades",
    "deadlines": "schedule",
    "extensions": "schedule/a3",
    "class list": "class",
}
"""They have no target of time."""


def fetch_after_an_answer(group: Class) -> tuple[float, int]:
    submit(group.site, group.students.pop(), ItemRef("course", "a0", "q0-0"), "1", wait_seconds=60)
    return group.fetch(BY_MARK)


def measure_each(both: list[Class], paths: dict[str, str], rounds: int) -> list[Row]:
    return [
        measure(both, title, partial(Class.fetch, path=path), rounds)
        for title, path in paths.items()
    ]


def main() -> int:
    with two_classes(__doc__) as both:
        cold = measure_each(both, {"by total, cache empty": BY_MARK}, 1)
        pages = measure_each(both, PAGES, ROUNDS)
        pages.append(measure(both, "by total, after an answer", fetch_after_an_answer, ROUNDS))
        exports = measure_each(both, EXPORTS, 1)
        every = [*cold, *pages, *exports, *measure_each(both, OTHER_PAGES, 3)]
    linear = LINEAR_ENOUGH * both[1].size / both[0].size
    verdicts = [
        judge(f"a page's ratio is at most {MAX_RATIO}", pages, lambda row: row.ratio <= MAX_RATIO),
        judge(f"a page takes under {MAX_SECONDS} s", pages, lambda row: row.seconds < MAX_SECONDS),
        judge(f"an export's ratio is at most {linear:g}", exports, lambda row: row.ratio <= linear),
        judge("no query count grows", every, lambda row: row.has_steady_queries),
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
