"""Scripts and classes: `python benchmarks/classes --exercism ARCHIVE`.

The archive is a .tar.gz of exercises from github.com/exercism/python, laid out as they are there.
Without it, only speed is measured. It exits with 1 if a target is missed.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import exercism
import speed

from ardoise_graders.sandbox.pool import Sandbox

SPEED_UP = 20
HOSTED_SHARE = 31 / 35


def report(is_met: bool, text: str) -> bool:
    print(f"{'met   ' if is_met else 'MISSED'}  {text}", flush=True)
    return is_met


def hosted(archive: Path, folder: Path, sandbox: Sandbox) -> bool:
    exercises = exercism.unpack(archive, folder / "unpacked")
    count = 0
    for exercise in exercises:
        if why := exercism.obstacle(exercise, folder / exercise.name, sandbox):
            print(f"        {exercise.name}: {why}", flush=True)
        else:
            count += 1
    text = f"{count} of {len(exercises)} exercises are hosted (at least {HOSTED_SHARE:.0%})"
    return report(bool(exercises) and count / len(exercises) >= HOSTED_SHARE, text)


def fast(folder: Path, sandbox: Sandbox, rounds: int) -> bool:
    ours, fresh = speed.milliseconds(folder, sandbox, rounds)
    text = (
        f"a class's 20 scripts take {ours:.1f} ms, and {fresh:.0f} ms in fresh interpreters: "
        f"{fresh / ours:.0f} × (at least {SPEED_UP} ×)"
    )
    return report(fresh >= SPEED_UP * ours, text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--exercism", type=Path, metavar="ARCHIVE")
    parser.add_argument("--rounds", type=int, default=7, help="of the speed measure")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, Sandbox() as sandbox:
        met = [fast(Path(name), sandbox, options.rounds)]
        if options.exercism:
            met.append(hosted(options.exercism, Path(name), sandbox))
    sys.exit(not all(met))


main()
