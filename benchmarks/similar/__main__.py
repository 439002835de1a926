"""Similar code: planted copies, beside copydetect, then speed. Exits with 1 on a miss.

    pip install copydetect==0.5.0
    python -m benchmarks.similar [--course ARCHIVE]

ARCHIVE is a .tar.gz of C-Pack-IPAs. Without it, only Python is measured.
"""

import argparse
import sys
from pathlib import Path

from benchmarks.similar import accuracy, speed
from benchmarks.similar.classes import c_classes, python_classes

from ardoise_graders.sandbox.pool import Sandbox

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--course", type=Path)
parser.add_argument("--rounds", type=int, default=10, help="of planting, in each class")
parser.add_argument("--only", choices=("accuracy", "speed"))
options = parser.parse_args()
sets = {"C": c_classes(options.course)} if options.course else {}
sets["Python"] = python_classes()
met = []
with Sandbox() as sandbox:
    if options.only != "speed":
        met += accuracy.run(sets, sandbox, options.rounds)
    if options.only != "accuracy":
        met += speed.run(max(next(iter(sets.values())), key=lambda c: len(c.programs)), sandbox)
sys.exit(not all(met))
