"""What the server adds to the work itself: `python -m benchmarks.throughput --help`.

A real `ardoise serve`, on SQLite and with no setting, takes answers through the API and drafts
through the pages. Each figure is a ratio to a baseline that runs in turns with it. It exits with 1
if a target is missed.
"""

import argparse
import asyncio
import sys
import tempfile
from pathlib import Path

from benchmarks.exam.students import DOUBLE
from benchmarks.grading import task
from benchmarks.rush.stage import serving
from benchmarks.throughput import saves, statements, submissions

FILES = {
    "course.yaml": (
        "assignments:\n"
        "  - {id: practice, items: [task, sum]}\n"
        "  - {id: final, mode: exam, duration: 60, items: [double]}\n"
    ),
    "task.md": "---\ntype: code\ntitle: Covariance\n---\nWrite it.\n",
    "task.py": task.REFERENCE,
    "double.md": "---\ntype: code\n---\nDouble a number.\n",
    "double.py": DOUBLE,
    "sum.md": "---\ntype: number\nanswer: 15\n---\nAdd 7 and 8.\n",
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    measures = ["submissions", "saves", "statements"]
    parser.add_argument("--only", choices=measures, nargs="+", default=measures)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    met = []
    with tempfile.TemporaryDirectory() as name:
        course = Path(name)
        for file, text in FILES.items():
            (course / file).write_text(text, encoding="utf-8")
        with serving(course, options.students) as stage:
            if "submissions" in options.only:
                met += asyncio.run(submissions.run(stage, course / "task.md", options.rounds))
            if "saves" in options.only:
                met += asyncio.run(saves.run(stage, options.rounds))
            if "statements" in options.only:
                statements.run(stage, options.rounds)
    sys.exit(not all(met))


main()
