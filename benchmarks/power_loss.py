"""No reply may leave before its fsync: `python -m benchmarks.power_loss --help`. It needs strace.

Students save, submit, repeat a key, and read submissions as they appear, on SQLite and two
processes. It exits with 1 if a reply told of a row before a sync of the write-ahead log had ended,
which had begun after that row's transaction was written.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from ardoise_graders.sandbox.pool import Sandbox

from tests.platform.runtime.crashes.power_loss import KINDS, record, too_early
from tests.platform.runtime.crashes.trace import Trace


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--replies", type=int, default=100, help="of each kind, at least")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Sandbox() as sandbox:
        promises, lines, processes = record(Path(folder), sandbox, options.replies)
    trace = Trace(lines)
    early = too_early(promises, trace)
    print(f"{len(trace.writes)} writes to the log, and {len(trace.syncs)} syncs")
    print(f"{'':24}  Replies  Asked before the sync  From the other process  Too early")
    for kind in KINDS:
        own = [each for each in promises if each.kind == kind]
        racing = sum(
            trace.requests[each.request].ended < trace.durable_at(each.marker) for each in own
        )
        across = sum(
            processes[trace.replies[each.request].thread]
            != processes[trace.first_write(each.marker).thread]
            for each in own
        )
        broken = sum(each.kind == kind for each in early)
        print(f"{kind:24}{len(own):9}{racing:23}{across:24}{broken:11}")
    sys.exit(bool(early))


if __name__ == "__main__":
    main()
