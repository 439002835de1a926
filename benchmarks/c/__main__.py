"""C verdicts: their speed, and their agreement with a real course's. Exits with 1 on a miss.

python -m benchmarks.c [--course ARCHIVE], where ARCHIVE is a .tar.gz of C-Pack-IPAs.
"""

import argparse
import sys
from pathlib import Path

from benchmarks.c import agreement, speed

from ardoise_graders.sandbox.pool import Sandbox

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--course", type=Path, help="measure agreement, and not speed")
parser.add_argument("--rounds", type=int, default=40, help="of speed, interleaved")
options = parser.parse_args()
with Sandbox() as sandbox:
    print(sandbox.native().toolchain.version)
    if options.course:
        sys.exit(not all(agreement.run(options.course, sandbox)))
    sys.exit(not all(speed.run(sandbox, options.rounds)))
