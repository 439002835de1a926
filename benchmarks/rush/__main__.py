"""The deadline rush, on a real server over HTTP on loopback: `python -m benchmarks.rush --help`.

It exits with 1 if a target is missed. The data goes to the temporary folder: if that is held in
memory, point TMPDIR to a disk, or commits will cost less than they should.
"""

import argparse
import asyncio
import resource
import sys
import tempfile
from pathlib import Path

from benchmarks.grading import task
from benchmarks.grading.targets import report
from benchmarks.rush import c_answers, deadline, saturation
from benchmarks.rush.analyses import Analyses
from benchmarks.rush.stage import Stage, serving

from ardoise_graders.sandbox.pool import Sandbox

MEGABYTES = 500


def memory(stage: Stage) -> bool:
    text = f"{stage.peak_megabytes:.0f} MB at the peak, all processes (PSS, under {MEGABYTES})"
    return report(0 < stage.peak_megabytes < MEGABYTES, text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    measures = ["deadline", "saturation", "overload"]
    parser.add_argument("--only", choices=measures, nargs="+", default=measures)
    parser.add_argument("--students", type=int, default=1000, help="at 1,000 a minute all the same")
    parser.add_argument("--rounds", type=int, default=5, help="of saturation, interleaved")
    parser.add_argument("--seed", type=int, default=0, help="of who sends what, and when")
    parser.add_argument("--c", type=int, default=0, help="more students, who send C meanwhile")
    parser.add_argument(
        "--similar",
        type=int,
        nargs="?",
        const=2000,
        metavar="ANSWERS",
        help="compare so many answers (2,000) for similar code, throughout the deadline",
    )
    options = parser.parse_args()
    # Past capacity, each student holds a connection.
    resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    met = []
    if "deadline" in options.only:
        with serving(deadline.COURSE, options.students) as stage:
            c_tokens = c_answers.enrol(stage, options.c) if options.c else []
            analyses = Analyses(stage, options.similar) if options.similar else None
            met += asyncio.run(deadline.run(stage, options.seed, c_tokens, analyses))
            met.append(memory(stage))
    if set(options.only) != {"deadline"}:
        with tempfile.TemporaryDirectory() as course:
            with Sandbox() as sandbox:
                cases = task.cases_of(task.compile_task(Path(course), sandbox))
            with serving(Path(course), options.students) as stage:
                if "saturation" in options.only:
                    met += asyncio.run(saturation.run(stage, cases, options.rounds))
                if "overload" in options.only:
                    met += asyncio.run(saturation.overload(stage))
                met.append(memory(stage))
    sys.exit(not all(met))


main()
