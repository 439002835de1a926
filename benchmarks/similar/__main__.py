"""Similar code: planted copies, beside copydetect, then speed. Exits with 1 on a miss.

    python -m benchmarks.similar [--course ARCHIVE] [--exercism ARCHIVE]

The archives are .tar.gz files of C-Pack-IPAs and of exercism/python. Without them, it measures
functions of Python's standard library.
"""

import argparse
import sys
from pathlib import Path

from benchmarks.similar import accuracy, speed
from benchmarks.similar.classes import c_classes, exercism_class, python_classes

from ardoise_graders.sandbox.pool import Sandbox

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--course", type=Path)
parser.add_argument("--exercism", type=Path)
parser.add_argument("--rounds", type=int, default=1, help="copies of each program")
parser.add_argument("--only", choices=("accuracy", "speed"))
options = parser.parse_args()
c = c_classes(options.course) if options.course else []
python = python_classes() + ([exercism_class(options.exercism)] if options.exercism else [])
met = []
with Sandbox() as sandbox:
    if options.only != "speed":
        met += accuracy.run(c, python, sandbox, options.rounds)
    if options.only != "accuracy":
        met += speed.run(max(c or python, key=lambda each: len(each.programs)), sandbox)
sys.exit(not all(met))
