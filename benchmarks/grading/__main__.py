"""Grading speed and endurance: `python benchmarks/grading --help`.

It exits with 1 if a target is missed. The latency measure needs bubblewrap, and for Otter and
nbgrader an environment of their own:

    python3 -m venv /tmp/peers
    /tmp/peers/bin/pip install otter-grader==7.0.0 nbgrader==0.9.6 ipykernel numpy
    python benchmarks/grading --peers /tmp/peers/bin
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import contenders
import footprint
import task
from contenders import Cases, Contender, per_second
from targets import report

from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.slots import cores

COURSE = Path(__file__).parents[2] / "exercises" / "reduction-de-dimension"
NBGRADER_BATCH = 5
PAUSE_SECONDS = 0.05
LATENCY_SPEED_UPS = {"bubblewrap": 20, "Otter": 400, "nbgrader": 400}
THROUGHPUT_SPEED_UP = 10
DRIFT = 0.1


def timed(contender: Contender, sources: list[str]) -> float:
    """Milliseconds for each source. The pause lets whatever ran before finish exiting."""
    time.sleep(PAUSE_SECONDS)
    started = time.perf_counter()
    verdicts = contender(sources)
    elapsed = time.perf_counter() - started
    assert all(verdicts)
    return 1000 * elapsed / len(sources)


def latency(
    ours: Contender, cases: Cases, folder: Path, peers: Path | None, rounds: int
) -> list[bool]:
    print("Latency: the median verdict, one at a time")
    quick = {
        "in process": contenders.in_process(cases),
        "Ardoise": ours,
        "bubblewrap": contenders.fresh_python(cases, contenders.BUBBLEWRAP),
    }
    slow = {}
    if peers:
        slow["Otter"] = contenders.otter(cases, folder / "otter", peers), 1
        autograde, marks = contenders.nbgrader(cases, folder / "nbgrader", peers)
        autograde([task.submission(), task.submission(right=False)])
        assert marks() == [True, False]
        # In a batch, which is kinder to it: its start-up is shared.
        slow["nbgrader"] = autograde, NBGRADER_BATCH
    for contender in (*quick.values(), *([slow["Otter"][0]] if peers else [])):
        assert contender([task.submission(), task.submission(right=False)]) == [True, False]
    times = defaultdict(list)
    for _ in range(rounds):
        for name, contender in list(quick.items()) * 20:
            times[name].append(timed(contender, [task.submission()]))
        for name, (contender, count) in slow.items():
            sources = [task.submission() for _ in range(count)]
            times[name].append(timed(contender, sources))
    assert not peers or marks() == [True] * NBGRADER_BATCH
    return [_report_latency(name, measured, times["Ardoise"]) for name, measured in times.items()]


def _report_latency(name: str, times: list[float], ours: list[float]) -> bool:
    median = statistics.median(times)
    text = f"{name:10} {median:7.1f} ms, {len(times):3} runs"
    if name not in LATENCY_SPEED_UPS:
        print(f"{'':10}{text}")
        return True
    ratio, wanted = median / statistics.median(ours), LATENCY_SPEED_UPS[name]
    return report(ratio >= wanted, f"{text}: {ratio:.0f} × Ardoise (at least {wanted} ×)")


def throughput(ours: Contender, cases: Cases) -> list[bool]:
    print(f"Throughput: on {cores()} cores")
    fresh = contenders.fresh_python(cases)
    rounds = [
        (per_second(ours, task.submissions(400)), per_second(fresh, task.submissions(30)))
        for _ in range(5)
    ]
    our_rate, fresh_rate = map(statistics.median, zip(*rounds, strict=True))
    text = (
        f"{our_rate:.0f} a second, {our_rate / fresh_rate:.1f} × the {fresh_rate:.1f} of fresh "
        f"subprocesses (at least {THROUGHPUT_SPEED_UP} ×)"
    )
    return [report(our_rate >= THROUGHPUT_SPEED_UP * fresh_rate, text)]


def endurance(ours: Contender) -> list[bool]:
    print("Endurance: all processes, after 1,000 submissions and after 10,000")
    done, memory, descriptors = 0, [], []
    for milestone in (1000, 10_000):
        while done < milestone:
            per_second(ours, task.submissions(500))
            done += 500
        time.sleep(0.5)
        processes = footprint.family(os.getpid())
        memory.append(footprint.megabytes(processes))
        descriptors.append(footprint.descriptors(processes))
    return [
        report(
            abs(late / early - 1) <= DRIFT,
            f"{early:.0f}, then {late:.0f} {unit}: {late / early - 1:+.1%} (within {DRIFT:.0%})",
        )
        for unit, (early, late) in (("MB (PSS)", memory), ("descriptors", descriptors))
    ]


def real_exercises(sandbox: Sandbox) -> list[bool]:
    print("Exercises: the median verdict of the solution")
    for name in ("composante-principale", "recommandation", "analogies"):
        version = compile_item(next(COURSE.rglob(f"{name}.md")), sandbox)
        (variant,) = version.variants
        solution = variant.solution.text.split("```python")[1].split("```")[0]

        def ours(sources: list[str], question=variant.question) -> list[bool]:
            return [grade(question, source, sandbox).score == 1 for source in sources]

        median = statistics.median(timed(ours, [f"{solution}# {n}"]) for n in range(50))
        cases = sum(len(function.cases) for function in variant.question.parts)
        print(f"{'':10}{name:22} {median:5.1f} ms, {cases} cases")
    return []


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    measures = ["latency", "throughput", "endurance", "exercises"]
    parser.add_argument("--only", choices=measures, nargs="+", default=measures)
    parser.add_argument("--peers", type=Path, help="the bin folder that holds otter and nbgrader")
    parser.add_argument("--rounds", type=int, default=5, help="of latency, interleaved")
    options = parser.parse_args()
    if "latency" in options.only and not shutil.which("bwrap"):
        parser.error("the latency measure needs bubblewrap")
    peers = options.peers and options.peers.absolute()
    if peers and not all(shutil.which(name, path=peers) for name in ("otter", "nbgrader")):
        parser.error(f"{peers} does not hold otter and nbgrader")
    with tempfile.TemporaryDirectory() as name, Sandbox() as sandbox:
        folder = Path(name)
        question = task.compile_task(folder, sandbox)
        cases = task.cases_of(question)

        def ours(sources: list[str]) -> list[bool]:
            return [grade(question, source, sandbox).score == 1 for source in sources]

        runs = {
            "latency": lambda: latency(ours, cases, folder, peers, options.rounds),
            "throughput": lambda: throughput(ours, cases),
            "endurance": lambda: endurance(ours),
            "exercises": lambda: real_exercises(sandbox),
        }
        met = [is_met for measure in options.only for is_met in runs[measure]()]
    sys.exit(not all(met))


main()
