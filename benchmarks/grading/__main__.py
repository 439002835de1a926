"""Grading speed and endurance: `python benchmarks/grading --help`."""

import argparse
import os
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import contenders
import footprint
import task
from contenders import Cases, Contender, per_second

from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.slots import cores

COURSE = Path(__file__).parents[2] / "exercises" / "reduction-de-dimension"
NBGRADER_BATCH = 5
PAUSE_SECONDS = 0.05


def timed(contender: Contender, sources: list[str]) -> float:
    """Milliseconds for each source. The pause lets whatever ran before finish exiting."""
    time.sleep(PAUSE_SECONDS)
    started = time.perf_counter()
    verdicts = contender(sources)
    elapsed = time.perf_counter() - started
    assert all(verdicts)
    return 1000 * elapsed / len(sources)


def latency(ours: Contender, cases: Cases, folder: Path, peers: Path | None) -> None:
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
    for _ in range(5):
        for name, contender in list(quick.items()) * 20:
            times[name].append(timed(contender, [task.submission()]))
        for name, (contender, count) in slow.items():
            sources = [task.submission() for _ in range(count)]
            times[name].append(timed(contender, sources))
    assert not peers or marks() == [True] * NBGRADER_BATCH
    for name, measured in times.items():
        median = statistics.median(measured)
        ratio = median / statistics.median(times["Ardoise"])
        print(f"{name:24} {median:8.1f} ms  {ratio:6.1f} × Ardoise  ({len(measured)} runs)")


def throughput(ours: Contender, cases: Cases) -> None:
    fresh = contenders.fresh_python(cases)
    rounds = [
        (per_second(ours, task.submissions(400)), per_second(fresh, task.submissions(30)))
        for _ in range(5)
    ]
    our_rate, fresh_rate = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"On {cores()} cores: Ardoise {our_rate:.0f}/s, fresh subprocesses {fresh_rate:.1f}/s, "
        f"{our_rate / fresh_rate:.1f} ×"
    )


def endurance(ours: Contender) -> None:
    done = 0
    for milestone in (1000, 10_000):
        while done < milestone:
            per_second(ours, task.submissions(500))
            done += 500
        time.sleep(0.5)
        processes = footprint.family(os.getpid())
        memory, descriptors = footprint.megabytes(processes), footprint.descriptors(processes)
        print(f"After {done}: {memory:.1f} MB (PSS), {descriptors} descriptors")


def real_exercises(sandbox: Sandbox) -> None:
    for name in ("composante-principale", "recommandation", "analogies"):
        version = compile_item(next(COURSE.rglob(f"{name}.md")), sandbox)
        (variant,) = version.variants
        solution = variant.solution.text.split("```python")[1].split("```")[0]

        def ours(sources: list[str], question=variant.question) -> list[bool]:
            return [grade(question, source, sandbox).score == 1 for source in sources]

        median = statistics.median(timed(ours, [f"{solution}# {n}"]) for n in range(50))
        cases = sum(len(function.cases) for function in variant.question.functions)
        print(f"{name:24} {median:8.1f} ms  ({cases} cases)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    measures = ["latency", "throughput", "endurance", "exercises"]
    parser.add_argument("--only", choices=measures)
    parser.add_argument("--peers", type=Path, help="the bin folder that holds otter and nbgrader")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, Sandbox() as sandbox:
        folder = Path(name)
        question = task.compile_task(folder, sandbox)
        cases = task.cases_of(question)

        def ours(sources: list[str]) -> list[bool]:
            return [grade(question, source, sandbox).score == 1 for source in sources]

        runs = {
            "latency": lambda: latency(ours, cases, folder, options.peers),
            "throughput": lambda: throughput(ours, cases),
            "endurance": lambda: endurance(ours),
            "exercises": lambda: real_exercises(sandbox),
        }
        for measure in [options.only] if options.only else measures:
            runs[measure]()


main()
